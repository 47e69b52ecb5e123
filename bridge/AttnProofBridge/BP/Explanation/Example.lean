import AttnProofBridge.BP.Explanation.Check
import AttnProofBridge.BP.Query.Example

/-! # Explanations that are accepted, and one that is not -/
namespace AttnProof.Check.Examples

def likeliestPair : Explanation := ⟨causeAndEffect, [0, 1], [0, 0], 2 / 5, 2 / 5⟩

theorem likeliestPair_valid : likeliestPair.Valid :=
  Explanation.check_sound (ranks := []) (sums := []) (maxima := [1, 0]) (prior := [1, 0])
    (by decide +kernel)

def likeliestCause : Explanation := ⟨causeAndEffect, [0], [1], 3 / 5, 3 / 5⟩

theorem likeliestCause_valid : likeliestCause.Valid :=
  Explanation.check_sound (ranks := []) (sums := [1]) (maxima := [0]) (prior := [1, 0])
    (by decide +kernel)

/-- What one gets by maximising over the effect, in place of summing it out. -/
def hastyCause : Explanation := ⟨causeAndEffect, [0], [0], 2 / 5, 2 / 5⟩

theorem hastyCause_refused :
    hastyCause.check [] [] [1, 0] [1, 0] = false ∧ hastyCause.check [] [1] [0] [1, 0] = false := by
  decide +kernel

theorem hastyCause_not_valid : ¬hastyCause.Valid := fun ⟨_, _, _, _, _, _, largest⟩ =>
  absurd (largest [1] (by decide)) (by decide +kernel)

end AttnProof.Check.Examples
