import AttnProofBridge.BP.Posterior.Read
import AttnProofBridge.BP.Shared.ExplainAnswer
import AttnProofBridge.BP.Shared.ExplainPlan

/-! # What to say of a posterior certificate -/
namespace AttnProof.Explain
open BP Read

/-- One place in two tables of marginals. -/
private structure Comparison where
  v : Nat
  state : Nat
  stated : Rat
  right : Rat
  error : Rat

private def compare (stated right : List (List Rat)) : List Comparison :=
  (stated.zip right).zipIdx.flatMap fun ((stated, right), v) =>
    (stated.zip right).zipIdx.map fun ((stated, right), state) =>
      ⟨v, state, stated, right, abs (stated - right)⟩

/-- The places that err by more than `tolerance`, the worst first. -/
private def beyond (tolerance : Rat) (stated right : List (List Rat)) : List Comparison :=
  ((compare stated right).filter (tolerance < ·.error)).mergeSort (·.error ≥ ·.error)

variable (file : PosteriorFile)

private def contradictedObservation : Option String :=
  file.claim.evidence.findSome? fun (v, state) =>
    let stated := (file.claim.marginals.getD v []).getD state 0
    if stated = 1 then none else
    s!"the observation {setting file.network.labels v state} contradicts the marginals, \
      which give it probability {versus stated "not" 1}"

private def wrongMarginals (marginals : List (List Rat)) : Option String :=
  let wrong := beyond 0 file.claim.marginals marginals
  if wrong.isEmpty then none else
  let variables := (file.claim.marginals.zip marginals).countP fun rows => rows.1 != rows.2
  let worst := (wrong.take 3).map fun place =>
    s!"{setting file.network.labels place.v place.state} is stated \
      {versus place.stated "true" place.right}"
  s!"the marginals differ for {variables} of {count marginals.length "variable"}: \
    {"; ".intercalate worst}"

private def wrongMass (mass : Rat) : Option String :=
  if file.claim.evidenceMass = mass then none
  else s!"evidence_mass is stated {versus file.claim.evidenceMass "true" mass}"

private def wrongFloats : Option String :=
  let wrong := beyond file.claim.tolerance file.claim.floats file.claim.marginals
  wrong.head?.map fun place =>
    s!"the transformer gives {setting file.network.labels place.v place.state} as \
      {decimal place.stated}, true {decimal place.right}: off by {decimal place.error 3}, \
      beyond the tolerance {decimal file.claim.tolerance 3} \
      ({count wrong.length "float"} out of tolerance)"

def wrongAnswer : Option String := do
  let (mass, marginals) ←
    Check.Internal.infer file.claim.graph file.claim.evidence file.network.plan
  if mass != 0 then
    contradictedObservation file <|>
      together [wrongMarginals file marginals, wrongMass file mass] <|> wrongFloats file
  else if file.claim.evidence.isEmpty then "the network gives every assignment probability zero"
  else
    let seen := file.claim.evidence.map fun (v, state) => setting file.network.labels v state
    s!"the evidence has probability zero: {listing seen}"

def posteriorFault : Option String :=
  negativeEntry file.network <|> planFault file.network <|> wrongAnswer file

def largestGap (floats marginals : List (List Rat)) : Rat :=
  (compare floats marginals).foldl (max · ·.error) 0

def posteriorSummary : String :=
  let claim := file.claim
  inWords file.network
    (headline := s!"the answer is the network's, to within {decimal claim.tolerance 3}")
    (evidence := claim.evidence.map fun (v, state) => setting file.network.labels v state)
    (question := List.range claim.graph.sizes.length) (floats := claim.floats)
    (tolerance := s!"{decimal claim.tolerance 3}; the largest error is \
      {decimal (largestGap claim.floats claim.marginals) 2}")
    (transformer := "not checked: this certificate holds no weights and no prompt")

end AttnProof.Explain
