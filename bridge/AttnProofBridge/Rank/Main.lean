import AttnProofBridge.Rank.Head.Kind
import AttnProofBridge.Rank.Logit.Kind
import AttnProofBridge.Rank.Traces.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Forward.run [rankLogit] [rankHead, rankTraces] arguments
