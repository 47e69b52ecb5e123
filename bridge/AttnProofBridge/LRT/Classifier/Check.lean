import AttnProof.Forward.Claims.Sound
import AttnProof.Forward.Proofs.Term
import AttnProof.LRT.Claims.Classifier
import AttnProofBridge.LRT.Classifier.Internal.Network

/-! # Certificates of a trained classifier's logit, in every order of the context -/
namespace AttnProof.Check
open LRT

structure ClassifierLogit where
  model : Checkpoint
  sample : Prompt
  (logit tolerance : Rat)

namespace ClassifierLogit

def Valid (claim : ClassifierLogit) : Prop :=
  let context := claim.sample.context claim.model.features
  let query := claim.sample.queried claim.model.features
  ∀ order : Fin claim.sample.labels.size → Fin claim.sample.labels.size,
    Function.Injective order → Function.Surjective order →
      abs (claim.model.classifier.output (context ∘ order) query - ofRat claim.logit) ≤
        ofRat claim.tolerance

/-- What the checker of forward passes is asked. -/
def network (claim : ClassifierLogit) : Forward.Claim :=
  (claim.model.term claim.sample).claim claim.logit claim.tolerance

/-- `lrt.shipped-is-a-set` (not in the paper; carries Table 1 and Appendix B.4 over to stored weights).

For every checkpoint with no position codes and every sample, the forward pass of its network is
near the logit exactly when its classifier's output is, in every order of the context. -/
theorem network_is_a_set (claim : ClassifierLogit) : claim.network.Valid ↔ claim.Valid := by
  rw [network, Forward.Term.claim_valid (claim.model.eval_term claim.sample)]
  refine ⟨fun near order injective surjective => ?_,
    fun valid => valid id Function.injective_id Function.surjective_id⟩
  rwa [context_is_a_set _ rfl injective surjective]

/-- `lrt.shipped-is-a-set` (not in the paper; carries Table 1 and Appendix B.4 over to stored weights).

If the checker of forward passes accepts the network, the logit is right in every order. -/
theorem check_sound {claim : ClassifierLogit} {advice : Forward.Advice}
    (accepted : Forward.check claim.network advice = .accepted) : claim.Valid :=
  claim.network_is_a_set.mp (Forward.check_sound accepted)

end ClassifierLogit
end AttnProof.Check
