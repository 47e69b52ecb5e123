import AttnProofBridge.BP.Posterior.Check
import AttnProofBridge.BP.Shared.ReadNetwork

/-! # Reading a posterior certificate -/
namespace AttnProof.Read
open BP Check

structure PosteriorFile where
  network : Network
  claim : Posterior

private def evidence (labels : Labels) (node : Node) : Except String Evidence := do
  (← node.fields).mapM fun (name, state) => do
    let v ← labels.variables.find node name
    return (v, ← (labels.statesOf v).find state (← state.string))

def marginals (labels : Labels) (node : Node) : Except String (List (List Rat)) := do
  (← labels.variables.arrange node).zipIdx.mapM fun (row, v) => do
    (← (labels.statesOf v).arrange row).mapM Node.fraction

def posterior (root : Node) : Except String PosteriorFile := do
  let tables ← tables root
  let labels := tables.labels
  let claim : Posterior :=
    { graph := tables.graph
      evidence := ← evidence labels (← root.field "evidence")
      evidenceMass := ← (← root.field "evidence_mass").fraction
      marginals := ← marginals labels (← root.field "marginals")
      floats := ← marginals labels (← (← root.field "transformer").field "marginals")
      tolerance := ← (← root.field "tolerance").fraction }
  return { claim, network := ← tables.withPlan root }

end AttnProof.Read
