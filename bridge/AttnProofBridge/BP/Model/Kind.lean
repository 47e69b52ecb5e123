import AttnProofBridge.BP.Model.Explain
import AttnProofBridge.BP.Shared.Terms
import AttnProofBridge.BP.Shared.Tolerance
import AttnProofBridge.Core.Kind
import AttnProofBridge.Core.Source.Packed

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

def layoutSource (found : Found) : Source String := do
  let tables := found.tables.map fun (axes, nodes) => s!"⟨{axes}, {column nodes}⟩"
  define "layout" "Check.Internal.Wiring.Layout" <| "{ " ++ "\n    ".intercalate
    [s!"size := nat_lit {found.codes.size}",
      s!"kind := {column (found.codes.map (·.1))}",
      s!"left := {column (found.codes.map (·.2.1))}",
      s!"right := {column (found.codes.map (·.2.2))}",
      s!"depth := {column found.depths}",
      s!"table := {← indexed "Check.Internal.Wiring.NodeTable" tables}"] ++ " }"

def circuitTerm (circuit : BP.Circuit) : Source String :=
  return s!"⟨{← list "BP.Source" (circuit.leaves.map leafTerm)}, \
    {← list "BP.Operation × Nat × Nat" (circuit.gates.map gateTerm)}, \
    {← list "List Nat" (← circuit.outputs.mapM naturals)}, {circuit.depth}⟩"

private def modelSource (claim : Check.Model) (plan : BP.Plan) : Source String := do
  let { graph, weights, circuit, .. } := claim
  let claim ← define "claim" "Check.Model" <| "{ " ++ "\n    ".intercalate
    [s!"graph := {← graphTerm graph}",
      s!"weights := {← weightsTerm weights}",
      s!"circuit := {← circuitTerm circuit}",
      s!"total := {claim.total}",
      s!"logs := {← rationals claim.logs}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  let steps ← define "plan" "BP.Plan" (← planTerm plan)
  return s!"{claim} {steps} {← layoutSource (findLayout graph circuit plan)}"

def model : Kind where
  format := "attnproof.bp.model"
  version := 1
  soundness := ``Check.Model.check_sound
  module := `AttnProofBridge.BP.Model.Check
  -- The kernel frees its memory after each part.
  tactic := "simp only [Check.Model.check, Bool.and_eq_true]; and_intros <;> decide +kernel"
  read root := (Read.model root).map fun file =>
    let claim := file.claim
    let plan := file.network.plan
    { objection := Explain.wrongTensorNames file.weights <|>
        Explain.networkObjection file.network <|> Explain.wideTolerance claim.tolerance
      check _ :=
        let found := findLayout claim.graph claim.circuit plan
        found.exact && claim.check plan found.layout
      summary _ := Explain.modelSummary file
      fault _ := Explain.modelFault file
      source _ := modelSource claim plan
      beyondKernel := overLimit "the prompt" claim.circuit.gates.length "gates" 6000 <|>
        overLimit "the plan" file.network.planEntries "table entries" 30000 <|>
        overLimit "the plan" plan.steps.length "steps" 2500 }

end AttnProof.Kinds
