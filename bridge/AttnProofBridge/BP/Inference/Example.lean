import AttnProofBridge.BP.Inference.Check
import AttnProofBridge.BP.Inference.Internal.Finding
import AttnProofBridge.BP.Model.Example

/-! # A certificate with soft evidence that is accepted, and some that are not -/
namespace AttnProof.Check.Examples.Inference
open BP Internal

/-- The evidence makes the first state of the effect half as likely as the second. -/
def numbers : List (LogNumber Rat) :=
  ⟨0, false⟩ :: [0, 0, -0.693147180560, 0, -1.386294361120, -0.287682072452, -1.098612288668,
    -0.405465108108, 0].map (⟨·, true⟩)

def hints : Hints :=
  .of Model.circuit numbers 1e-10 22 BP.Examples.Plan.plan (Model.layoutOf Model.circuit)

def claim : Check.Inference where
  graph := Model.graph
  likelihoods := [[1, 1], [2, 4]]
  weights := .constructed
  prompt := layOut Model.circuit numbers
  passes := 4
  outputs := [[16, 17], [18, 21]]
  evidenceMass := 23 / 6
  marginals := [[5 / 23, 18 / 23], [1 / 23, 22 / 23]]
  floats := [[0.21739130, 0.78260870], [0.04347826, 0.95652174]]
  tolerance := 1e-7

theorem claim_valid : claim.Valid := Check.Inference.check_sound (hints := hints)
    (by decide +kernel)

theorem other_evidence_refused :
    { claim with likelihoods := [[1, 1], [4, 2]] : Check.Inference }.check hints = false := by
  decide +kernel

theorem wide_tolerance_refused :
    { claim with tolerance := 1 : Check.Inference }.check hints = false := by decide +kernel

end AttnProof.Check.Examples.Inference
