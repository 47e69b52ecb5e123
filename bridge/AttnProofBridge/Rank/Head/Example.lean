import AttnProofBridge.Rank.Head.Check

/-! # A head for the traces of 11a1 that is accepted, and one that is not -/
namespace AttnProof.Check.Examples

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
