import AttnProofBridge.Check.RankHead
import AttnProofBridge.Check.RankTraces

/-! # Traces of 11a1 and a head for them that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

def rankTraces : RankTraces := ⟨[⟨⟨0, -1, 1, -10, -20⟩, [1, -2, -1, 2, 1, 2]⟩]⟩

theorem rankTraces_valid : rankTraces.Valid := RankTraces.check_sound (by decide +kernel)

/-- The point at infinity counted among the affine ones. -/
theorem projective_count_refused :
    RankTraces.check ⟨[⟨⟨0, -1, 1, -10, -20⟩, [1, -3, -2]⟩]⟩ = false := by decide +kernel

def rankHead : RankHead where
  tolerance := 1e-12
  bound := 3
  gap := 5
  direction := [1, 0, 0]
  positions := [[0, -5, 1], [0, -5, 0], [0, -0.7130865108616371, 0], [0, -0.4552583167173558, 0]]
  weights := ⟨[[0, 0, 1]], [[0, 1, 0]], [[1, 0, 0]], [[2.046969952784721], [0], [0]]⟩
  cases := [⟨[1, -2, -1], -0.9642630869047907, -0.946782916597045⟩]

theorem rankHead_valid : rankHead.Valid := RankHead.check_sound (by decide +kernel)

/-- The weight log 2 / √2 where its logarithm belongs. -/
theorem weight_as_score_refused :
    { rankHead with positions := rankHead.positions.set 2 [0, 0.4901290717342736, 0] }.check =
      false := by decide +kernel

end AttnProof.Check.Examples
