import AttnProof.Foundation.Order

/-! # What follows from the three laws of `exp` and `log` -/
namespace AttnProof

variable {R : Type} [ExpLogField R] {a b : R}

theorem exp_zero : exp (0 : R) = 1 := by
  have square := exp_add (0 : R) 0
  have : exp (0 : R) ≠ 0 := by have := add_one_le_exp (0 : R); grind
  rw [show (0 : R) + 0 = 0 by grind] at square
  grind

theorem exp_mul_exp_neg (a : R) : exp a * exp (-a) = 1 := by
  rw [← exp_add, show a + -a = 0 by grind, exp_zero]

theorem exp_ne_zero (a : R) : exp a ≠ 0 := by
  have := exp_mul_exp_neg a
  grind

theorem exp_pos (a : R) : 0 < exp a := by
  have := mul_self_nonneg (exp (a / 2))
  rw [← exp_add, show a / 2 + a / 2 = a by grind] at this
  have := exp_ne_zero a
  grind

theorem exp_neg (a : R) : exp (-a) = 1 / exp a := by
  have := exp_mul_exp_neg a
  have := exp_ne_zero a
  grind

theorem exp_sub (a b : R) : exp (a - b) = exp a / exp b := by
  rw [show a - b = a + -b by grind, exp_add, exp_neg]
  grind

theorem exp_lt_exp : exp a < exp b ↔ a < b := by
  have grows {x y : R} (h : x < y) : exp x < exp y := by
    have step : 1 < exp (y - x) := by have := add_one_le_exp (y - x); grind
    have := mul_lt_mul_left step (exp_pos x)
    rw [← exp_add, show x + (y - x) = y by grind] at this
    grind
  have := @grows a b
  have := @grows b a
  grind

theorem exp_le_exp : exp a ≤ exp b ↔ a ≤ b := by
  rw [← Std.not_lt, ← Std.not_lt, exp_lt_exp]

theorem exp_injective (h : exp a = exp b) : a = b := by
  have := @exp_le_exp R _ a b
  have := @exp_le_exp R _ b a
  grind

theorem log_exp (a : R) : log (exp a) = a := exp_injective (exp_log (exp_pos a))

theorem log_one : log (1 : R) = 0 := by rw [← exp_zero, log_exp]

theorem log_mul (ha : 0 < a) (hb : 0 < b) : log (a * b) = log a + log b :=
  exp_injective (by rw [exp_add, exp_log ha, exp_log hb, exp_log (mul_pos ha hb)])

theorem log_div (ha : 0 < a) (hb : 0 < b) : log (a / b) = log a - log b :=
  exp_injective (by rw [exp_sub, exp_log ha, exp_log hb, exp_log (div_pos ha hb)])

theorem log_le_log (ha : 0 < a) (hb : 0 < b) : log a ≤ log b ↔ a ≤ b := by
  rw [← exp_le_exp, exp_log ha, exp_log hb]

theorem log_lt_log (ha : 0 < a) (hb : 0 < b) : log a < log b ↔ a < b := by
  rw [← exp_lt_exp, exp_log ha, exp_log hb]

theorem log_le_sub_one (ha : 0 < a) : log a ≤ a - 1 := by
  have := add_one_le_exp (log a)
  rw [exp_log ha] at this
  grind

end AttnProof
