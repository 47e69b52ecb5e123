import AttnProofBridge.BP.Posterior.Check
import AttnProofBridge.BP.Shared.ReadNetwork

/-! # Reading a posterior certificate -/
namespace AttnProof.Read
open BP Check

structure PosteriorFile where
  network : Network
  claim : Posterior

def settings (labels : Labels) (node : Node) : Except String Evidence := do
  (← node.fields).mapM fun (name, state) => do
    let v ← labels.variables.find node name
    return (v, ← (labels.statesOf v).find state (← state.string))

/-- A state is an observation, and an object has a weight for each state. -/
def likelihoods (labels : Labels) (node : Node) : Except String (List (List Rat)) := do
  let mut rows := labels.states.map fun states => List.replicate states.names.size (1 : Rat)
  for (name, given) in ← node.fields do
    let v ← labels.variables.find node name
    let row ← if let .object _ := given.json then
        (← (labels.statesOf v).arrange given).mapM Node.fraction
      else do
        let seen ← (labels.statesOf v).find given (← given.string)
        pure ((List.replicate (labels.size v) 0).set seen 1)
    rows := rows.setIfInBounds v row
  return rows.toList

def marginals (labels : Labels) (node : Node) : Except String (List (List Rat)) := do
  (← labels.variables.arrange node).zipIdx.mapM fun (row, v) => do
    (← (labels.statesOf v).arrange row).mapM Node.fraction

def posterior (root : Node) : Except String PosteriorFile := do
  let tables ← tables root
  let labels := tables.labels
  let claim : Posterior :=
    { graph := tables.graph
      evidence := ← settings labels (← root.field "evidence")
      evidenceMass := ← (← root.field "evidence_mass").fraction
      marginals := ← marginals labels (← root.field "marginals")
      floats := ← marginals labels (← (← root.field "transformer").field "marginals")
      tolerance := ← (← root.field "tolerance").fraction }
  return { claim, network := ← tables.withPlan root }

end AttnProof.Read
