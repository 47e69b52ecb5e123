import AttnProof.Forward.Claims.Sound
import AttnProofBridge.Forward.Command
import AttnProofBridge.Forward.Read

/-! # The checker of forward passes -/

open AttnProof in
def main (arguments : List String) : IO UInt32 :=
  Forward.run [⟨"attnproof.forward", ``Forward.check_sound, Forward.read⟩] [] arguments
