import AttnProofBridge.BP.Joint.Check
import AttnProofBridge.BP.Query.Read

/-! # Reading the certificate of a joint posterior -/
namespace AttnProof.Read

structure JointFile extends QueryFile where
  claim : Check.Joint
  order : Elimination

def jointLimit : Nat := 10000

def joint (root : Node) : Except String JointFile := do
  let file ← query root
  let variables ← file.question root
  let size := variables.foldl (· * file.network.labels.size ·) 1
  if jointLimit < size then (← root.field "question").fail s!"more than {jointLimit} joint states"
  let table (key : String) := do
    let node ← root.field key
    let entries ← node.list Node.fraction
    if entries.length != size then
      node.fail s!"the question needs {size} entries, found {entries.length}"
    return entries
  let claim : Check.Joint :=
    { query := file.query, variables
      evidenceMass := ← (← root.field "evidence_mass").fraction
      entries := ← table "joint"
      floats := ← table "floats"
      tolerance := ← (← root.field "tolerance").fraction }
  let order ← file.elimination root "elimination" file.query.observations variables
  return { file with claim, order }

end AttnProof.Read
