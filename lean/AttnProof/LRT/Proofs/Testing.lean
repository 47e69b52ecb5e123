import AttnProof.LRT.Spec.Testing

/-! # Power and cross-entropy, one outcome at a time -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {a b : R}

/-- At one outcome, no test gains more power net of `k` times its size than the ratio test. -/
theorem net_power_le {p₀ p₁ best other k : R} (rejects : k * p₀ < p₁ → best = 1)
    (accepts : p₁ < k * p₀ → best = 0) (test : 0 ≤ other ∧ other ≤ 1) :
    other * p₁ - k * (other * p₀) ≤ best * p₁ - k * (best * p₀) := by
  have : 0 ≤ (best - other) * (p₁ - k * p₀) := by
    rcases Std.lt_trichotomy (k * p₀) p₁ with above | tie | below
    · exact mul_nonneg (by grind) (by grind)
    · rw [tie]; grind
    · rw [show (best - other) * (p₁ - k * p₀) = (other - best) * (k * p₀ - p₁) by grind]
      exact mul_nonneg (by grind) (by grind)
  clear rejects accepts test
  grind

theorem sum_lt_sum {α : Type} {xs : List α} {f g : α → R} {witness : α}
    (le : ∀ x ∈ xs, f x ≤ g x) (mem : witness ∈ xs) (lt : f witness < g witness) :
    sumOver xs f < sumOver xs g := by
  have := le_sum (f := fun x => g x - f x) (by grind) mem
  rw [sum_sub] at this
  grind

/-- `a + 1 ≤ exp a` is strict away from 0: square the law at `a / 2`. -/
theorem add_one_lt_exp (nonzero : a ≠ 0) : a + 1 < exp a := by
  by_cases negative : a + 1 ≤ 0
  · exact Std.lt_of_le_of_lt negative (exp_pos a)
  have square := mul_le_mul (add_one_le_exp (a / 2)) (add_one_le_exp (a / 2)) (by grind) (by grind)
  rw [← exp_add, show a / 2 + a / 2 = a by grind] at square
  have := mul_self_nonneg a
  have : a * a ≠ 0 := fun zero => by have := Lean.Grind.Field.of_mul_eq_zero zero; grind
  grind

/-- The logarithm lies strictly below its tangent at `b`. -/
theorem mul_log_sub_log_lt (ha : 0 < a) (hb : 0 < b) (differ : a ≠ b) :
    b * (log a - log b) < a - b := by
  have nonzero : log a - log b ≠ 0 := fun zero =>
    differ (by rw [← exp_log ha, show log a = log b by grind, exp_log hb])
  have := mul_lt_mul_left (add_one_lt_exp nonzero) hb
  have cancel : b * (a / b) = a := by have := Std.ne_of_lt hb; clear ha hb; grind
  rw [exp_sub, exp_log ha, exp_log hb, cancel] at this
  clear cancel nonzero differ
  grind

/-- Gibbs' inequality for two classes of weights `a` and `b`. -/
theorem log_score_lt {p : R} (ha : 0 < a) (hb : 0 < b) (inside : 0 < p ∧ p < 1)
    (differs : p ≠ a / (b + a)) :
    a * log p + b * log (1 - p) < a * log (a / (b + a)) + b * log (1 - a / (b + a)) := by
  have total : 0 < b + a := by grind
  have pos := div_pos ha total
  have below : a / (b + a) < 1 := (div_lt_iff total).mpr (by grind)
  have share : (b + a) * (a / (b + a)) = a := by
    have := Std.ne_of_lt total
    clear ha hb inside differs total pos below
    grind
  generalize a / (b + a) = q at *
  have first := mul_log_sub_log_lt inside.1 pos differs
  have second := mul_log_sub_log_lt (a := 1 - p) (b := 1 - q) (by grind) (by grind) (by grind)
  have := mul_lt_mul_left (c := b + a)
    (show q * (log p - log q) + (1 - q) * (log (1 - p) - log (1 - q)) < 0 by grind) total
  rw [show (b + a) * (q * (log p - log q) + (1 - q) * (log (1 - p) - log (1 - q))) =
    a * (log p - log q) + b * (log (1 - p) - log (1 - q)) by grind] at this
  clear first second share
  grind

theorem logit_share (ha : 0 < a) (hb : 0 < b) : logit (a / (b + a)) = log a - log b := by
  have : b ≠ 0 := by grind
  have : b + a ≠ 0 := by grind
  rw [logit, ← log_div ha hb]
  congr 1
  clear ha hb
  grind

end AttnProof.LRT
