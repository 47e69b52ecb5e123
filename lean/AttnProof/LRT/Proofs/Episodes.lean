import AttnProof.LRT.Spec.Episodes

/-! # The better of two answers, and two tasks that no context tells apart for certain -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {tasks n : Nat}

/-- Of two classes with weights `a` and `b`, it is best to name the heavier. -/
theorem le_bySign {a b answer : R} (ha : 0 < a) (hb : 0 < b) (inside : 0 ≤ answer ∧ answer ≤ 1) :
    answer * a + (1 - answer) * b ≤
      bySign (log (a / b)) * a + (1 - bySign (log (a / b))) * b := by
  have order := log_lt_log hb ha
  rw [bySign, log_div ha hb]
  split
  · have := mul_le_mul_left (a := b) (b := a) (c := 1 - answer) (by grind) (by grind)
    grind
  · have := mul_le_mul_left (a := a) (b := b) (c := answer) (by grind) inside.1
    grind

theorem log_ratio_scale {a b c : R} (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) :
    log (c * a / (c * b)) = log (a / b) := by
  rw [log_div (mul_pos hc ha) (mul_pos hc hb), log_mul hc ha, log_mul hc hb, log_div ha hb]
  grind

namespace TaskFamily
variable {family : TaskFamily R tasks n}

theorem chance_cons (task : Fin tasks) (x : Fin n) (label : Bool) (context : Sample n) :
    family.chance task ((x, label) :: context) =
      family.chance task context / 2 * family.likelihood task label x := by
  simp only [chance, prod_cons]
  grind

theorem Proper.chance_pos (proper : family.Proper) (task : Fin tasks) (points : Sample n) :
    0 < family.chance task points :=
  mul_pos (proper.prior_pos task)
    (prod_pos fun _ _ => div_pos (proper.likelihood_pos _ _ _) (by grind))

theorem Proper.sum_pos (proper : family.Proper) {f : Fin tasks → R} (pos : ∀ task, 0 < f task) :
    0 < ∑ task < tasks, f task := by
  cases tasks with
  | zero => exact absurd proper.prior_total (by simp; grind)
  | succ _ =>
    exact Std.lt_of_lt_of_le (pos 0)
      (le_sum (fun _ _ => Std.le_of_lt (pos _)) (List.mem_finRange 0))

theorem Proper.marginal_pos (proper : family.Proper) (points : Sample n) :
    0 < family.marginal points :=
  proper.sum_pos (proper.chance_pos · points)

theorem Proper.marginal_cons (proper : family.Proper) (x : Fin n) (label : Bool)
    (context : Sample n) : family.marginal ((x, label) :: context) =
      family.marginal context / 2 * family.predictive context label x := by
  have := Std.ne_of_lt (proper.marginal_pos context)
  rw [predictive, mul_sum, marginal]
  exact sum_congr fun _ _ => by rw [chance_cons]; grind

end TaskFamily

/-- Two equally likely tasks on two points. In task 0 a point equals its label with chance 3/4, and
in task 1 with chance 1/4. -/
def mirrorTasks : TaskFamily R 2 2 where
  prior _ := 1 / 2
  likelihood task label x := if (x != task) = label then 3 / 4 else 1 / 4

theorem mirrorTasks_proper : (mirrorTasks (R := R)).Proper where
  prior_pos _ := by simp only [mirrorTasks]; grind
  prior_total := by simp [mirrorTasks, List.finRange_succ]; grind
  likelihood_pos _ _ _ := by dsimp only [mirrorTasks]; split <;> (rename_i side; clear side; grind)
  likelihood_total := by simp [mirrorTasks, List.finRange_succ, Fin.forall_fin_succ]; grind

theorem mirrorTasks_oracle :
    mirrorTasks.oracleLogit 0 1 = log (3 : R) ∧ mirrorTasks.oracleLogit 1 1 = log (1 / 3 : R) := by
  constructor <;> exact congrArg log (by simp [mirrorTasks]; grind)

theorem bySign_log {a : R} (pos : 0 < a) : bySign (log a) = if 1 < a then 1 else 0 := by
  simp only [bySign, ← log_lt_log (show (0 : R) < 1 by grind) pos, log_one]

end AttnProof.LRT
