import AttnProofBridge.BP.Shared.Tolerance
import AttnProofBridge.BP.Trace.Explain
import AttnProofBridge.BP.Trace.Read
import AttnProofBridge.Core.Kind

/-! # The kind `attnproof.bp.trace` -/
namespace AttnProof.Kinds

def trace : Kind where
  format := "attnproof.bp.trace"
  version := 1
  soundness := ``Check.Trace.check_sound
  module := `AttnProofBridge.BP.Trace.Check
  read root := (Read.trace root).map fun trace =>
    { objection := Explain.wideTolerance trace.tolerance
      check _ := trace.check
      summary _ := Explain.traceSummary trace
      fault _ := Explain.traceFault trace
      source _ := pure ""
      beyondKernel := "a trace is checked by the compiled checker only" }

end AttnProof.Kinds
