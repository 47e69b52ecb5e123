import AttnProof.BP.Claims.Construction
import AttnProof.BP.Examples.Elimination
import AttnProof.BP.Proofs.Embedding
import AttnProof.Foundation.Real

/-! # The construction, over the reals, on a loop with a three-state variable and a zero entry -/
namespace AttnProof.BP.Examples.Construction
open FactorGraph Elimination

noncomputable def network : FactorGraph Real := triangle.embed

theorem network_wellFormed : network.WellFormed := triangle_wellFormed.embed

theorem seeing_last_possible : 0 < network.mass [(2, 1)] := embed_mass_pos (by decide +kernel)

theorem seeing_first_possible : 0 < network.mass [(0, 0)] := embed_mass_pos (by decide +kernel)

theorem posterior_given_last : network.posterior [(2, 1)] 1 2 = ofRat (1 / 13) :=
  embed_posterior.trans (congrArg ofRat (by decide +kernel))

theorem posterior_given_first : network.posterior [(0, 0)] 1 0 = ofRat (3 / 16) :=
  embed_posterior.trans (congrArg ofRat (by decide +kernel))

/-- One circuit answers under two different observations. -/
theorem one_circuit_two_queries : ∃ circuit : Circuit,
    circuit.answer gateLayer hardAttention network [(2, 1)] 1 2 = ofRat (1 / 13) ∧
    circuit.answer gateLayer hardAttention network [(0, 0)] 1 0 = ofRat (3 / 16) := by
  have ⟨circuit, exact⟩ := layer_computes_posteriors (R := Real) network.shape
  have exact := exact network rfl network_wellFormed
  exact ⟨circuit, (exact _ seeing_last_possible 1 2 (by decide)).trans posterior_given_last,
    (exact _ seeing_first_possible 1 0 (by decide)).trans posterior_given_first⟩

theorem some_layer_answers : ∃ (layer : Layer Real 14 2 29) (circuit : Circuit),
    circuit.answer layer hardAttention network [(2, 1)] 1 2 = ofRat (1 / 13) := by
  have ⟨layer, _, serves⟩ := one_transformer_for_all_networks (R := Real)
  have ⟨circuit, exact⟩ := serves network network_wellFormed
  exact ⟨layer, circuit, (exact _ seeing_last_possible 1 2 (by decide)).trans posterior_given_last⟩

/-- The zero entry rules out the third state of variable 1, and the answers still sum to 1. -/
theorem zero_entry_rules_state_out : ∃ circuit : Circuit,
    sumOver [0, 1, 2] (circuit.answer gateLayer hardAttention network [(0, 0)] 1) = 1 ∧
    circuit.answer gateLayer hardAttention network [(0, 0)] 1 2 = 0 := by
  have ⟨circuit, marginal⟩ := output_is_declared_marginal (R := Real) network.shape
  have ⟨total, states⟩ :=
    marginal network rfl network_wellFormed _ seeing_first_possible 1 (by decide)
  refine ⟨circuit, total, (states 2 (by decide)).2.2.mpr ?_⟩
  simp only [network, embed_weight, ofRat_pos]
  show ¬ ∃ x ∈ assignments triangle.sizes, _
  decide +kernel

/-- Observing both states of the zero entry turns every output token to zero. -/
theorem zero_entry_observed : ∃ circuit : Circuit,
    circuit.answer gateLayer hardAttention network [(2, 1)] 1 2 = ofRat (1 / 13) ∧
    ∀ v, ∀ i ∈ circuit.outputs.getD v [], readToken
      (gateLayer.run hardAttention circuit.depth (circuit.prompt network [(0, 0), (1, 2)])) i =
        0 := by
  have ⟨circuit, shows⟩ := impossible_evidence_shows (R := Real) network.shape
  have shows := shows network rfl network_wellFormed
  have impossible : triangle.mass [(0, 0), (1, 2)] = 0 := by decide +kernel
  exact ⟨circuit,
    ((shows _ (by decide)).1 seeing_last_possible 1 2 (by decide)).trans posterior_given_last,
    (shows _ (by decide)).2 (by rw [network, embed_mass, impossible, ofRat_zero])⟩

end AttnProof.BP.Examples.Construction
