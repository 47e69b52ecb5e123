import AttnProofBridge.LRT.Classifier.Kind
import AttnProofBridge.LRT.Ratios.Kind

/-! # The checker of this paper's certificates -/

open AttnProof.Kinds in
def main (arguments : List String) : IO UInt32 :=
  AttnProof.Forward.run [classifierLogit] [ratios] arguments
