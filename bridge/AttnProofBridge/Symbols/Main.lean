import AttnProofBridge.Core.Command
import AttnProofBridge.Symbols.StreamTrace.Kind
import AttnProofBridge.Symbols.Verdicts.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Command.run [streamTrace, verdicts] arguments
