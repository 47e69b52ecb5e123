import AttnProof.BP.Proofs.TableTree

/-! # The balanced product of a list of tables -/
namespace AttnProof.BP.TableTree
open Lean.Grind

variable {trees : List TableTree}

theorem joinAll_induction {P : List TableTree → TableTree → Prop} (nonempty : trees ≠ [])
    (one : ∀ tree, P [tree] tree)
    (two : ∀ front back left right, P front left → P back right →
      P (front ++ back) (join left right)) : P trees (joinAll trees) := by
  induction trees using joinAll.induct with
  | case1 trees short =>
    rw [joinAll, if_pos short]
    match trees, short with
    | [tree], _ => exact one tree
  | case2 trees long first second =>
    rw [joinAll, if_neg long]
    have both := two _ _ _ _
      (first (List.ne_nil_of_length_pos (by rw [List.length_take]; omega)))
      (second (List.ne_nil_of_length_pos (by rw [List.length_drop]; omega)))
    rwa [List.take_append_drop] at both

theorem mem_scope_joinAll {v : Nat} (nonempty : trees ≠ []) :
    v ∈ (joinAll trees).scope ↔ ∃ tree ∈ trees, v ∈ tree.scope :=
  joinAll_induction (P := fun trees all => v ∈ all.scope ↔ ∃ tree ∈ trees, v ∈ tree.scope) nonempty
    (by simp) fun _ _ _ _ first second => by
      simp only [mem_scope_join, first, second, List.mem_append, or_and_right,
        _root_.exists_or]

theorem pieces_joinAll (nonempty : trees ≠ []) : (joinAll trees).pieces = trees.flatMap pieces :=
  joinAll_induction (P := fun trees all => all.pieces = trees.flatMap pieces) nonempty (by simp)
    fun _ _ _ _ first second => by rw [pieces, first, second, List.flatMap_append]

theorem summed_joinAll (nonempty : trees ≠ []) : (joinAll trees).summed = trees.flatMap summed :=
  joinAll_induction (P := fun trees all => all.summed = trees.flatMap summed) nonempty (by simp)
    fun _ _ _ _ first second => by rw [summed, first, second, List.flatMap_append]

theorem value_joinAll {R : Type} [OrderedField R] {graph : FactorGraph R} {soft : SoftEvidence R}
    (nonempty : trees ≠ []) (x : Assignment) :
    (joinAll trees).value graph soft x = ∏ tree ∈ trees, tree.value graph soft x :=
  joinAll_induction
    (P := fun trees all => all.value graph soft x = ∏ tree ∈ trees, tree.value graph soft x)
    nonempty
    (fun _ => (Semiring.mul_one _).symm)
    fun _ _ _ _ first second => by simp only [value, first, second, prod_append]

/-- Tables whose variables all lie in one small bag can be multiplied. -/
theorem fits_joinAll {n width : Nat} {bag : List Nat} (nonempty : trees ≠ [])
    (narrow : bag.length ≤ width + 1) : (∀ tree ∈ trees, tree.Fits n width ∧ tree.scope ⊆ bag) →
    (joinAll trees).Fits n width ∧ (joinAll trees).scope ⊆ bag :=
  joinAll_induction (P := fun trees all => (∀ tree ∈ trees, tree.Fits n width ∧ tree.scope ⊆ bag) →
      all.Fits n width ∧ all.scope ⊆ bag) nonempty (fun _ each => each _ (.head _))
    fun _ _ left right first second each =>
      have first := first (List.forall_mem_append.mp each).1
      have second := second (List.forall_mem_append.mp each).2
      have within : (join left right).scope ⊆ bag := fun _ mem =>
        (mem_scope_join.mp mem).elim (first.2 ·) (second.2 ·)
      ⟨⟨first.1, second.1, Nat.le_trans ((scope_nodup _).length_le_of_subset within) narrow⟩,
        within⟩

theorem height_joinAll {tallest levels : Nat} (each : ∀ tree ∈ trees, tree.height ≤ tallest)
    (few : trees.length ≤ 2 ^ levels) : (joinAll trees).height ≤ tallest + levels := by
  induction trees using joinAll.induct generalizing levels with
  | case1 trees short =>
    rw [joinAll, if_pos short]
    cases trees with
    | nil => exact Nat.zero_le _
    | cons tree => exact Nat.le_add_right_of_le (each tree (.head _))
  | case2 trees long first second =>
    rw [joinAll, if_neg long, height]
    obtain _ | levels := levels
    · omega
    have := first (levels := levels) (fun _ mem => each _ (List.mem_of_mem_take mem))
      (by rw [List.length_take]; omega)
    have := second (levels := levels) (fun _ mem => each _ (List.mem_of_mem_drop mem))
      (by rw [List.length_drop]; omega)
    omega

end AttnProof.BP.TableTree
