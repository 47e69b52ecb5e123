import AttnProof.Attention.Head

/-! # Hard and softmax attention, when one token outscores all others -/
namespace AttnProof

variable {R : Type} {n d k : Nat}

section Hard
variable [OrderedField R] {scores : Fin n → R} {target : Fin n}

theorem hardAttention_of_strict_max (wins : ∀ j, j ≠ target → scores j < scores target)
    (j : Fin n) : hardAttention scores j = if j = target then 1 else 0 := by
  have winner (i : Fin n) : (∀ other, scores other ≤ scores i) ↔ i = target :=
    ⟨fun best => by have := best target; grind, by grind⟩
  simp only [hardAttention, winner]
  rw [sum_fin_eq_single target] <;> grind

theorem sum_hardAttention_mul (wins : ∀ j, j ≠ target → scores j < scores target)
    (f : Fin n → R) : ∑ j < n, hardAttention scores j * f j = f target := by
  simp only [hardAttention_of_strict_max wins]
  rw [sum_fin_eq_single target] <;> grind

theorem Head.attend_hard_of_strict_max {head : Head R d k} {x : Tokens R n d} {i : Fin n}
    (wins : ∀ j, j ≠ target → head.score x i j < head.score x i target) :
    head.attend hardAttention x i = mulVec head.output (mulVec head.value (x target)) := by
  simp only [Head.attend, sum_hardAttention_mul wins]

/-- A sum is at most one of its terms, plus a bound for each of the others. -/
theorem sum_fin_le_term_add {f : Fin n → R} {bound : R} (target : Fin n)
    (others : ∀ j, j ≠ target → f j ≤ bound) :
    ∑ j < n, f j ≤ f target + ((n : R) - 1) * bound := by
  have : ∑ j < n, f j ≤ ∑ j < n, (bound + if j = target then f target - bound else 0) :=
    sum_le_sum (by grind)
  rw [sum_add, sum_const, List.length_finRange,
    sum_fin_eq_single (f := fun j => if j = target then f target - bound else 0) target
      (by grind)] at this
  grind

end Hard

section Soft
variable [ExpLogField R] {scores : Fin n → R} {target : Fin n} {sharpness gap : R}

theorem softAttention_pos (sharpness : R) (scores : Fin n → R) (j : Fin n) :
    0 < softAttention sharpness scores j := softmax_pos _ j

theorem sum_softAttention (sharpness : R) (scores : Fin n → R) (nonempty : 0 < n) :
    ∑ j < n, softAttention sharpness scores j = 1 := sum_softmax _ nonempty

theorem softmax_le_exp_sub (scores : Fin n → R) (j target : Fin n) :
    softmax scores j ≤ exp (scores j - scores target) := by
  have := mul_le_mul_left (exp_le_sum_exp scores target)
    (Std.le_of_lt (exp_pos (scores j - scores target)))
  rwa [← exp_add, show scores j - scores target + scores target = scores j by grind,
    ← div_le_iff (sum_exp_pos scores j)] at this

/-- A token that trails another by `gap` has a weight of at most exp (-λ gap). -/
theorem softAttention_le_of_gap (nonneg : 0 ≤ sharpness) {j : Fin n}
    (trails : scores j + gap ≤ scores target) :
    softAttention sharpness scores j ≤ exp (-(sharpness * gap)) := by
  refine Std.le_trans (softmax_le_exp_sub _ j target) (exp_le_exp.mpr ?_)
  have := mul_le_mul_left trails nonneg
  grind

/-- If all others trail `target` by `gap`, they together weigh at most (n - 1) exp (-λ gap). -/
theorem one_sub_softAttention_le (nonneg : 0 ≤ sharpness)
    (trails : ∀ j, j ≠ target → scores j + gap ≤ scores target) :
    1 - softAttention sharpness scores target ≤ ((n : R) - 1) * exp (-(sharpness * gap)) := by
  have := sum_fin_le_term_add target fun j other => softAttention_le_of_gap nonneg (trails j other)
  rw [sum_softAttention sharpness scores target.pos] at this
  grind

end Soft
end AttnProof
