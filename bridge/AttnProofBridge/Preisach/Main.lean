import AttnProofBridge.Core.Command
import AttnProofBridge.Preisach.Machine.Kind
import AttnProofBridge.Preisach.Range.Kind
import AttnProofBridge.Preisach.Scan.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Command.run [machine, range, scan] arguments
