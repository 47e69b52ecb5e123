import AttnProof.Foundation.Field

/-! # Products, quotients and absolute values under the order: what `grind` cannot find alone -/
namespace AttnProof
open Lean.Grind

variable {R : Type} [OrderedField R] {a b c d : R}

theorem mul_pos (ha : 0 < a) (hb : 0 < b) : 0 < a * b := OrderedRing.mul_pos ha hb

theorem mul_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b := OrderedRing.mul_nonneg ha hb

theorem mul_self_nonneg (a : R) : 0 ≤ a * a := by
  have := OrderedRing.sq_nonneg (a := a)
  grind

theorem mul_le_mul_left (h : a ≤ b) (hc : 0 ≤ c) : c * a ≤ c * b :=
  OrderedRing.mul_le_mul_of_nonneg_left h hc

theorem mul_le_mul_right (h : a ≤ b) (hc : 0 ≤ c) : a * c ≤ b * c :=
  OrderedRing.mul_le_mul_of_nonneg_right h hc

theorem mul_lt_mul_left (h : a < b) (hc : 0 < c) : c * a < c * b :=
  OrderedRing.mul_lt_mul_of_pos_left h hc

theorem mul_le_mul (hab : a ≤ b) (hcd : c ≤ d) (ha : 0 ≤ a) (hc : 0 ≤ c) : a * c ≤ b * d :=
  Std.le_trans (mul_le_mul_right hab hc) (mul_le_mul_left hcd (Std.le_trans ha hab))

theorem inv_pos (h : 0 < a) : 0 < a⁻¹ := Field.IsOrdered.inv_pos_iff.mpr h

theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b := by
  rw [Field.div_eq_mul_inv]; exact mul_pos ha (inv_pos hb)

theorem div_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a / b := by
  rw [Field.div_eq_mul_inv]; exact mul_nonneg ha (Field.IsOrdered.inv_nonneg_iff.mpr hb)

theorem le_div_iff (h : 0 < c) : a ≤ b / c ↔ a * c ≤ b := by
  rw [Field.div_eq_mul_inv]; exact Field.IsOrdered.le_mul_inv_iff_mul_le a b h

theorem lt_div_iff (h : 0 < c) : a < b / c ↔ a * c < b := by
  rw [Field.div_eq_mul_inv]; exact Field.IsOrdered.lt_mul_inv_iff_mul_lt a b h

theorem div_lt_iff (h : 0 < b) : a / b < c ↔ a < c * b := by
  rw [Field.div_eq_mul_inv]; exact Field.IsOrdered.mul_inv_lt_iff_lt_mul a c h

theorem div_le_iff (h : 0 < b) : a / b ≤ c ↔ a ≤ c * b := by
  rw [← Std.not_lt, ← Std.not_lt, lt_div_iff h]

theorem abs_le : abs a ≤ b ↔ -b ≤ a ∧ a ≤ b := by grind [abs]

theorem abs_nonneg (a : R) : 0 ≤ abs a := by grind [abs]

theorem abs_add_le (a b : R) : abs (a + b) ≤ abs a + abs b := by grind [abs]

theorem abs_mul (a b : R) : abs (a * b) = abs a * abs b := by
  have nonneg := mul_nonneg (abs_nonneg a) (abs_nonneg b)
  have : abs a * abs b = a * b ∨ abs a * abs b = -(a * b) := by grind [abs]
  generalize abs a * abs b = p, a * b = q at *
  grind [abs]

end AttnProof
