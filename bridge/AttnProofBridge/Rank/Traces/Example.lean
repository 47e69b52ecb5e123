import AttnProofBridge.Rank.Traces.Check

/-! # Traces of 11a1 that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

def rankTraces : RankTraces := ⟨[⟨⟨0, -1, 1, -10, -20⟩, [1, -2, -1, 2, 1, 2]⟩]⟩

theorem rankTraces_valid : rankTraces.Valid := RankTraces.check_sound (by decide +kernel)

/-- The point at infinity counted among the affine ones. -/
theorem projective_count_refused :
    RankTraces.check ⟨[⟨⟨0, -1, 1, -10, -20⟩, [1, -3, -2]⟩]⟩ = false := by decide +kernel

end AttnProof.Check.Examples
