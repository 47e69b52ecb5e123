import AttnProofBridge.Explain.Model
import AttnProofBridge.Kind

/-! # The kind `attnproof.bp.model` -/
namespace AttnProof.Kinds
open Source Check.Internal.Wiring

/-- The kernel needs about a quarter of a minute for 250 tokens. -/
def kernelTokenLimit : Nat := 500

private def stepTerm : BP.Step → String
  | .factor i => s!".factor {i}"
  | .evidence v => s!".evidence {v}"
  | .multiply a b => s!".multiply {a} {b}"
  | .sumOut a v => s!".sumOut {a} {v}"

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
  let factors ← graph.factors.mapM fun factor => do
    return s!"⟨{← naturals factor.scope}, {← rationals factor.entries}⟩"
  let heads ← weights.heads.mapM fun head => do
    return s!"⟨{← rows head.query}, {← rows head.key}, {← rows head.value}, {← rows head.output}⟩"
  let claim ← define "claim" "Check.Model" <| "{ " ++ "\n    ".intercalate
    [s!"graph := ⟨{← naturals graph.sizes}, {← list "BP.Factor Rat" factors}⟩",
      s!"weights := ⟨{rational weights.sharpness}, {← list "Check.HeadWeights" heads}, \
        {← rows weights.gate}, {← rows weights.up}, {← rows weights.down}⟩",
      s!"circuit := ⟨{← list "BP.Source" (circuit.leaves.map leafTerm)}, \
        {← list "BP.Operation × Nat × Nat" (circuit.gates.map gateTerm)}, \
        {← list "List Nat" (← circuit.outputs.mapM naturals)}, {circuit.depth}⟩",
      s!"total := {claim.total}",
      s!"logs := {← rationals claim.logs}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  let steps ← define "plan" "BP.Plan"
    s!"⟨{← list "BP.Step" (plan.steps.map stepTerm)}, {← naturals plan.outputs}, {plan.total}⟩"
  return s!"{claim} {steps} {← naturals (findOrder graph circuit plan)}"

def model : Kind where
  format := "attnproof.bp.model"
  version := 1
  soundness := ``Check.Model.check_sound
  module := `AttnProofBridge.Check.Model
  read root := (Read.model root).map fun file =>
    let claim := file.claim
    let plan := file.network.plan
    { objection := Explain.wrongTensorNames file.weights <|>
        (Explain.unnormalisedRow file.network).bind fun row =>
          Explain.together [row, Explain.negativeEntry file.network]
      check _ := claim.check plan (findOrder claim.graph claim.circuit plan)
      summary _ := Explain.modelSummary file
      fault _ := Explain.modelFault file
      compiledOnly := if claim.circuit.size ≤ kernelTokenLimit then none else
        s!"the prompt has {claim.circuit.size} tokens, and beyond {kernelTokenLimit} this kind is \
          checked by the compiled checker only"
      source _ := modelSource claim plan }

end AttnProof.Kinds
