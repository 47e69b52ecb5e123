import AttnProof.Forward.Spec.Functions
import AttnProof.Foundation.Rational

/-! # Whole numbers among the reals, and bounds on absolute values -/
namespace AttnProof.Forward
open Lean.Grind

/-- For `simp only`, which then moves each cast inwards. -/
theorem casts :
    (∀ a b : Nat, ((a + b : Nat) : Real) = (a : Real) + b) ∧
    (∀ a b : Nat, ((a * b : Nat) : Real) = (a : Real) * b) ∧
    (∀ n : Nat, ((no_index (OfNat.ofNat n : Nat) : Nat) : Real) = OfNat.ofNat n) ∧
    (∀ a b : Int, ((a + b : Int) : Real) = (a : Real) + b) ∧
    (∀ a b : Int, ((a - b : Int) : Real) = (a : Real) - b) ∧
    (∀ a b : Int, ((a * b : Int) : Real) = (a : Real) * b) ∧
    (∀ a : Int, ((-a : Int) : Real) = -(a : Real)) ∧
    (∀ a : Nat, ((a : Int) : Real) = (a : Real)) ∧
    (∀ n : Nat, ((no_index (OfNat.ofNat n : Int) : Int) : Real) = OfNat.ofNat n) :=
  ⟨Semiring.natCast_add, Semiring.natCast_mul, Semiring.natCast_eq_ofNat, Ring.intCast_add,
    Ring.intCast_sub, Ring.intCast_mul, Ring.intCast_neg, Ring.intCast_natCast, Ring.intCast_ofNat⟩

theorem intCast_le {a b : Int} : (a : Real) ≤ (b : Real) ↔ a ≤ b := by
  rw [← ofRat_intCast (R := Real) a, ← ofRat_intCast (R := Real) b, ofRat_le_ofRat, Rat.intCast_le_intCast]

theorem intCast_lt {a b : Int} : (a : Real) < (b : Real) ↔ a < b := by
  rw [← Std.not_le, intCast_le, Int.not_le]

theorem natCast_le {a b : Nat} : (a : Real) ≤ (b : Real) ↔ a ≤ b := by
  rw [← Ring.intCast_natCast (α := Real) a, ← Ring.intCast_natCast (α := Real) b, intCast_le, Int.ofNat_le]

theorem natCast_lt {a b : Nat} : (a : Real) < (b : Real) ↔ a < b := by
  rw [← Std.not_le, natCast_le, Nat.not_le]

theorem natCast_nonneg (n : Nat) : (0 : Real) ≤ n := by
  simpa only [casts] using natCast_le.mpr (Nat.zero_le n)

theorem natCast_pos {n : Nat} (pos : 0 < n) : (0 : Real) < n := by
  simpa only [casts] using natCast_lt.mpr pos

theorem natAbs_cast (m : Int) : (m.natAbs : Real) = abs (m : Real) := by
  have nonneg := natCast_nonneg m.natAbs
  rcases Int.natAbs_eq m with same | same <;> replace same := congrArg (Int.cast (R := Real)) same <;>
    simp only [casts] at same <;> generalize (m.natAbs : Real) = a, (m : Real) = b at * <;> grind [abs]

theorem mul_div_cancel {a b : Real} (nonzero : b ≠ 0) : a * b / b = a := by grind only

theorem div_mul_cancel {a b : Real} (nonzero : b ≠ 0) : a / b * b = a := by grind only

theorem sub_mul (a b c : Real) : (a - b) * c = a * c - b * c := by grind only

theorem abs_of_nonneg {a : Real} (nonneg : 0 ≤ a) : abs a = a := if_pos nonneg

theorem abs_mul_le {a b c d : Real} (ha : abs a ≤ c) (hb : abs b ≤ d) : abs (a * b) ≤ c * d :=
  abs_mul a b ▸ mul_le_mul ha hb (abs_nonneg a) (abs_nonneg b)

/-- To bound `z`, bound its product with something that is not small. -/
theorem abs_le_of_mul {z y d bound : Real} (pos : 0 < d) (large : d ≤ abs y)
    (product : abs (z * y) ≤ bound * d) : abs z ≤ bound := by
  have := mul_le_mul_left large (abs_nonneg z)
  rw [abs_mul] at product
  refine Std.not_lt.mp fun lt => ?_
  have := mul_lt_mul_left lt pos
  grind

theorem le_div_succ_mul (n : Nat) {d : Nat} (pos : 0 < d) :
    (n : Real) ≤ ((n / d + 1 : Nat) : Real) * d := by
  rw [← Semiring.natCast_mul, natCast_le, Nat.mul_comm]
  exact Nat.le_of_lt (Nat.lt_mul_div_succ n pos)

theorem sum_range_succ (f : Nat → Real) (n : Nat) :
    ∑ k ∈ List.range (n + 1), f k = (∑ k ∈ List.range n, f k) + f n := by
  rw [List.range_succ, sum_append, sum_cons, sum_nil, Semiring.add_zero]

theorem exists_div_two_pow_lt (x : Real) {ε : Real} (pos : 0 < ε) : ∃ n : Nat, x / 2 ^ n < ε :=
  Real.Complete.exists_div_two_pow_lt Real.exists_least_upper_bound x pos

end AttnProof.Forward
