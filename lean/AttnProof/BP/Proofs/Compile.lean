import AttnProof.BP.Proofs.OfOrder
import AttnProof.Foundation.Real

/-! # The compiled circuit: its size, its depth, its growth and its values -/
namespace AttnProof.BP
open Lean.Grind TableTree

variable {R : Type} [ExpLogField R] {shape : GraphShape} {order : List Nat} {states : Nat}

theorem mem_allLeaves {piece : Piece} {x : Assignment} (mem : piece ∈ allPieces shape)
    (declared : ∀ v ∈ piece.scope, v < shape.1.length)
    (start : firstAssignment shape.1 ∈ assignments shape.1) (assigned : x ∈ assignments shape.1) :
    piece.source shape.1 x ∈ allLeaves shape :=
  .tail _ (List.mem_flatMap.mpr ⟨piece, mem, List.mem_map.mpr ⟨_, overwrite_mem assigned declared,
    (piece.source_dependsOn _).overwrite start assigned declared⟩⟩)

namespace Compilable

theorem few_states (valid : Compilable shape order states) (v : Nat) : shape.1.getD v 0 ≤
    states := by
  by_cases declared : v < shape.1.length
  · simpa [declared] using (valid.sizes _ (List.getElem_mem declared)).2
  · simp [declared]

theorem states_pos (valid : Compilable shape order states) : 0 < states :=
  have ⟨positive, few⟩ := valid.sizes _ (List.getElem_mem valid.nonempty)
  Nat.lt_of_lt_of_le positive few

/-- The compiled circuit, with the limits that the theorems state. -/
def frame {graph : FactorGraph R} (valid : Compilable graph.shape order states)
    (soft : SoftEvidence R) (circuit : Circuit) (leaves : circuit.leaves = allLeaves graph.shape) :
    Frame R where
  circuit := circuit
  graph := graph
  soft := soft
  states := states
  bits := ceilLog2 states
  width := inducedWidth graph.shape order
  maxDepth := layerBound graph.shape order states
  maxDegree := graph.shape.1.length + graph.shape.2.length
  zero_first := leaves ▸ rfl
  first_assigned := valid.first_assigned
  few_states := valid.few_states
  states_pos := valid.states_pos
  enough_bits := (ceil_log_is_least _ _).mp (Nat.le_refl _)

variable {graph : FactorGraph R}

theorem shallow (valid : Compilable graph.shape order states) :
    (ofOrder graph.shape order).height * (ceilLog2 states + 1) +
    (ofOrder graph.shape order).height *
      ((inducedWidth graph.shape order + 1) * (ceilLog2 states + 1)) <
        layerBound graph.shape order states := by
  have ⟨_, pieces, summed⟩ := valid.totals
  have byNodes := (ofOrder graph.shape order).height_lt
  rw [pieces.length_eq, length_allPieces, summed] at byNodes
  rw [← Nat.mul_add, Nat.add_comm (ceilLog2 states + 1), ← Nat.succ_mul]
  exact Nat.mul_lt_mul_of_pos_right (Nat.lt_min.mpr ⟨by omega, valid.height_le⟩)
    (Nat.mul_pos (Nat.succ_pos _) (Nat.succ_pos _))

theorem few_tokens (valid : Compilable graph.shape order states) :
    let tree := ofOrder graph.shape order
    let entries := states ^ (inducedWidth graph.shape order + 1)
    (allLeaves graph.shape).length + (tree.upCost * entries + tree.downCost * entries) ≤
      tokenBound graph.shape order states := by
  intro tree entries
  have ⟨totals, pieces, summed⟩ := valid.totals
  have narrow := totals.fits.of_piece (by simp [totals.closed])
  have costs := tree.costs
  rw [pieces.length_eq, length_allPieces, summed] at costs
  have leaves : (allLeaves graph.shape).length ≤ (allPieces graph.shape).length * entries + 1 :=
    Nat.succ_le_succ (length_flatMap_le fun piece mem => by
      rw [List.length_map]
      exact Nat.le_trans (length_variations valid.few_states)
        (Nat.pow_le_pow_right valid.states_pos (narrow piece (pieces.mem_iff.mpr mem)).1))
  have positive : 0 < entries := Nat.pow_pos valid.states_pos
  have all := Nat.mul_le_mul_right entries (show (allPieces graph.shape).length + 1 + tree.upCost +
    tree.downCost ≤ 8 * (graph.shape.1.length + graph.shape.2.length) by
      rw [length_allPieces]; omega)
  refine Nat.le_trans ?_ all
  simp only [Nat.add_mul]
  omega

