import AttnProofBridge.Core.Kind
import AttnProofBridge.Symbols.StreamTrace.Explain
import AttnProofBridge.Symbols.StreamTrace.Read

/-! # The kind `attnproof.symbols.trace` -/
namespace AttnProof.Kinds
open Source

def streamTrace : Kind where
  format := "attnproof.symbols.trace"
  version := 1
  soundness := ``Check.StreamTrace.check_sound
  module := `AttnProofBridge.Symbols.StreamTrace.Check
  read root := (Read.streamTrace root).map fun trace =>
    { objection := none
      check _ := trace.check
      summary _ := Explain.streamTraceSummary trace
      fault _ := Explain.streamTraceFault trace
      source _ := pure ""
      beyondKernel := "a trace is checked by the compiled checker only" }

end AttnProof.Kinds
