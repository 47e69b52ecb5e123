import AttnProofBridge.BP.Model.Check
import AttnProofBridge.BP.Shared.ReadNetwork
import AttnProofBridge.BP.Weights.Read
import AttnProofBridge.Core.Read.Shaped

/-! # Reading a model certificate -/
namespace AttnProof.Read
open BP Check

structure ModelFile where
  network : Network
  weights : WeightsFile
  claim : Model

def innerWeights (node : Node) : Except String WeightsFile := do
  let format ← node.field "format"
  if (← format.string) != "attnproof.bp.weights" then format.expected "'attnproof.bp.weights'"
  let version ← node.field "version"
  if (← version.natural) != 1 then version.expected "version 1"
  weights node

def leaf (node : Node) : Except String BP.Source := do
  let kind :: operands ← node.items | node.fail "a leaf cannot be empty"
  match ← kind.string, operands with
  | "zero", [] => return .zero
  | "indicator", [v, state] => return .indicator (← v.natural) (← state.natural)
  | "entry", [factor, index] => return .entry (← factor.natural) (← index.natural)
  | "zero", _ => node.fail s!"expected no operands, found {operands.length}"
  | "indicator", _ | "entry", _ => node.fail s!"expected 2 operands, found {operands.length}"
  | other, _ => kind.fail s!"unknown kind of leaf {excerpt other}"

def gate (node : Node) : Except String (Operation × Nat × Nat) := do
  let [name, left, right] ← node.items | node.fail "expected an operation and two pointers"
  let operation : Operation ← match ← name.string with
    | "sum" => pure .sum
    | "product" => pure .product
    | "quotient" => pure .quotient
    | other => name.fail s!"unknown operation {excerpt other}"
  return (operation, ← left.natural, ← right.natural)

def model (root : Node) : Except String ModelFile := do
  let network ← (← tables root).withPlan root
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
    { graph := network.graph, weights := weights.weights, circuit, logs
      total := ← (← prompt.field "total").natural
      tolerance := ← (← root.field "tolerance").fraction }
  return { network, weights, claim }

end AttnProof.Read
