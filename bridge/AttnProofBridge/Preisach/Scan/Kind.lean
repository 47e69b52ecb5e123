import AttnProofBridge.Preisach.Scan.Explain
import AttnProofBridge.Preisach.Scan.Read
import AttnProofBridge.Preisach.Shared.Terms

/-! # The kind `attnproof.preisach.scan` -/
namespace AttnProof.Kinds
open Source

def scan : Kind where
  format := "attnproof.preisach.scan"
  version := 1
  soundness := ``Check.ScanOutputs.check_sound
  module := `AttnProofBridge.Preisach.Scan.Check
  read root := (Read.scanOutputs root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.scanSummary claim
      fault _ := Explain.scanFault claim
      source _ := do
        define "claim" "Check.ScanOutputs"
          s!"⟨{rational claim.tolerance}, {← gridTerm claim.grid}, {← casesTerm claim.cases}⟩"
      beyondKernel := gridBeyondKernel claim.grid.levels.size claim.cases }

end AttnProof.Kinds
