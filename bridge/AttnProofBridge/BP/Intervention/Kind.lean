import AttnProofBridge.BP.Intervention.Explain
import AttnProofBridge.BP.Query.Terms

/-! # The kind `attnproof.bp.intervention` -/
namespace AttnProof.Kinds
open Source

def intervention : Kind where
  format := "attnproof.bp.intervention"
  version := 1
  soundness := ``Check.Intervention.check_sound
  module := `AttnProofBridge.BP.Intervention.Check
  read root := (Read.intervention root).map fun file =>
    let claim := file.claim
    let plan := Check.Internal.planWithLikelihoods file.cut.graph file.cut.plan
    { objection := Explain.queryObjection file.toQueryFile <|> Explain.wideTolerance claim.tolerance
      check _ := claim.check file.ranks plan
      summary _ := Explain.interventionSummary file
      fault _ := Explain.interventionFault file
      source _ := do
        let claim ← define "claim" "Check.Intervention" s!"⟨{← queryTerm claim.query}, \
          {rational claim.evidenceMass}, {← rows claim.marginals}, {← rows claim.floats}, \
          {rational claim.tolerance}⟩"
        return s!"{claim} {← naturals file.ranks} {← define "plan" "BP.Plan" (← planTerm plan)}"
      beyondKernel := queryBeyondKernel claim.query file.cut.planEntries }

end AttnProof.Kinds
