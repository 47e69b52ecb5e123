import AttnProofBridge.Explain.Weights
import AttnProofBridge.Kind

/-! # The kind `attnproof.bp.weights` -/
namespace AttnProof.Kinds
open Source

private def weightsSource (weights : Check.Weights) : Source String := do
  let heads ← weights.heads.mapM fun head => do
    return s!"⟨{← rows head.query}, {← rows head.key}, {← rows head.value}, {← rows head.output}⟩"
  define "claim" "Check.Weights"
    s!"⟨{rational weights.sharpness}, {← list "Check.HeadWeights" heads}, {← rows weights.gate}, \
      {← rows weights.up}, {← rows weights.down}⟩"

def weights : Kind where
  format := "attnproof.bp.weights"
  version := 1
  soundness := ``Check.Weights.check_sound
  module := `AttnProofBridge.Check.Weights
  read root := (Read.weights root).map fun file =>
    { objection := Explain.wrongTensorNames file
      check _ := file.weights.check
      summary _ := Explain.weightsSummary file.weights
      fault _ := Explain.weightsFault file.weights
      source _ := weightsSource file.weights }

end AttnProof.Kinds
