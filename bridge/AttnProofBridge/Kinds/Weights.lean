import AttnProofBridge.Explain.Weights
import AttnProofBridge.Kind
import AttnProofBridge.Source.Terms

/-! # The kind `attnproof.bp.weights` -/
namespace AttnProof.Kinds
open Source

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
      source _ := do define "claim" "Check.Weights" (← weightsTerm file.weights) }

end AttnProof.Kinds