/-- All that is claimed of the compiler. -/
theorem correct (valid : Compilable graph.shape order states) (soft : SoftEvidence R) :
    let circuit := (compile graph.shape order).circuit
    (circuit.size ≤ tokenBound graph.shape order states ∧
      circuit.depth ≤ layerBound graph.shape order states ∧
      circuit.GrowthAtMost (growthBound graph.shape order states)) ∧
    (graph.WellFormed → soft.Nonneg →
      circuit.reads hardAttention graph soft (compile graph.shape order).total =
        graph.softMass soft ∧
      ∀ v, (circuit.outputs.getD v []).map (circuit.reads hardAttention graph soft) =
        (List.range (graph.sizes.getD v 0)).map (graph.softMassAt soft v)) := by
  have ⟨totals, pieces, _⟩ := valid.totals
  have narrow := totals.fits.of_piece (by simp [totals.closed])
  rcases run : ((ofOrder graph.shape order).passes graph.shape.1 (allLeaves graph.shape)).run
    (allLeaves graph.shape).length #[] with ⟨⟨total, outputs⟩, gates⟩
  let circuit : Circuit := ⟨allLeaves graph.shape, gates.toList, outputs.map (·.map (·.token)),
    ((total :: outputs.flatten).map (·.depth)).max?.getD 0⟩
  rw [show compile graph.shape order = ⟨circuit, total.token⟩ by simp only [compile, run, circuit]]
  let c := valid.frame soft circuit rfl
  have builds := Frame.builds_passes (c := c) totals
    (fun piece mem _ assigned =>
      mem_allLeaves (pieces.subset mem) (narrow piece mem).2 valid.first_assigned assigned)
    valid.shallow (Nat.le_of_eq (pieces.length_eq.trans length_allPieces)) #[]
  rw [show ((ofOrder graph.shape order).passes c.graph.sizes c.circuit.leaves).run
    c.circuit.leaves.length #[] = _ from run] at builds
  obtain ⟨tame, cost, ofTotal, output, listed, ofOutputs⟩ := builds List.prefix_rfl fun i isLeaf =>
    .leaf isLeaf (Nat.mul_pos (Nat.add_pos_left valid.nonempty _) (Nat.succ_pos _))
  replace listed : outputs = (List.range graph.sizes.length).map fun v =>
    (List.range (graph.sizes.getD v 0)).map (output v) := listed
  have bounded : circuit.GrowthAtMost (growthBound graph.shape order states) := tame
  have deepest {ref : Ref} (mem : ref ∈ total :: outputs.flatten) : ref.depth ≤ circuit.depth :=
    List.le_max?_getD_of_mem (k := 0) (List.mem_map_of_mem mem)
  rw [Array.size_empty, Nat.zero_add] at cost
  refine ⟨⟨Nat.le_trans (Nat.add_le_add_left cost _) valid.few_tokens, ?_, bounded⟩,
    fun wellFormed nonneg => ?_⟩
  · refine (List.max?_le_iff (List.max?_eq_some_max (List.cons_ne_nil _ _))).mpr
      (List.forall_mem_map (l := total :: outputs.flatten).mpr (List.forall_mem_cons.mpr
        ⟨ofTotal.elim fun _ holds => holds.2.1, ?_⟩))
    simp only [listed, List.forall_mem_flatten, List.forall_mem_map, List.mem_range]
    exact fun v _ state inRange => (ofOutputs v state inRange).elim fun _ holds => holds.2.1
  have reads {ref : Ref} {value : R} (holds : c.Holds ref value c.maxDepth c.maxDegree)
      (mem : ref ∈ total :: outputs.flatten) :
      circuit.reads hardAttention graph soft ref.token = value :=
    holds.elim fun _ holds => holds.1.reads wellFormed nonneg bounded.within (deepest mem)
  refine ⟨reads ofTotal (.head _), fun v => ?_⟩
  show ((outputs.map (·.map (·.token))).getD v []).map _ = _
  by_cases declared : v < graph.sizes.length
  case neg => simp [listed, declared]
  have row : outputs[v]? = some ((List.range (graph.sizes.getD v 0)).map (output v)) := by
    simp only [listed, List.getElem?_map, List.getElem?_range declared, Option.map_some]
  rw [List.getD_eq_getElem?_getD, List.getElem?_map, row, Option.map_some, Option.getD_some,
    List.map_map, List.map_map]
  exact List.map_congr_left fun state mem => reads (ofOutputs v state (List.mem_range.mp mem))
    (.tail _ (List.mem_flatten.mpr ⟨_, List.mem_of_getElem? row, List.mem_map_of_mem mem⟩))

/-- The costs depend on the shape alone, so any graph of that shape shows them. -/
theorem costs (valid : Compilable shape order states) :
    let circuit := (compile shape order).circuit
    circuit.size ≤ tokenBound shape order states ∧ circuit.depth ≤ layerBound shape order states ∧
      circuit.GrowthAtMost (growthBound shape order states) := by
  obtain ⟨graph, rfl⟩ : ∃ graph : FactorGraph Real, graph.shape = shape :=
    ⟨⟨shape.1, shape.2.map (⟨·, []⟩)⟩, by simp [FactorGraph.shape, Function.comp_def]⟩
  exact (valid.correct fun _ _ => 1).1

end Compilable
end AttnProof.BP
