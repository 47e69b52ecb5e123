import AttnProofBridge.Preisach.Scan.Check
import AttnProofBridge.Preisach.Shared.Read

/-! # Reading a certificate of the scan -/
namespace AttnProof.Read
open Check

def scanOutputs (root : Node) : Except String ScanOutputs :=
  return ⟨← (← root.field "tolerance").fraction, ← relayGrid root, ← sampleCases root⟩

end AttnProof.Read
