import AttnProof.Foundation.Enclosure

/-!
# A quick test that a number is near a logarithm

`1 + y ≤ exp y`, raised to the power `64 ^ 11` in fixed point. The kernel takes a power in one step,
so this is far cheaper for it than `Interval.log`. The test may fail for a tolerance below `1e-11`.
-/
namespace AttnProof.Check.Internal
open Enclosure Lean.Grind

/-- Raises `m / 2 ^ bits` to the 64th power again and again, rounding down. -/
def powerDown (bits m : Nat) : Nat → Nat
  | 0 => m
  | n + 1 => ((powerDown bits m n).pow 64).shiftRight (bits.mul 63)

/-- Only if `q ≤ exp x`. A small `q` needs more `bits`. -/
def belowExp (bits : Nat) (q x : Rat) : Bool :=
  let start := x / (64 ^ 11 : Nat) + 1
  x ≤ 100000 && 0 ≤ start && q ≤ ofFixed bits (powerDown bits (toFixedDown bits start) 11)

def nearLog (q stated tolerance : Rat) : Bool :=
  let bits := 128 + 2 * (stated.num.natAbs / stated.den)
  bits ≤ 200000 && 0 < q && belowExp bits q (tolerance + stated) &&
    belowExp bits q⁻¹ (tolerance - stated)

variable {R : Type} [ExpLogField R]

private theorem ofFixed_power (bits m : Nat) :
    ofFixed bits ((m.pow 64).shiftRight (bits.mul 63)) ≤ ofFixed bits m ^ 64 := by
  have pos (n : Nat) : (0 : Rat) < (2 ^ n : Nat) := Rat.natCast_pos.mpr (Nat.two_pow_pos n)
  have rounded := Rat.natCast_le_natCast.mpr (Nat.div_mul_le_self (m ^ 64) (2 ^ (bits * 63)))
  have scaled (n : Nat) : ofFixed bits m ^ n * (2 ^ (bits * n) : Nat) = (m ^ n : Nat) := by
    induction n with
    | zero => simp
    | succ n ih =>
      have one : ofFixed bits m * (2 ^ bits : Nat) = m :=
        Rat.div_mul_cancel (Std.ne_of_lt (pos bits)).symm
      rw [Rat.pow_succ, Nat.mul_succ, Nat.pow_add, Nat.pow_succ, Rat.natCast_mul, Rat.natCast_mul,
        ← ih, ← one]
      simp only [Rat.mul_assoc, Rat.mul_comm (ofFixed bits m) (2 ^ _ : Nat),
        ← Rat.mul_assoc (ofFixed bits m)]
  rw [← scaled, Nat.mul_succ bits 63, Nat.add_comm, Nat.pow_add, Rat.natCast_mul, Rat.natCast_mul,
    ← Rat.mul_assoc, ← Nat.shiftRight_eq_div_pow] at rounded
  rw [ofFixed.eq_1 _ (Nat.shiftRight ..), div_le_iff (pos bits)]
  exact Rat.le_of_mul_le_mul_right rounded (pos _)

private theorem pow_le_exp {q y : Rat} (nonneg : 0 ≤ q) (le : ofRat q ≤ exp (ofRat y : R))
    (n : Nat) : ofRat (q ^ n) ≤ exp (ofRat (y * n) : R) := by
  induction n with
  | zero => simp [ofRat_one, ofRat_zero, exp_zero]
  | succ n ih =>
    rw [Rat.pow_succ, Rat.natCast_add, Rat.mul_add, ofRat_add, exp_add, ofRat_mul,
      show y * (1 : Nat) = y from Rat.mul_one y]
    exact mul_le_mul ih le (ofRat_nonneg.mpr (Rat.pow_nonneg nonneg)) (ofRat_nonneg.mpr nonneg)

private theorem powerDown_le {bits m : Nat} {y : Rat}
    (start : ofRat (ofFixed bits m) ≤ exp (ofRat y : R)) (n : Nat) :
    ofRat (ofFixed bits (powerDown bits m n)) ≤ exp (ofRat (y * (64 ^ n : Nat)) : R) := by
  induction n with
  | zero => rwa [show y * (64 ^ 0 : Nat) = y from Rat.mul_one y]
  | succ n ih =>
    rw [Nat.pow_succ, Rat.natCast_mul, ← Rat.mul_assoc]
    exact Std.le_trans (ofRat_le_ofRat.mpr (ofFixed_power bits _))
      (pow_le_exp (div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg) ih 64)

private theorem belowExp_sound {bits : Nat} {q x : Rat} (positive : 0 < q)
    (below : belowExp bits q x) : log (ofRat q : R) ≤ ofRat x := by
  simp only [belowExp, Bool.and_eq_true, decide_eq_true_eq] at below
  have bound := powerDown_le (R := R) (y := x / (64 ^ 11 : Nat))
    (Std.le_trans (ofRat_le_ofRat.mpr (toFixedDown_le bits below.1.2))
      (by rw [ofRat_add, ofRat_one]; exact add_one_le_exp _)) 11
  rw [Rat.div_mul_cancel (by decide +kernel)] at bound
  rw [← exp_le_exp, exp_log (ofRat_pos.mpr positive)]
  exact Std.le_trans (ofRat_le_ofRat.mpr below.2) bound

theorem nearLog_sound {q stated tolerance : Rat} (near : nearLog q stated tolerance) :
    0 < q ∧ abs (log (ofRat q : R) - ofRat stated) ≤ ofRat tolerance := by
  simp only [nearLog, Bool.and_eq_true, decide_eq_true_eq] at near
  obtain ⟨⟨⟨_, positive⟩, above⟩, below⟩ := near
  have upper := belowExp_sound (R := R) positive above
  have lower := belowExp_sound (R := R) (Rat.inv_pos.mpr positive) below
  rw [ofRat_inv, ← Semiring.one_mul (ofRat q : R)⁻¹, ← Field.div_eq_mul_inv,
    log_div (by grind) (ofRat_pos.mpr positive), log_one, ofRat_sub] at lower
  rw [ofRat_add] at upper
  clear above below
  exact ⟨positive, by grind [abs_le]⟩

end AttnProof.Check.Internal
