import AttnProof.BP.Claims.Depth
import AttnProof.BP.Proofs.Ascent
import AttnProof.BP.Proofs.Buckets

/-! # The tree that bucket elimination builds: its pieces, its height and its value -/
namespace AttnProof.BP
open Lean.Grind TableTree

variable {R : Type} [ExpLogField R] {shape : GraphShape} {order : List Nat} {states width : Nat}

theorem length_allPieces : (allPieces shape).length = shape.1.length + shape.2.length := by
  simp [allPieces]

theorem forall_allPieces {P : Piece → Prop} (indicators : ∀ v < shape.1.length, P (.indicator v))
    (factors : ∀ index, ∀ scope ∈ shape.2, P (.factor index scope)) :
    ∀ piece ∈ allPieces shape, P piece := by
  simp only [allPieces, List.forall_mem_append, List.forall_mem_map, List.mem_range]
  exact ⟨indicators, fun index inRange => factors index _ (by simp [inRange])⟩

theorem prod_allPieces (graph : FactorGraph R) (soft : SoftEvidence R) (x : Assignment) :
    ∏ tree ∈ (allPieces graph.shape).map leaf, tree.value graph soft x =
    graph.softWeight soft x := by
  rw [allPieces, prod_map, prod_append, prod_map, prod_map, CommSemiring.mul_comm,
    FactorGraph.softWeight, FactorGraph.weight, ← prod_range_getD graph.factors ⟨[], []⟩]
  simp only [FactorGraph.shape, List.length_map]
  refine congrArg (· * _) (prod_congr fun index mem => ?_)
  simp [value, Piece.source, Source.softValue, Factor.value, List.mem_range.mp mem]

namespace Compilable

theorem waiting (valid : Compilable shape order states) :
    Waiting shape.1.length width (primalGraph shape) order ((allPieces shape).map leaf) := by
  have inScope {index v : Nat} {vs : List Nat} : v ∈ (Piece.factor index vs).scope ↔ v ∈ vs := by
    simp [Piece.scope]
  have declared : ∀ piece ∈ allPieces shape, ∀ v ∈ piece.scope, v < shape.1.length :=
    forall_allPieces (fun _ inRange => List.forall_mem_singleton.mpr inRange)
      fun _ vs mem v member => valid.declared vs mem v (inScope.mp member)
  refine ⟨List.forall_mem_map.mpr declared, List.forall_mem_map.mpr (forall_allPieces ?_ ?_),
    fun v => ?_⟩
  · exact fun v _ a first b second ne =>
      absurd ((List.mem_singleton.mp second).trans (List.mem_singleton.mp first).symm) ne
  · exact fun _ vs mem a first b second _ =>
      List.mem_flatMap.mpr ⟨vs, mem, mem_clique.mpr ⟨inScope.mp first, inScope.mp second⟩⟩
  rw [valid.each_once.mem_iff]
  refine ⟨fun mem => ⟨leaf (.indicator v),
    List.mem_map_of_mem (List.mem_append_left _ (List.mem_map_of_mem mem)), .head _⟩, ?_⟩
  rintro ⟨_, listed, member⟩
  obtain ⟨piece, mem, rfl⟩ := List.mem_map.mp listed
  exact List.mem_range.mpr (declared piece mem v member)

theorem nodup (valid : Compilable shape order states) : order.Nodup :=
  valid.each_once.nodup_iff.mpr List.nodup_range

theorem first_assigned (valid : Compilable shape order states) :
    firstAssignment shape.1 ∈ assignments shape.1 :=
  zeros_mem_assignments fun size mem => (valid.sizes size mem).1

theorem height_le (valid : Compilable shape order states) : (ofOrder shape order).height <
    (eliminationHeight shape order + 1) * (ceilLog2 (shape.1.length + shape.2.length) + 1) := by
  have := valid.waiting.height_le (below := fun _ => 0) (tallest := eliminationHeight shape order)
    (levels := ceilLog2 (shape.1.length + shape.2.length)) valid.nodup (Nat.le_refl _)
    (by rw [List.length_map, length_allPieces]; exact (ceil_log_is_least _ _).mp (Nat.le_refl _))
    (Nat.le_refl _) (List.forall_mem_map.mpr fun _ _ => ⟨Nat.zero_le _, fun _ _ => Nat.zero_le _⟩)
  rw [Nat.succ_mul, ofOrder]
  omega

theorem totals {graph : FactorGraph R} (valid : Compilable graph.shape order states) :
    let tree := ofOrder graph.shape order
    tree.Totals graph (inducedWidth graph.shape order) ∧ tree.pieces.Perm (allPieces graph.shape) ∧
      tree.summed.length = graph.shape.1.length := by
  obtain ⟨⟨_, final⟩, same, counted, product⟩ :=
    (valid.waiting (width := inducedWidth graph.shape order)).finish graph valid.nodup
    (Nat.le_refl _)
  rw [show ((allPieces graph.shape).map leaf).flatMap pieces = allPieces graph.shape by
    simp [List.flatMap_map, pieces]] at same
  rw [show ((allPieces graph.shape).map leaf).flatMap summed = [] by
    simp [List.flatMap_map, summed]] at counted
  simp only [ofOrder]
  generalize order.foldl eliminate _ = pool at *
  have nonempty : pool ≠ [] := fun empty => by
    have := same.length_eq
    have := valid.nonempty
    simp only [empty, length_allPieces, List.flatMap_nil, List.length_nil] at *
    omega
  have ⟨fits, closed⟩ := fits_joinAll (bag := []) nonempty (Nat.zero_le _) fun tree mem =>
    ⟨final.fits tree mem, fun v member => (final.live v).mpr ⟨tree, mem, member⟩⟩
  rw [← pieces_joinAll nonempty] at same
  refine ⟨⟨fits, List.subset_nil.mp closed, (same.filterMap _).trans (.of_eq ?_), fun soft => ?_⟩,
    same, ?_⟩
  · simp [allPieces, List.filterMap_map, Function.comp_def, Piece.variable?, FactorGraph.shape]
  · rw [value_joinAll nonempty, product]
    exact (sumVariables_all valid.each_once valid.first_assigned).trans
      (sum_congr fun x _ => prod_allPieces graph soft x)
  · rw [summed_joinAll nonempty, counted, valid.each_once.length_eq]
    simp

end Compilable
end AttnProof.BP
