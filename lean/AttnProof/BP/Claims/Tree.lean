import AttnProof.BP.Proofs.Region
import AttnProof.BP.Proofs.SumProductCircuit

/-! # Sum-product is exact on trees, and the constructed layer runs it on any graph -/
namespace AttnProof.BP

variable {R : Type}

/-- `bp.tree-exact` (Section 2.2.3, and Corollaries 1.3, 7.3 and 7.4).

A round crosses two edges, so on a forest half the diameter is already enough rounds. -/
theorem sum_product_is_exact_after_half_the_diameter [OrderedField R] {graph : FactorGraph R}
    {evidence : Evidence} {rounds : Nat}
    (wellFormed : graph.WellFormed) (forest : graph.IsForest) (possible : 0 < graph.mass evidence)
    (enough : graph.DiameterAtMost (2 * rounds)) {v state : Nat}
    (declared : state < graph.sizes.getD v 0) :
    graph.belief evidence rounds v state = graph.posterior evidence v state :=
  graph.belief_eq_posterior wellFormed forest possible (graph.messages_settled forest enough)
    declared

/-- `bp.tree-exact` (Section 2.2.3, and Corollaries 1.3, 7.3 and 7.4).

On every finite forest, with any arities, numbers of states and zeros, the beliefs are the
exact posteriors after as many rounds as the diameter. -/
theorem sum_product_is_exact_on_trees [OrderedField R] {graph : FactorGraph R}
    {evidence : Evidence} {rounds : Nat}
    (wellFormed : graph.WellFormed) (forest : graph.IsForest) (possible : 0 < graph.mass evidence)
    (enough : graph.DiameterAtMost rounds) {v state : Nat}
    (declared : state < graph.sizes.getD v 0) :
    graph.belief evidence rounds v state = graph.posterior evidence v state :=
  sum_product_is_exact_after_half_the_diameter wellFormed forest possible
    (fun path nodup walk => by have := enough path nodup walk; omega) declared

/-- `bp.tree-exact` (Section 2.2.3, and Corollaries 1.3, 7.3 and 7.4).

On any graph, loopy ones too, the constructed weights run `rounds` rounds of sum-product. The
depth is bounded, and the number of tokens is not. -/
theorem layer_runs_sum_product [ExpLogField R] (shape : List Nat × List (List Nat)) (rounds : Nat) :
    ∃ circuit : Circuit, circuit.depth ≤ (rounds + 1) * layersPerRound shape ∧
      ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ evidence v state, state < graph.sizes.getD v 0 →
        circuit.answer gateLayer hardAttention graph evidence v state =
          graph.belief evidence rounds v state :=
  have ⟨circuit, depth, _, reads⟩ := Expressible.exists_circuit (R := R) (shape := shape)
    fun v state _ => expressible_support rounds v state
  ⟨circuit, Nat.le_of_eq depth, fun graph shaped wellFormed evidence v _ =>
    Circuit.answer_of_outputs (reads graph shaped wellFormed evidence v)⟩

end AttnProof.BP
