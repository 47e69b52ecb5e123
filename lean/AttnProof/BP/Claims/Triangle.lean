import AttnProof.BP.Proofs.Triangle

/-! # With a loop, no number of rounds completes belief propagation -/
namespace AttnProof.BP

/-- `bp.loops-never-settle` (not in the paper; bears on the layer count of Theorem 7.2).

The true odds of the first variable are 2. After `r + 1` rounds its belief has the odds
2 · 4 ^ ⌊r / 3⌋, so it changes every third round, for ever. -/
theorem triangle_never_settles (r : Nat) : triangle.posterior [] 0 1 = 2 / (1 + 2) ∧
    triangle.belief [] (r + 1) 0 1 = 2 * 4 ^ (r / 3) / (1 + 2 * 4 ^ (r / 3)) := by
  refine ⟨by decide +kernel, ?_⟩
  have no := triangle_messages (.inl rfl) (r + 1)
  have yes := triangle_messages (.inr rfl) (r + 1)
  have square : (4 : Rat) ^ (r / 3) = 2 ^ (r / 3) * 2 ^ (r / 3) := by
    rw [← Lean.Grind.CommSemiring.mul_pow]; congr 1; decide +kernel
  simp only at no yes
  simp [FactorGraph.belief, FactorGraph.support, triangle_factorsOf, evidenceWeight,
    show triangle.sizes = [2, 2, 2] from rfl, List.range_succ, no, yes, square,
    Lean.Grind.Semiring.one_pow]
  clear no yes square
  generalize (2 : Rat) ^ (r / 3) = lap
  congr 1 <;> grind

end AttnProof.BP
