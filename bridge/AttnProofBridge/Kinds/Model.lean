import AttnProofBridge.Explain.Model
import AttnProofBridge.Kind
import AttnProofBridge.Source.Terms

/-! # The kind `attnproof.bp.model` -/
namespace AttnProof.Kinds
open Source Check.Internal.Wiring

private def leafTerm : BP.Source → String
  | .zero => ".zero"
  | .indicator v state => s!".indicator {v} {state}"
  | .entry f i => s!".entry {f} {i}"

private def gateTerm : Gate → String
  | (.sum, a, b) => s!"(.sum, {a}, {b})"
  | (.product, a, b) => s!"(.product, {a}, {b})"
  | (.quotient, a, b) => s!"(.quotient, {a}, {b})"

private def modelSource (claim : Check.Model) (plan : BP.Plan) : Source String := do
  let { graph, weights, circuit, .. } := claim
  let claim ← define "claim" "Check.Model" <| "{ " ++ "\n    ".intercalate
    [s!"graph := {← graphTerm graph}",
      s!"weights := {← weightsTerm weights}",
      s!"circuit := ⟨{← list "BP.Source" (circuit.leaves.map leafTerm)}, \
        {← list "BP.Operation × Nat × Nat" (circuit.gates.map gateTerm)}, \
        {← list "List Nat" (← circuit.outputs.mapM naturals)}, {circuit.depth}⟩",
      s!"total := {claim.total}",
      s!"logs := {← rationals claim.logs}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  let steps ← define "plan" "BP.Plan" (← planTerm plan)
  return s!"{claim} {steps} {← naturals (findOrder graph circuit plan)}"

def model : Kind where
  format := "attnproof.bp.model"
  version := 1
  soundness := ``Check.Model.check_sound
  module := `AttnProofBridge.Check.Model
  read root := (Read.model root).map fun file =>
    let claim := file.claim
    let plan := file.network.plan
    { objection := Explain.wrongTensorNames file.weights <|> Explain.networkObjection file.network
      check _ := claim.check plan (findOrder claim.graph claim.circuit plan)
      summary _ := Explain.modelSummary file
      fault _ := Explain.modelFault file
      source _ := modelSource claim plan
      -- The kernel needs about a quarter of a minute for 250 tokens.
      beyondKernel := overLimit "the prompt" claim.circuit.size "tokens" 500 }

end AttnProof.Kinds
