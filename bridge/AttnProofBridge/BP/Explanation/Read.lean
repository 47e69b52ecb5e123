import AttnProofBridge.BP.Explanation.Check
import AttnProofBridge.BP.Query.Read

/-! # Reading the certificate of an explanation -/
namespace AttnProof.Read

structure ExplanationFile extends QueryFile where
  claim : Check.Explanation
  order : Elimination
  prior : Elimination

def explanation (root : Node) : Except String ExplanationFile := do
  let file ← query root
  let (variables, states) := (← settings file.network.labels (← root.field "assignment")).unzip
  let claim : Check.Explanation :=
    { query := file.query, variables, states
      weight := ← (← root.field "weight").fraction
      probability := ← (← root.field "probability").fraction }
  return { file with
    claim
    order := ← file.elimination root "elimination" file.query.observations
    prior := ← file.elimination root "prior_elimination" [] }

end AttnProof.Read
