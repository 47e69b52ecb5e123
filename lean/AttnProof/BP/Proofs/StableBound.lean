import AttnProof.BP.Spec.Growth
import AttnProof.Foundation.Rational

/-! # The softmax bound as a fraction, since e is at least 2 -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

theorem exp_neg_le (k : Nat) : exp (-(k : R)) ≤ ofRat ((1 / 2) ^ k) := by
  induction k with
  | zero =>
    rw [Semiring.natCast_zero, AddCommGroup.neg_zero, exp_zero, Rat.pow_zero, ofRat_one]
    exact Std.le_refl _
  | succ k ih =>
    have half : exp (-1 : R) ≤ ofRat (1 / 2) := by
      have := mul_le_mul_right (add_one_le_exp (1 : R)) (Std.le_of_lt (exp_pos (-1)))
      rw [exp_mul_exp_neg] at this
      rw [ofRat_div, ofRat_one, ofRat_ofNat]
      clear ih
      grind
    rw [Semiring.natCast_succ, AddCommGroup.neg_add, exp_add, Rat.pow_succ, ofRat_mul]
    exact mul_le_mul ih half (Std.le_of_lt (exp_pos _)) (Std.le_of_lt (exp_pos _))

/-- At least `stableErrorBound` at the shipped sharpness of 1024. -/
def shippedErrorBound (tokens growth largestLog : Nat) : Rat :=
  (20 * tokens * growth ^ 3 * (1 + largestLog) : Nat) * (1 / 2) ^ 1024

theorem stableErrorBound_le_shipped (tokens growth largestLog : Nat) :
    stableErrorBound tokens growth (largestLog : R) 1024 ≤
      ofRat (shippedErrorBound tokens growth largestLog) := by
  rw [shippedErrorBound, ofRat_mul, ofRat_natCast]
  refine Std.le_trans (Std.le_of_eq ?_) (mul_le_mul_left (exp_neg_le 1024)
    OrderedRing.natCast_nonneg)
  simp only [stableErrorBound, Semiring.natCast_mul, Semiring.natCast_pow, Semiring.natCast_add]
  simp only [Semiring.ofNat_eq_natCast (α := R) 20, Semiring.ofNat_eq_natCast (α := R) 1024,
    Semiring.natCast_one]

end AttnProof.BP
