import AttnProofBridge.Preisach.Range.Check
import AttnProofBridge.Preisach.Shared.Read

/-! # Reading a certificate of the range heads -/
namespace AttnProof.Read
open Check

private def gridHead (node : Node) : Except String GridHead :=
  return ⟨← (← node.field "input").fraction, ← (← node.field "bias").fraction,
    ← (← node.field "output").fraction, ← relayGrid node⟩

def rangeHeads (root : Node) : Except String RangeHeads :=
  return ⟨← gridLevels (← root.field "grid"), ← (← root.field "heads").exactly 2 "heads" gridHead,
    ← sampleCases root⟩

end AttnProof.Read
