import AttnProofBridge.Core.Command
import AttnProofBridge.Rank.Head.Kind
import AttnProofBridge.Rank.Traces.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Command.run [rankHead, rankTraces] arguments
