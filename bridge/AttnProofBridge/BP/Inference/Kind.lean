import AttnProofBridge.BP.Inference.Explain
import AttnProofBridge.BP.Model.Kind

/-! # The kind `attnproof.bp.posterior`, version 2 -/
namespace AttnProof.Kinds
open Source Check.Internal Wiring

private def inferenceSource (file : Read.InferenceFile) : Source String := do
  let { claim, circuit, numbers, .. } := file
  let plan := file.network.plan
  let growths := growthsOf circuit
  let hints ← define "hints" "Check.Internal.Hints" <| "{ " ++ "\n    ".intercalate
    [s!"circuit := {← circuitTerm circuit}",
      s!"numbers := {← list "BP.LogNumber Rat"
        (numbers.map fun number => s!"⟨{rational number.log}, {number.nonzero}⟩")}",
      s!"gap := {rational file.gap}",
      s!"total := {file.total}",
      s!"plan := {← planTerm plan}",
      s!"layout := {← layoutSource (findLayout claim.graph circuit plan)}",
      s!"growths := {column growths}",
      s!"growth := {growths.foldl max 0}"] ++ " }"
  -- Written out, the rows would be most of the file.
  let prompt ← if claim.prompt = layOut circuit numbers then
    pure s!"Check.Internal.layOut {hints}.circuit {hints}.numbers" else rows claim.prompt
  let claim ← define "claim" "Check.Inference" <| "{ " ++ "\n    ".intercalate
    [s!"graph := {← graphTerm claim.graph}",
      s!"likelihoods := {← rows claim.likelihoods}",
      s!"weights := {← weightsTerm claim.weights}",
      s!"prompt := {prompt}",
      s!"passes := {claim.passes}",
      s!"outputs := {← list "List Nat" (← claim.outputs.mapM naturals)}",
      s!"evidenceMass := {rational claim.evidenceMass}",
      s!"marginals := {← rows claim.marginals}",
      s!"floats := {← rows claim.floats}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  return s!"{claim} {hints}"

def inference : Kind where
  format := "attnproof.bp.posterior"
  version := 2
  soundness := ``Check.Inference.check_sound
  module := `AttnProofBridge.BP.Inference.Check
  -- The kernel frees its memory after each part.
  tactic := "simp only [Check.Inference.check, Bool.and_eq_true]; \
    refine ⟨decide_eq_true (by rw [claim]), ?_⟩; and_intros <;> decide +kernel"
  read root := (Read.inference root).map fun file =>
    let plan := file.network.plan
    { objection := Explain.wrongTensorNames file.weights <|>
        Explain.networkObjection file.network <|> Explain.wideTolerance file.claim.tolerance
      check _ :=
        let found := findLayout file.claim.graph file.circuit plan
        found.exact && file.claim.check (file.hints found.layout)
      summary _ := Explain.inferenceSummary file
      fault _ := Explain.inferenceFault file
      source _ := inferenceSource file
      beyondKernel := overLimit "the prompt" file.circuit.gates.length "gates" 6000 <|>
        overLimit "the plan" file.network.planEntries "table entries" 30000 <|>
        overLimit "the plan" plan.steps.length "steps" 2500 }

end AttnProof.Kinds
