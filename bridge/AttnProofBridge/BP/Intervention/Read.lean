import AttnProofBridge.BP.Intervention.Check
import AttnProofBridge.BP.Query.Read

/-! # Reading the certificate of posteriors under an intervention -/
namespace AttnProof.Read

structure InterventionFile extends QueryFile where
  claim : Check.Intervention
  /-- The variables that were asked for. The claim covers all. -/
  asked : List Nat
  /-- The network without the tables of the variables that are set, and the plan for it. -/
  cut : Network

def intervention (root : Node) : Except String InterventionFile := do
  let file ← query root
  let labels := file.network.labels
  let graph := file.query.cut
  let conditional := file.network.conditional.zipWith (· && !·.scope.isEmpty) graph.factors
  let claim : Check.Intervention :=
    { query := file.query
      evidenceMass := ← (← root.field "evidence_mass").fraction
      marginals := ← marginals labels (← root.field "marginals")
      floats := ← marginals labels (← (← root.field "transformer").field "marginals")
      tolerance := ← (← root.field "tolerance").fraction }
  let cut ← Tables.withPlan ⟨labels, graph, conditional⟩ root
  return { file with claim, cut, asked := ← file.question root }

end AttnProof.Read
