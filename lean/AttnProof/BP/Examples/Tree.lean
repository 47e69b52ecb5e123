import AttnProof.BP.Claims.Tree
import AttnProof.BP.Examples.Construction
import AttnProof.BP.Proofs.Paths

/-! # Sum-product is exact on a tree, but not with too few rounds, and not on a triangle -/
namespace AttnProof.BP.Examples.Tree
open FactorGraph Elimination Construction

/-- A factor over three variables, one of them with three states, and a zero entry. A second
factor hangs variable 3 off variable 2. -/
def tree : FactorGraph Rat where
  sizes := [2, 3, 2, 2]
  factors := [⟨[0, 1, 2], [1, 2, 0, 3, 1, 4, 2, 1, 5, 1, 1 / 2, 3]⟩, ⟨[3, 2], [1, 2, 7, 1]⟩]

theorem tree_wellFormed : tree.WellFormed := by
  unfold WellFormed
  decide +kernel

theorem tree_diameter : tree.DiameterAtMost 4 := diameterAtMost_of_paths (by decide +kernel)

theorem tree_isForest : tree.IsForest :=
  isForest_of_paths tree_diameter (by decide +kernel) (by decide +kernel)

/-- The theorem gives the equation, and the kernel sums over the 24 assignments. -/
theorem belief_after_diameter : tree.belief [(3, 1)] 4 1 1 = 78 / 161 :=
  (sum_product_is_exact_on_trees (graph := tree) (evidence := [(3, 1)]) tree_wellFormed
    tree_isForest (by decide +kernel) tree_diameter (v := 1) (state := 1) (by decide)).trans
    (by decide +kernel)

theorem belief_after_half_the_diameter : tree.belief [(3, 1)] 2 1 1 = 78 / 161 :=
  (sum_product_is_exact_after_half_the_diameter (graph := tree) (evidence := [(3, 1)])
    (rounds := 2) tree_wellFormed tree_isForest (by decide +kernel) tree_diameter (v := 1)
    (state := 1) (by decide)).trans (by decide +kernel)

/-- Running the algorithm itself gives the same number. -/
theorem belief_by_running : tree.belief [(3, 1)] 2 1 1 = 78 / 161 := by decide +kernel

/-- After one round the evidence has not arrived, so half the diameter cannot be lowered. -/
theorem too_few_rounds_are_wrong : tree.belief [(3, 1)] 1 1 1 ≠ tree.posterior [(3, 1)] 1 1 := by
  decide +kernel

theorem triangle_is_no_forest : ¬ triangle.IsForest := fun forest =>
  forest.2 ⟨.variable 0, [.factor 0, .variable 1, .factor 1, .variable 2, .factor 2],
    by decide +kernel⟩

/-- The triangle meets every hypothesis but that of being a forest, and its belief is wrong. -/
theorem triangle_belief_is_wrong :
    triangle.WellFormed ∧ 0 < triangle.mass [] ∧ triangle.DiameterAtMost 5 ∧
      triangle.belief [] 5 0 1 ≠ triangle.posterior [] 0 1 :=
  ⟨triangle_wellFormed, by decide +kernel, diameterAtMost_of_paths (by decide +kernel),
    by decide +kernel⟩

/-- Degree 2, arity 2 and tables of 6 entries take 2, 1 and 3 layers. -/
theorem triangle_layersPerRound : layersPerRound network.shape = 6 := by decide +kernel

/-- Three rounds of loopy sum-product, in at most 24 layers and under any evidence. -/
theorem layer_runs_loopy_rounds : ∃ circuit : Circuit, circuit.depth ≤ 24 ∧ ∀ evidence,
    circuit.answer gateLayer hardAttention network evidence 1 2 =
      network.belief evidence 3 1 2 := by
  have ⟨circuit, shallow, runs⟩ := layer_runs_sum_product (R := Real) network.shape 3
  rw [triangle_layersPerRound] at shallow
  exact ⟨circuit, shallow, fun _ => runs network rfl network_wellFormed _ 1 2 (by decide)⟩

end AttnProof.BP.Examples.Tree
