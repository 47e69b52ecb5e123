import AttnProofBridge.Core.Command
import AttnProofBridge.LRT.Ratios.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Command.run [ratios] arguments
