import AttnProof.Forward.Claims.Sound
