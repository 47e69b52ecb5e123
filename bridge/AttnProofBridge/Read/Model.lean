import AttnProofBridge.Check.Model
import AttnProofBridge.Read.Posterior
import AttnProofBridge.Read.Shaped
import AttnProofBridge.Read.Weights

/-! # Reading a model certificate -/
namespace AttnProof.Read
open BP Check

structure ModelFile where
  /-- The network, its names and the plan. The answers in it mean nothing. -/
  network : PosteriorFile
  weights : WeightsFile
  claim : Model

/-- The fields `network` and `plan`, read as a posterior certificate whose answers are all zero. -/
private def networkAndPlan (root : Node) : Except String PosteriorFile := do
  let network ← root.field "network"
  let zero := Json.string "0"
  let rows ← (← network.field "variables").list fun declaration => do
    let name ← (← declaration.field "name").string
    let states ← (← declaration.field "states").list Node.string
    return (name, Json.object (states.toArray.map (·, zero)))
  let marginals := ("marginals", Json.object rows.toArray)
  posterior ⟨root.path, .object #[("network", network.json), ("plan", (← root.field "plan").json),
    ("evidence", .object #[]), ("evidence_mass", zero), ("tolerance", zero), marginals,
    ("transformer", .object #[marginals])]⟩

private def innerWeights (node : Node) : Except String WeightsFile := do
  let format ← node.field "format"
  if (← format.string) != "attnproof.bp.weights" then format.expected "'attnproof.bp.weights'"
  let version ← node.field "version"
  if (← version.natural) != 1 then version.expected "version 1"
  weights node

private def leaf (node : Node) : Except String BP.Source := do
  let kind :: operands ← node.items | node.fail "a leaf cannot be empty"
  match ← kind.string, operands with
  | "zero", [] => return .zero
  | "indicator", [v, state] => return .indicator (← v.natural) (← state.natural)
  | "entry", [factor, index] => return .entry (← factor.natural) (← index.natural)
  | "zero", _ => node.fail s!"expected no operands, found {operands.length}"
  | "indicator", _ | "entry", _ => node.fail s!"expected 2 operands, found {operands.length}"
  | other, _ => kind.fail s!"unknown kind of leaf {excerpt other}"

private def gate (node : Node) : Except String (Operation × Nat × Nat) := do
  let [name, left, right] ← node.items | node.fail "expected an operation and two pointers"
  let operation : Operation ← match ← name.string with
    | "sum" => pure .sum
    | "product" => pure .product
    | "quotient" => pure .quotient
    | other => name.fail s!"unknown operation {excerpt other}"
  return (operation, ← left.natural, ← right.natural)

def model (root : Node) : Except String ModelFile := do
  let network ← networkAndPlan root
  let weights ← innerWeights (← root.field "weights")
  let prompt ← root.field "prompt"
  let leaves ← (← prompt.field "leaves").list leaf
  let logs ← (← prompt.field "logs").exactly leaves.length "logs, one for each leaf" Node.fraction
  let circuit : Circuit :=
    { leaves
      gates := ← (← prompt.field "gates").list gate
      outputs := ← (← prompt.field "outputs").list (·.list Node.natural)
      depth := ← (← prompt.field "depth").natural }
  let claim : Model :=
    { graph := network.claim.graph, weights := weights.weights, circuit, logs
      total := ← (← prompt.field "total").natural
      tolerance := ← (← root.field "tolerance").fraction }
  return { network, weights, claim }

end AttnProof.Read
