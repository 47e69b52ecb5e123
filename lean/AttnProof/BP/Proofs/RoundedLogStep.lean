import AttnProof.BP.Spec.RoundedLogs
import AttnProof.Foundation.Softplus

/-! # The error of one step in rounded logarithms -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {p : Precision R} {largest x y a b error : R}

/-- What the analysis asks of a precision, and of the bound on the logarithms. -/
structure Fine (p : Precision R) (largest : R) : Prop where
  nonneg : p.Nonneg
  underflow : p.underflow ≤ p.relative
  small : 100 * p.relative ≤ 1
  largest : 0 ≤ largest

/-- What one step may add to the error of a logarithm. -/
def stepError (p : Precision R) (largest : R) : R := 5 * p.relative * (largest + 2)

theorem abs_sub_le (a b c : R) : abs (a - c) ≤ abs (a - b) + abs (b - c) := by grind [abs]

theorem log_close (fine : Fine p largest) (positive : 0 < x)
    (close : abs (y - x) ≤ p.relative * x) :
    0 < y ∧ abs (log y - log x) ≤ 2 * p.relative := by
  have ⟨⟨relative, _⟩, _, small, _⟩ := fine
  have ⟨_, _⟩ := abs_le.mp close
  have := mul_le_mul_right small (Std.le_of_lt positive)
  have above : 0 < y := by grind
  have := mul_le_mul_left (show x ≤ 2 * y by grind) relative
  have up := log_le_sub_one (div_pos above positive)
  have down := log_le_sub_one (div_pos positive above)
  have first : y / x ≤ 1 + p.relative := (div_le_iff positive).mpr (by clear up down; grind)
  have second : x / y ≤ 1 + 2 * p.relative := (div_le_iff above).mpr (by clear up down first; grind)
  rw [log_div ‹_› ‹_›] at up down
  generalize y / x = q, x / y = r at *
  exact ⟨above, abs_le.mpr (by grind)⟩

theorem Fine.entered (fine : Fine p largest) (positive : 0 < x) {count : Nat}
    (rounds : p.inRange.RoundsTimes count x y) :
    0 < y ∧ abs (log y - log x) ≤ (count : R) * (2 * p.relative) := by
  induction count generalizing y with
  | zero =>
    obtain rfl : y = x := rounds
    exact ⟨positive, by rw [Semiring.natCast_zero]; grind [abs]⟩
  | succ count ih =>
    obtain ⟨last, earlier, rounds⟩ := rounds
    have ⟨above, before⟩ := ih earlier
    simp only [Precision.Rounds, Precision.inRange, Semiring.add_zero,
      show abs last = last from if_pos (Std.le_of_lt above)] at rounds
    have ⟨still, step⟩ := log_close fine above rounds
    have := abs_sub_le (log y) (log last) (log x)
    exact ⟨still, by rw [Semiring.natCast_succ]; clear ih; grind⟩

theorem Fine.stored (fine : Fine p largest) (rounds : p.Rounds x y) (bounded : abs y ≤ largest) :
    abs (y - x) ≤ 2 * p.relative * (largest + 1) := by
  have ⟨⟨relative, _⟩, _, small, _⟩ := fine
  have := mul_le_mul_left (show abs x ≤ largest + abs (y - x) by grind only [abs]) relative
  have := mul_le_mul_right small (abs_nonneg (y - x))
  have := abs_nonneg (y - x)
  unfold Precision.Rounds at rounds
  grind

theorem Fine.difference (fine : Fine p largest) (rounds : p.Rounds (a - b) y)
    (first : abs a ≤ largest) (second : abs b ≤ largest) :
    abs (y - (a - b)) ≤ p.relative * (2 * largest + 1) := by
  have := mul_le_mul_left (show abs (a - b) ≤ 2 * largest by grind only [abs]) fine.nonneg.1
  have := fine.underflow
  unfold Precision.Rounds at rounds
  grind

theorem Fine.adds {high low result : R} (fine : Fine p largest)
    (adds : AddsInLogs p high low result)
    (first : abs high ≤ largest) (second : abs low ≤ largest) (third : abs result ≤ largest) :
    abs (result - log (exp high + exp low)) ≤ stepError p largest := by
  obtain ⟨le, gap, power, rest, ofGap, ofPower, ofRest, ofResult⟩ := adds
  have ⟨⟨relative, _⟩, underflow, small, nonneg⟩ := fine
  rw [← exp_add_softplus, log_exp, stepError]
  have shifted := Std.le_trans (abs_softplus_sub_le _ _) (fine.difference ofGap second first)
  have powered : abs (log (1 + power) - softplus gap) ≤ 2 * p.relative :=
    (log_close fine (one_add_exp_pos gap) (by
      rw [Precision.Rounds, show abs (exp gap) =
        _ from if_pos (Std.le_of_lt (exp_pos _))] at ofPower
      rw [show 1 + power - (1 + exp gap) = power - exp gap by grind only]
      grind only)).2
  have range : 0 ≤ softplus (low - high) ∧ softplus (low - high) ≤ 1 := by
    have := softplus_between (low - high)
    grind only [relu]
  have last := fine.stored ofResult third
  have before := abs_sub_le (log (1 + power)) (softplus gap) (softplus (low - high))
  unfold Precision.Rounds at ofRest
  generalize log (1 + power) = l, softplus (low - high) = s at *
  have := mul_le_mul_left (show abs l ≤ 1 + abs (l - s) by
    have ⟨_, _⟩ := abs_le.mp (Std.le_refl (abs (l - s)))
    exact abs_le.mpr (by grind only)) relative
  have := mul_le_mul_right small (abs_nonneg (l - s))
  have := mul_nonneg relative nonneg
  have := abs_sub_le rest l s
  have whole := abs_sub_le result (high + rest) (high + s)
  rw [show high + rest - (high + s) = rest - s by grind only] at whole
  grind only

/-- A sum passes on the larger of the errors in its operands' logarithms. -/
theorem log_sum_close (hx : 0 < x) (hy : 0 < y) (first : abs (a - log x) ≤ error)
    (second : abs (b - log y) ≤ error) : abs (log (exp a + exp b) - log (x + y)) ≤ error := by
  have above {a b c d : R} (left : a ≤ c + error) (right : b ≤ d + error) :
      log (exp a + exp b) ≤ log (exp c + exp d) + error := by
    have positive (a b : R) : 0 < exp a + exp b := by
      have := exp_pos a; have := exp_pos b; grind only
    rw [← exp_le_exp, exp_add] at left right ⊢
    rw [exp_log (positive _ _), exp_log (positive _ _)]
    grind only
  rw [abs_le] at first second ⊢
  have up := @above a b (log x) (log y) (by grind only) (by grind only)
  have down := @above (log x) (log y) a b (by grind only) (by grind only)
  rw [exp_log hx, exp_log hy] at up down
  clear above
  grind only

theorem exp_close (small : 12 * error ≤ 1) (close : abs x ≤ error) :
    11 * abs (exp x - 1) ≤ 12 * error := by
  have ⟨_, le⟩ := abs_le.mp close
  have positive := Std.le_of_lt (exp_pos x)
  have := add_one_le_exp x
  have upper := mul_le_mul_left (add_one_le_exp (-x)) positive
  rw [exp_mul_exp_neg] at upper
  have := mul_le_mul_left le positive
  have := mul_le_mul_left small positive
  have := mul_le_mul_right (show 11 * exp x ≤ 12 by grind only) (Std.le_trans (abs_nonneg x) close)
  unfold abs
  split <;> grind only

end AttnProof.BP
