import AttnProofBridge.BP.Inference.Check
import AttnProofBridge.BP.Inference.Internal.Finding
import AttnProofBridge.BP.Model.Read
import AttnProofBridge.BP.Posterior.Read

/-! # Reading a posterior certificate of version 2 -/
namespace AttnProof.Read
open BP Check

structure InferenceFile where
  network : Network
  weights : WeightsFile
  claim : Inference
  /-- The variables that were asked for. The claim covers all. -/
  question : List Nat
  /-- What the prompt's rows would mean if they were laid out rightly. -/
  circuit : Circuit
  numbers : List (LogNumber Rat)
  gap : Rat
  total : Nat

def InferenceFile.hints (file : InferenceFile) (layout : Internal.Wiring.Layout) : Internal.Hints :=
  .of file.circuit file.numbers file.gap file.total file.network.plan layout

private def coordinate (node : Node) : Except String Rat :=
  if let .number _ := node.json then Nat.cast <$> node.natural else node.fraction

/-- A row of 14 numbers, or a gate, which is short for the row that it has at this position. -/
private def token (node : Node) (position : Nat) : Except String (List Rat) := do
  if node.json matches .array #[.string _, _, _] then
    let (operation, left, right) ← gate node
    return Internal.tokenRow position (.gate operation left right) ⟨0, false⟩
  node.exactly 14 "numbers" coordinate

private def gateIn (row : List Rat) : Operation × Nat × Nat :=
  let pointer (slot : Fin 14) := (row.getD slot 0).num.toNat
  (if row.getD Slot.isSum 0 = 1 then .sum else if row.getD Slot.isQuotient 0 = 1 then .quotient
    else .product, pointer Slot.leftPointer, pointer Slot.rightPointer)

def inference (root : Node) : Except String InferenceFile := do
  let network ← (← tables root).withPlan root
  let labels := network.labels
  let weights ← innerWeights (← root.field "weights")
  let prompt ← root.field "prompt"
  let leaves ← (← prompt.field "leaves").list leaf
  let tokens ← prompt.field "tokens"
  let rows ← (← tokens.items).mapIdxM fun position node => token node position
  if rows.length < leaves.length then
    tokens.fail s!"expected a token for each of {leaves.length} leaves, found {rows.length}"
  let claim : Inference :=
    { graph := network.graph, weights := weights.weights, prompt := rows
      likelihoods := ← likelihoods labels (← root.field "evidence")
      passes := ← (← prompt.field "depth").natural
      outputs := ← (← prompt.field "outputs").list (·.list Node.natural)
      evidenceMass := ← (← root.field "evidence_mass").fraction
      marginals := ← marginals labels (← root.field "marginals")
      floats := ← marginals labels (← (← root.field "transformer").field "marginals")
      tolerance := ← (← root.field "tolerance").fraction }
  let question ← (← root.field "question").list fun node => do
    labels.variables.find node (← node.string)
  return {
    network, weights, claim, question
    circuit := ⟨leaves, (rows.drop leaves.length).map gateIn, claim.outputs, claim.passes⟩
    numbers := (rows.take leaves.length).map fun row =>
      ⟨row.getD Slot.log 0, row.getD Slot.flag 0 = 1⟩
    gap := ← (← prompt.field "log_tolerance").fraction
    total := ← (← prompt.field "total").natural }

end AttnProof.Read
