import AttnProofBridge.BP.Joint.Read
import AttnProofBridge.BP.Query.Explain

/-! # What to say of the certificate of a joint posterior -/
namespace AttnProof.Explain
open Read

variable (file : JointFile)

private def entryName (i : Nat) : String :=
  s!"P({jointState file.network.labels file.claim.variables i})"

/-- The first entry that errs by more than `tolerance`. -/
private def firstWrong (verb : String) (tolerance : Rat) (stated right : List Rat) :
    Option String :=
  (stated.zip right).zipIdx.findSome? fun ((stated, right), i) =>
    if abs (stated - right) ≤ tolerance then none
    else s!"{entryName file i} is {verb} {versus stated "true" right}"

def jointFault : Option String :=
  let claim := file.claim
  let (mass, entries) :=
    Check.Internal.joint claim.query claim.variables (file.order.variables .sum)
  if mass = 0 then "the evidence has probability zero"
  else together [firstWrong file "stated" 0 claim.entries entries,
    if claim.evidenceMass = mass then none
    else s!"evidence_mass is stated {versus claim.evidenceMass "true" mass}"] <|>
    (firstWrong file "printed as" claim.tolerance claim.floats entries).map
      (s!"{·}, beyond the tolerance {decimal claim.tolerance 3}")

def jointSummary : String :=
  let claim := file.claim
  let names := claim.variables.map file.network.labels.variables.name
  queryInWords file.toQueryFile
    s!"the joint posterior is the network's, to within {decimal claim.tolerance 3}"
    [("Question:", [s!"the joint posterior of {listing names}"]),
      ("Answer:", claim.floats.zipIdx.map fun (p, i) => s!"{entryName file i} = {decimal p}"),
      ("Tolerance:", [s!"{decimal claim.tolerance 3}, for each probability"])]

end AttnProof.Explain
