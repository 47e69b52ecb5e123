import AttnProofBridge.BP.Inference.Internal.Hints
import AttnProofBridge.BP.Intervention.Read
import AttnProofBridge.BP.Posterior.Explain
import AttnProofBridge.BP.Query.Explain

/-! # What to say of the certificate of posteriors under an intervention -/
namespace AttnProof.Explain
open Read Check.Internal

variable (file : InterventionFile)

private def contradictedIntervention : Option String :=
  file.query.interventions.findSome? fun (v, state) =>
    let stated := (file.claim.marginals.getD v []).getD state 0
    if stated = 1 then none else
    s!"the intervention {setting file.network.labels v state} contradicts the marginals, \
      which give it probability {versus stated "not" 1}"

private def wrongPosteriors : Option String := do
  let claim := file.claim.posterior
  let plan := planWithLikelihoods file.cut.graph file.cut.plan
  if (← infer claim.graph claim.evidence plan).1 = 0 then
    "after the intervention, the evidence has probability zero"
  else wrongAnswer ⟨{ file.cut with plan }, claim⟩

def interventionFault : Option String :=
  contradictedIntervention file <|> planFault file.cut <|> wrongPosteriors file

def interventionSummary : String :=
  let tolerance := decimal file.claim.tolerance 3
  queryInWords file.toQueryFile
    s!"the answer is the network's after the intervention, to within {tolerance}"
    (marginalParts file.network.labels file.asked file.claim.floats ++
      [("Tolerance:", [s!"{tolerance}, for each probability"]),
        ("Transformer:", ["not checked: this certificate holds no weights and no prompt"])])

end AttnProof.Explain
