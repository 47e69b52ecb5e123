import AttnProof.BP.Claims.Construction
import AttnProof.BP.Proofs.Embedding

/-!
# The construction on a network that you write down

With rational tables, every hypothesis is a computation, which `decide +kernel` does.
`examples/Network.lean` shows the use.
-/
namespace AttnProof.BP

instance (graph : FactorGraph Rat) : Decidable graph.WellFormed := by
  unfold FactorGraph.WellFormed
  infer_instance

/-- `layer_computes_posteriors` for rational tables. The transformer runs over `R`, such as the
reals, and its answers are the rational posteriors. One circuit serves all evidence. -/
theorem layer_computes_rational_posteriors (R : Type) [ExpLogField R] (graph : FactorGraph Rat)
    (wellFormed : graph.WellFormed) :
    ∃ circuit : Circuit, ∀ evidence v state p,
      0 < graph.mass evidence ∧ state < graph.sizes.getD v 0 ∧
        graph.posterior evidence v state = p →
      circuit.answer gateLayer hardAttention graph.embed evidence v state = (ofRat p : R) := by
  refine (layer_computes_posteriors (R := R) (graph.embed : FactorGraph R).shape).imp ?_
  intro circuit exact evidence v state p ⟨possible, declared, computed⟩
  rw [← computed, ← FactorGraph.embed_posterior]
  exact exact _ rfl wellFormed.embed evidence (FactorGraph.embed_mass_pos possible) v state declared

end AttnProof.BP
