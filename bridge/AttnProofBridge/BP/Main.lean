import AttnProofBridge.BP.Explanation.Kind
import AttnProofBridge.BP.Inference.Kind
import AttnProofBridge.BP.Intervention.Kind
import AttnProofBridge.BP.Joint.Kind
import AttnProofBridge.BP.Model.Kind
import AttnProofBridge.BP.Posterior.Kind
import AttnProofBridge.BP.SigmoidTrace.Kind
import AttnProofBridge.BP.Trace.Kind
import AttnProofBridge.BP.Weights.Kind
import AttnProofBridge.Core.Command

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Command.run
    [explanation, inference, intervention, joint, model, posterior, sigmoidTrace, trace, weights]
    arguments
