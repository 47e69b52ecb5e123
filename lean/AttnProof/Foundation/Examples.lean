import AttnProof.Foundation.Enclosure
import AttnProof.Foundation.Real

/-!
# The foundation is not vacuous

The kernel computes digits of `exp`, `log`, `softplus` and `sigmoid` on `Real`, and they are the
familiar ones.
-/
namespace AttnProof.Foundation.Examples
open Interval

/-- `e = 2.71828182845904523536…` -/
theorem exp_one_digits : abs (exp 1 - ofRat 2.71828182845904523536 : Real) ≤ ofRat 1e-20 :=
  ((contains_ofNat 1).exp (Option.some_get (by decide +kernel)).symm).abs_sub_le (by decide +kernel)

theorem exp_one_between : (2718281828 / 10 ^ 9 : Real) < exp 1 ∧
    (exp 1 : Real) < 2718281829 / 10 ^ 9 := by
  have lower : (2718281828 / 10 ^ 9 : Rat) < Enclosure.expDown 1 := by decide +kernel
  have upper : Enclosure.expUp 1 < 2718281829 / 10 ^ 9 := by decide +kernel
  simpa only [ofRat_div, ofRat_pow, ofRat_ofNat] using And.intro
    (Std.lt_of_lt_of_le (ofRat_lt_ofRat.mpr lower) (Enclosure.expDown_le (R := Real) 1))
    (Std.lt_of_le_of_lt (Enclosure.le_expUp (R := Real) (by decide)) (ofRat_lt_ofRat.mpr upper))

/-- `log 2 = 0.69314718055994530942…` -/
theorem log_two_digits : abs (log 2 - ofRat 0.69314718055994530942 : Real) ≤ ofRat 1e-20 :=
  ((contains_ofNat 2).log (Option.some_get (by decide +kernel)).symm).abs_sub_le (by decide +kernel)

theorem softplus_one_digits :
    abs (softplus 1 - ofRat 1.31326168751822283405 : Real) ≤ ofRat 1e-20 :=
  (contains_ofNat 1).softplus.abs_sub_le (by decide +kernel)

theorem sigmoid_neg_one_digits :
    abs (sigmoid (-1) - ofRat 0.26894142136999512075 : Real) ≤ ofRat 1e-20 :=
  (contains_ofNat 1).neg.sigmoid.abs_sub_le (by decide +kernel)

/-- Huge arguments cost no more than small ones. -/
theorem softplus_huge : abs (softplus (ofRat 1e10) - ofRat 1e10 : Real) ≤ ofRat 1e-20 :=
  (contains_point 1e10).softplus.abs_sub_le (by decide +kernel)

theorem exp_very_negative : abs (exp (ofRat (-1e10)) - ofRat 0 : Real) ≤ ofRat 1e-340 :=
  ((contains_point (-1e10)).exp (Option.some_get (by decide +kernel)).symm).abs_sub_le
    (by decide +kernel)

/-- `(1 + 2 + 3) * (2 - 5) / -7 = 18 / 7` -/
theorem arithmetic_encloses :
    abs ((∑ q ∈ [1, 2, 3], relu (ofRat q)) * (2 - 5) / -7 - ofRat (18 / 7) : Real) ≤ ofRat 0 :=
  (((contains_sum fun q _ => (contains_point q).relu).mul
    ((contains_ofNat 2).sub (contains_ofNat 5))).div (contains_ofNat 7).neg
      (Option.some_get (by decide +kernel)).symm).abs_sub_le (by decide +kernel)

/-- A wrong last digit is refused. -/
theorem wrong_digit_refused : (point 1).softplus.within 1e-20 1.31326168751822283407 = false := by
  decide +kernel

/-- Outside their domains the operations give no answer. -/
theorem guards_refuse :
    (point 1).div ⟨-1, 1⟩ = none ∧ Interval.log ⟨0, 1⟩ = none ∧ (point 1e10).exp = none := by
  decide +kernel

/-- The negative reals have a least upper bound, though it is not one of them. -/
theorem negatives_have_least_upper_bound :
    ∃ s : Real, (∀ x, x < 0 → x ≤ s) ∧ ∀ b, (∀ x : Real, x < 0 → x ≤ b) → s ≤ b :=
  Real.exists_least_upper_bound (· < 0) ⟨-1, by grind⟩ ⟨0, fun _ => Std.le_of_lt⟩

end AttnProof.Foundation.Examples
