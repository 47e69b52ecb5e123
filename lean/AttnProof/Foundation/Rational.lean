import AttnProof.Foundation.Sum

/-!
# `ofRat` embeds the rationals in every ordered field

So a computation at `Rat`, which the kernel can run, settles the same question over the reals.
-/
namespace AttnProof
open Lean.Grind

variable {R : Type} [OrderedField R] {p q : Rat}

private theorem den_pos (q : Rat) : 0 < (q.den : R) :=
  OrderedRing.pos_natCast_of_pos _ q.den_pos

private theorem quotient_eq {a b c d : R} (hb : b ≠ 0) (hd : d ≠ 0) (cross : a * d = c * b) :
    a / b = c / d := by grind

theorem ofRat_mkRat (n : Int) (d : Nat) : (ofRat (mkRat n d) : R) = (n : R) / (d : R) := by
  by_cases zero : d = 0
  · simp [zero, ofRat, Semiring.natCast_zero, Ring.intCast_zero, Field.div_eq_mul_inv,
      Semiring.zero_mul, Field.inv_zero, Semiring.mul_zero]
  · have cross := (Rat.mkRat_eq_iff (mkRat n d).den_nz zero).mp (Rat.mkRat_self _)
    refine quotient_eq (Std.ne_of_lt (den_pos _)).symm (Field.natCast_ne_zero zero) ?_
    simpa only [Ring.intCast_mul, Ring.intCast_natCast] using congrArg (Int.cast (R := R)) cross

theorem ofRat_intCast (n : Int) : (ofRat (n : Rat) : R) = (n : R) := by
  simp only [ofRat, Rat.num_intCast, Rat.den_intCast, Semiring.natCast_one]
  grind

theorem ofRat_natCast (n : Nat) : (ofRat (n : Rat) : R) = (n : R) := by
  rw [← Rat.intCast_natCast, ofRat_intCast, Ring.intCast_natCast]

theorem ofRat_ofNat (n : Nat) : (ofRat (no_index (OfNat.ofNat n)) : R) = OfNat.ofNat n :=
  (ofRat_natCast n).trans (Semiring.natCast_eq_ofNat n)

theorem ofRat_zero : (ofRat 0 : R) = 0 := ofRat_ofNat 0

theorem ofRat_one : (ofRat 1 : R) = 1 := ofRat_ofNat 1

theorem ofRat_add (p q : Rat) : (ofRat (p + q) : R) = ofRat p + ofRat q := by
  have := Std.ne_of_lt (den_pos (R := R) p)
  have := Std.ne_of_lt (den_pos (R := R) q)
  rw [Rat.add_def', ofRat_mkRat]
  simp only [ofRat, Ring.intCast_add, Ring.intCast_mul, Ring.intCast_natCast, Semiring.natCast_mul]
  generalize (p.num : R) = a, (p.den : R) = b, (q.num : R) = c, (q.den : R) = d at *
  grind

theorem ofRat_mul (p q : Rat) : (ofRat (p * q) : R) = ofRat p * ofRat q := by
  rw [Rat.mul_def', ofRat_mkRat]
  simp only [ofRat, Ring.intCast_mul, Semiring.natCast_mul, Field.div_eq_mul_inv, Field.inv_mul]
  grind

theorem ofRat_neg (q : Rat) : (ofRat (-q) : R) = -ofRat q := by
  have := ofRat_add (R := R) q (-q)
  rw [Rat.add_neg_cancel, ofRat_zero] at this
  grind

theorem ofRat_sub (p q : Rat) : (ofRat (p - q) : R) = ofRat p - ofRat q := by
  rw [Rat.sub_eq_add_neg, ofRat_add, ofRat_neg, Ring.sub_eq_add_neg]

theorem ofRat_inv (q : Rat) : (ofRat q⁻¹ : R) = (ofRat q)⁻¹ := by
  by_cases zero : q = 0
  · rw [zero, Rat.inv_zero, ofRat_zero, Field.inv_zero]
  · exact Field.eq_inv_of_mul_eq_one (by rw [← ofRat_mul, Rat.inv_mul_cancel q zero, ofRat_one])

theorem ofRat_div (p q : Rat) : (ofRat (p / q) : R) = ofRat p / ofRat q := by
  rw [Rat.div_def, ofRat_mul, ofRat_inv, Field.div_eq_mul_inv]

theorem ofRat_pow (q : Rat) (n : Nat) : (ofRat (q ^ n) : R) = ofRat q ^ n := by
  induction n with
  | zero => rw [Rat.pow_zero, Semiring.pow_zero, ofRat_one]
  | succ n ih => rw [Rat.pow_succ, Semiring.pow_succ, ofRat_mul, ih]

theorem ofRat_nonneg : (0 : R) ≤ ofRat q ↔ 0 ≤ q := by
  rw [ofRat, le_div_iff (den_pos q), Semiring.zero_mul, ← Rat.num_nonneg]
  exact ⟨fun h => OrderedRing.le_of_intCast_le_intCast (R := R) _ _ (by rwa [Ring.intCast_zero]),
    OrderedRing.nonneg_intCast_of_nonneg _⟩

theorem ofRat_le_ofRat : (ofRat p : R) ≤ ofRat q ↔ p ≤ q := by
  rw [Rat.le_iff_sub_nonneg, ← ofRat_nonneg (R := R), ofRat_sub]
  grind

theorem ofRat_lt_ofRat : (ofRat p : R) < ofRat q ↔ p < q := by
  rw [← Std.not_le, ← Rat.not_le, ofRat_le_ofRat]

theorem ofRat_pos : (0 : R) < ofRat q ↔ 0 < q := by rw [← ofRat_zero, ofRat_lt_ofRat]

theorem ofRat_abs (q : Rat) : (ofRat (abs q) : R) = abs (ofRat q) := by
  simp only [abs, ofRat_nonneg, apply_ite ofRat, ofRat_neg]

theorem ofRat_sum {α : Type} (xs : List α) (f : α → Rat) :
    (ofRat (sumOver xs f) : R) = ∑ x ∈ xs, ofRat (f x) := by
  induction xs <;> simp [ofRat_zero, ofRat_add, *]

theorem ofRat_prod {α : Type} (xs : List α) (f : α → Rat) :
    (ofRat (prodOver xs f) : R) = ∏ x ∈ xs, ofRat (f x) := by
  induction xs <;> simp [ofRat_one, ofRat_mul, *]

end AttnProof
