import AttnProofBridge.BP.Posterior.Explain
import AttnProofBridge.BP.Shared.Terms
import AttnProofBridge.BP.Shared.Tolerance
import AttnProofBridge.Core.Kind

/-! # The kind `attnproof.bp.posterior` -/
namespace AttnProof.Kinds
open Source

private def posteriorSource (claim : Check.Posterior) (plan : BP.Plan) : Source String := do
  let claim ← define "claim" "Check.Posterior" <| "{ " ++ "\n    ".intercalate
    [s!"graph := {← graphTerm claim.graph}",
      s!"evidence := {← list "Nat × Nat" (claim.evidence.map toString)}",
      s!"evidenceMass := {rational claim.evidenceMass}",
      s!"marginals := {← rows claim.marginals}",
      s!"floats := {← rows claim.floats}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  return s!"{claim} {← define "plan" "BP.Plan" (← planTerm plan)}"

def posterior : Kind where
  format := "attnproof.bp.posterior"
  version := 1
  soundness := ``Check.Posterior.check_sound
  module := `AttnProofBridge.BP.Posterior.Check
  read root := (Read.posterior root).map fun file =>
    let plan := file.network.plan
    { objection := Explain.networkObjection file.network <|>
        Explain.wideTolerance file.claim.tolerance
      check _ := file.claim.check plan
      summary _ := Explain.posteriorSummary file
      fault _ := Explain.posteriorFault file
      source _ := posteriorSource file.claim plan
      -- Beyond either limit the kernel would exhaust memory.
      beyondKernel := overLimit "the plan" file.network.planEntries "table entries" 60000 <|>
        overLimit "the plan" plan.steps.length "steps" 2500 }

end AttnProof.Kinds
