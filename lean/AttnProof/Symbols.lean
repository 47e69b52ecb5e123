import AttnProof.Symbols.Claims.Decoding
import AttnProof.Symbols.Claims.Invariance
import AttnProof.Symbols.Claims.Judge
import AttnProof.Symbols.Claims.Plain

/-! # Names don't matter: the cited theorems -/
