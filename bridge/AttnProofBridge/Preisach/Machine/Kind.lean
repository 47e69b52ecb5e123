import AttnProofBridge.Core.Kind
import AttnProofBridge.Preisach.Machine.Explain

/-! # The kind `attnproof.preisach.machine` -/
namespace AttnProof.Kinds

def machine : Kind where
  format := "attnproof.preisach.machine"
  version := 1
  soundness := ``Check.Machine.check_sound
  module := `AttnProofBridge.Preisach.Machine.Check
  read root := (Read.machine root).map fun named =>
    { objection := none
      check _ := named.claim.check
      summary _ := Explain.machineSummary named
      fault _ := Explain.machineFault named
      source _ := pure ""
      beyondKernel := "a machine's run is checked by the compiled checker only" }

end AttnProof.Kinds
