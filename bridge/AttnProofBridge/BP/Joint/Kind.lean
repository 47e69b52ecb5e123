import AttnProofBridge.BP.Joint.Explain
import AttnProofBridge.BP.Query.Terms

/-! # The kind `attnproof.bp.joint` -/
namespace AttnProof.Kinds
open Source

def joint : Kind where
  format := "attnproof.bp.joint"
  version := 1
  soundness := ``Check.Joint.check_sound
  module := `AttnProofBridge.BP.Joint.Check
  read root := (Read.joint root).map fun file =>
    let claim := file.claim
    let sums := file.order.variables .sum
    { objection := Explain.queryObjection file.toQueryFile <|>
        Explain.wideTolerance claim.tolerance <|>
        Explain.orderFault file.toQueryFile file.order claim.variables (maximises := false)
      check _ := claim.check file.ranks sums
      summary _ := Explain.jointSummary file
      fault _ := Explain.jointFault file
      source _ := do
        let claim ← define "claim" "Check.Joint" s!"⟨{← queryTerm claim.query}, \
          {← naturals claim.variables}, {rational claim.evidenceMass}, \
          {← rationals claim.entries}, {← rationals claim.floats}, {rational claim.tolerance}⟩"
        return s!"{claim} {← naturals file.ranks} {← naturals sums}"
      beyondKernel := queryBeyondKernel claim.query file.order.entries <|>
        overLimit "the joint posterior" claim.entries.length "entries" 200 }

end AttnProof.Kinds
