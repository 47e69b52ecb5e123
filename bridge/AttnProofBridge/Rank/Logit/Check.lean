import AttnProof.Forward.Claims.Sound
import AttnProof.Forward.Proofs.Term
import AttnProofBridge.Rank.Logit.Internal.Network
import AttnProofBridge.Rank.Traces.Check

/-! # Certificates that go from a curve's equation to the trained transformer's logit -/
namespace AttnProof.Check
open Rank

structure RankLogit where
  model : Transformer
  curve : CurveTraces
  (logit tolerance : Rat)

namespace RankLogit

/-- The logit reads only the traces up to the bound, and those are unique (`traces_are_unique`). -/
def Valid (claim : RankLogit) : Prop :=
  ∃ a, IsTraces claim.curve.equation claim.model.bound a ∧
    abs (claim.model.logit a - ofRat claim.logit) ≤ ofRat claim.tolerance

def tracesAreRight (claim : RankLogit) : Bool :=
  claim.curve.traces.length = claim.model.bound && RankTraces.check ⟨[claim.curve]⟩

/-- What the checker of forward passes is asked. Its only input is the traces. -/
def network (claim : RankLogit) : Forward.Claim :=
  (claim.model.term claim.curve.traces).claim claim.logit claim.tolerance

/-- `rank.equation-to-logit` (not known to be in the paper; bears on its model's answers).

If the traces and the network are accepted, the transformer's logit on the traces of the equation is
within the tolerance of the stated one. -/
theorem check_sound {claim : RankLogit} {advice : Forward.Advice}
    (traces : claim.tracesAreRight = true)
    (accepted : Forward.check claim.network advice = .accepted) : claim.Valid := by
  simp only [tracesAreRight, Bool.and_eq_true, decide_eq_true_eq] at traces
  exact ⟨_, traces.1 ▸ RankTraces.check_sound traces.2 claim.curve (List.mem_singleton_self _),
    (Forward.Term.claim_valid (claim.model.eval_term _) ..).mp (Forward.check_sound accepted)⟩

end RankLogit
end AttnProof.Check
