import AttnProof.BP.Claims.Rounding
import AttnProof.BP.Proofs.RoundedJoint

/-! # A joint posterior rounds like a marginal with one state for each cell -/
namespace AttnProof.BP

section
variable {R : Type} [OrderedField R] {query : Query R} {variables : List Nat} {p : Precision R}
  {masses : Nat → Expression R} {numbers : Nat → R} {cell count : Nat} {scale sum answer : R}

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

If nothing underflows before the last division, each cell of a computed joint posterior is within
`roundingErrorBound` of the exact one, however rare the evidence is. -/
theorem joint_in_range_is_close (valid : p.Nonneg) (exact : query.HasMasses variables masses scale)
    (inRange : cell < (query.jointStates variables).length) (positive : 0 < sum)
    (run : ∀ s < (query.jointStates variables).length,
      (masses s).roundings ≤ count ∧ (masses s).Yields p.inRange (numbers s))
    (normalises : Normalises p.inRange p numbers (query.jointStates variables).length cell sum
      answer)
    (few : 10 * (((count + (query.jointStates variables).length : Nat) : R) * p.relative) ≤ 1) :
    abs (answer - query.posterior variables ((query.jointStates variables).getD cell [])) ≤
      roundingErrorBound p count (query.jointStates variables).length 0 := by
  rw [← query.softPosterior_cellMasses exact.known inRange]
  exact marginal_in_range_is_close valid exact.asMarginal inRange positive run normalises few

end

variable {R : Type} [ExpLogField R] {query : Query R} {variables : List Nat} {p : Precision R}
  {numbers : Nat → R} {cell : Nat} {sum answer : R}

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

The masses of the cells in logarithms, none larger than `largest` in size. They come back as
`exp (logarithm - peak)`. With the largest logarithm as `peak`, their sum is at least 1, and a half
is enough. -/
theorem joint_in_logs_is_close {masses : Nat → Expression R} {logs : Nat → Option R} {count : Nat}
    {scale largest peak : R} (valid : p.Nonneg) (tiny : p.underflow ≤ p.relative)
    (exact : query.HasMasses variables masses scale)
    (inRange : cell < (query.jointStates variables).length)
    (run : ∀ s < (query.jointStates variables).length, (masses s).roundings ≤ count ∧
      (masses s).YieldsLog p largest (logs s) ∧ LeavesLogs p peak (logs s) (numbers s))
    (bounded : abs peak ≤ largest)
    (normalises : Normalises p p numbers (query.jointStates variables).length cell sum answer)
    (large : 1 ≤ 2 * sum)
    (few : 3 * logRoundingErrorBound p.relative count (query.jointStates variables).length largest ≤
      1) :
    abs (answer - query.posterior variables ((query.jointStates variables).getD cell [])) ≤
      logRoundingErrorBound p.relative count (query.jointStates variables).length largest := by
  rw [← query.softPosterior_cellMasses exact.known inRange]
  exact marginal_in_logs_is_close valid tiny exact.asMarginal inRange run bounded normalises large
    few

end AttnProof.BP
