import AttnProofBridge.Explain.Trace
import AttnProofBridge.Kind
import AttnProofBridge.Read.Trace

/-! # The kind `attnproof.bp.trace` -/
namespace AttnProof.Kinds

def trace : Kind where
  format := "attnproof.bp.trace"
  version := 1
  soundness := ``Check.Trace.check_sound
  module := `AttnProofBridge.Check.Trace
  read root := (Read.trace root).map fun trace =>
    { objection := none
      check _ := trace.check
      summary _ := Explain.traceSummary trace
      fault _ := Explain.traceFault trace
      source _ := pure ""
      beyondKernel := "a trace is checked by the compiled checker only" }

end AttnProof.Kinds
