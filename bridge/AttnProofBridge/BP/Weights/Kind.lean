import AttnProofBridge.BP.Shared.Terms
import AttnProofBridge.BP.Weights.Explain
import AttnProofBridge.Core.Kind

/-! # The kind `attnproof.bp.weights` -/
namespace AttnProof.Kinds
open Source

def weights : Kind where
  format := "attnproof.bp.weights"
  version := 1
  soundness := ``Check.Weights.check_sound
  module := `AttnProofBridge.BP.Weights.Check
  read root := (Read.weights root).map fun file =>
    { objection := Explain.wrongTensorNames file
      check _ := file.weights.check
      summary _ := Explain.weightsSummary file.weights
      fault _ := Explain.weightsFault file.weights
      source _ := do define "claim" "Check.Weights" (← weightsTerm file.weights) }

end AttnProof.Kinds
