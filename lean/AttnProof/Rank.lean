import AttnProof.Rank.Claims.Construction
import AttnProof.Rank.Claims.Traces

/-! # The Mestre-Nagao heuristic: the cited theorems -/
