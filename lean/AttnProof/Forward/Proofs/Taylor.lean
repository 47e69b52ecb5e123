import AttnProof.Forward.Proofs.Series

/-!
# Taylor's polynomials of `exp`, from its two laws

We have no derivatives. In their place: a function cannot fall over a long step, if over each short
step it falls by at most a multiple of that step's square.
-/
namespace AttnProof.Forward
open Lean.Grind

theorem le_of_small_steps {f : Real → Real} {X : Real} (nonneg : 0 ≤ X)
    (step : ∀ x h, 0 ≤ x → 0 ≤ h → x + h ≤ X → f x - 2 * (h * h) ≤ f (x + h)) : f 0 ≤ f X := by
  have finer (k : Nat) :
      ∀ x h, 0 ≤ x → 0 ≤ h → x + h ≤ X → f x - 2 * (h * h) / 2 ^ k ≤ f (x + h) := by
    induction k with
    | zero => intro x h a b c; have := step x h a b c; rw [Semiring.pow_zero]; grind only
    | succ k ih =>
      intro x h a b c
      have first := ih x (h / 2) a (by grind only) (by grind only)
      have second := ih (x + h / 2) (h / 2) (by grind only) (by grind only) (by grind only)
      rw [show x + h / 2 + h / 2 = x + h by grind only] at second
      have : 2 * (h * h) / 2 ^ (k + 1) = 2 * (2 * (h / 2 * (h / 2)) / 2 ^ k) := by
        have := Std.ne_of_lt (Real.two_pow_pos (R := Real) k)
        rw [Semiring.pow_succ]
        generalize (2 : Real) ^ k = p at this
        clear ih step first second a b c nonneg
        grind only
      rw [this]
      generalize 2 * (h / 2 * (h / 2)) / 2 ^ k = e at first second
      clear ih step this
      grind only
  refine Std.not_lt.mp fun falls => ?_
  obtain ⟨k, small⟩ := exists_div_two_pow_lt (2 * (X * X)) (ε := f 0 - f X) (by grind only)
  have := finer k 0 X (Std.le_refl 0) nonneg (by grind only)
  rw [show 0 + X = X by grind only] at this
  generalize 2 * (X * X) / 2 ^ k = e at this small
  clear finer step
  grind only

/-- `xⁿ / n!` -/
noncomputable def expTerm (x : Real) : Nat → Real
  | 0 => 1
  | n + 1 => expTerm x n * x / ((n + 1 : Nat) : Real)

variable {x h : Real}

theorem expTerm_succ (x : Real) (n : Nat) : (n + 1) * expTerm x (n + 1) = expTerm x n * x := by
  have := Std.ne_of_lt (natCast_pos n.succ_pos)
  simp only [expTerm, Nat.succ_eq_add_one, casts] at this ⊢
  generalize (n : Real) + 1 = k at this
  grind only

theorem expTerm_nonneg (nonneg : 0 ≤ x) : ∀ n, 0 ≤ expTerm x n
  | 0 => by rw [expTerm]; grind only
  | n + 1 => div_nonneg (mul_nonneg (expTerm_nonneg nonneg n) nonneg) (natCast_nonneg _)

private theorem le_of_mul_le {a b : Real} (n : Nat) (le : (n + 1) * a ≤ (n + 1) * b) : a ≤ b :=
  Std.not_lt.mp fun lt =>
    Std.not_lt.mpr le (mul_lt_mul_left lt (by have := natCast_nonneg n; grind only))

/-- Each term grows at the rate of the one before. -/
theorem expTerm_step (hx : 0 ≤ x) (hh : 0 ≤ h) (n : Nat) :
    expTerm x (n + 1) + h * expTerm x n ≤ expTerm (x + h) (n + 1) ∧
      expTerm (x + h) (n + 1) ≤ expTerm x (n + 1) + h * expTerm (x + h) n := by
  induction n with
  | zero => simp only [expTerm, casts]; grind only
  | succ n ih =>
    have lower := mul_le_mul_right ih.1 (show 0 ≤ x + h by grind only)
    have upper := mul_le_mul_right ih.2 hx
    have square := mul_nonneg (mul_self_nonneg h) (expTerm_nonneg hx n)
    have square' := mul_nonneg (mul_self_nonneg h) (expTerm_nonneg (x := x + h) (by grind only) n)
    have a := congrArg (h * ·) (expTerm_succ x n)
    have b := congrArg (h * ·) (expTerm_succ (x + h) n)
    have c := expTerm_succ x (n + 1)
    have d := expTerm_succ (x + h) (n + 1)
    clear ih hx hh
    constructor <;> apply le_of_mul_le (n + 1) <;> simp only [casts] at * <;> grind only

theorem expSum_step (hx : 0 ≤ x) (hh : 0 ≤ h) (n : Nat) :
    let sum (x : Real) (n : Nat) := ∑ k ∈ List.range n, expTerm x k
    sum x (n + 1) + h * sum x n ≤ sum (x + h) (n + 1) ∧
      sum (x + h) (n + 1) ≤ sum x (n + 1) + h * sum (x + h) n := by
  induction n with
  | zero => simp only [sum_range_succ, List.range_zero, sum_nil, expTerm]; grind only
  | succ n ih =>
    have := expTerm_step hx hh n
    simp only [sum_range_succ] at ih ⊢
    grind only

/-- The chord of `exp` is less steep than its tangent at the right end. -/
theorem exp_chord (x h : Real) : exp (x + h) - exp x ≤ h * exp (x + h) := by
  have := mul_le_mul_left (add_one_le_exp (-h)) (Std.le_of_lt (exp_pos (x + h)))
  rw [← exp_add, show x + h + -h = x by grind only] at this
  grind only

theorem exp_le_two (small : x ≤ 1 / 2) : exp x ≤ 2 := by
  have chord := exp_chord 0 x
  have := mul_le_mul_right small (Std.le_of_lt (exp_pos x))
  rw [show 0 + x = x by grind only, exp_zero] at chord
  grind only

theorem exp_between (n : Nat) : ∀ X : Real, 0 ≤ X → X ≤ 1 / 2 →
    (∑ k ∈ List.range n, expTerm X k) ≤ exp X ∧
      exp X ≤ (∑ k ∈ List.range n, expTerm X k) + 2 * expTerm X n := by
  induction n with
  | zero =>
    intro X _ small
    have := exp_pos X
    have := exp_le_two small
    simp only [List.range_zero, sum_nil, expTerm]
    grind only
  | succ n ih =>
    intro X nonneg small
    have vanishes (n : Nat) : expTerm 0 (n + 1) = 0 := by rw [expTerm]; grind only
    have start : ∑ k ∈ List.range (n + 1), expTerm 0 k = 1 := by
      clear ih
      induction n with
      | zero => simp only [sum_range_succ, List.range_zero, sum_nil, expTerm]; grind only
      | succ n ih => rw [sum_range_succ, ih, vanishes, Semiring.add_zero]
    have steps (x h : Real) (hh : 0 ≤ h) (inside : x + h ≤ X) :
        h * exp x ≤ exp (x + h) - exp x ∧ h * exp (x + h) ≤ h * exp x + 2 * (h * h) := by
      have tangent := mul_le_mul_left (add_one_le_exp h) (Std.le_of_lt (exp_pos x))
      rw [← exp_add] at tangent
      have := mul_le_mul_left (Std.le_trans (exp_chord x h)
        (mul_le_mul_left (exp_le_two (Std.le_trans inside small)) hh)) hh
      clear ih vanishes start
      grind only
    have lower := le_of_small_steps (f := fun x => exp x - ∑ k ∈ List.range (n + 1), expTerm x k)
      nonneg fun x h hx hh inside => by
        have := mul_le_mul_left (ih (x + h) (by grind only) (Std.le_trans inside small)).1 hh
        have := steps x h hh inside
        have := (expSum_step hx hh n).2
        clear ih steps vanishes start
        grind only
    have upper := le_of_small_steps
      (f := fun x => (∑ k ∈ List.range (n + 1), expTerm x k) + 2 * expTerm x (n + 1) - exp x)
      nonneg fun x h hx hh inside => by
        have := mul_le_mul_left (ih x hx (by grind only)).2 hh
        have := (steps x h hh inside).2
        have := exp_chord x h
        have := (expSum_step hx hh n).1
        have := (expTerm_step hx hh n).1
        clear ih steps vanishes start lower
        grind only
    simp only [start, vanishes, exp_zero] at lower upper
    clear ih steps vanishes start
    grind only

theorem exp_near (nonneg : 0 ≤ x) (small : x ≤ 1 / 2) (n : Nat) : Near (expTerm x) n (exp x) := by
  have := exp_between n x nonneg small
  have positive := expTerm_nonneg nonneg n
  rw [Near, abs_of_nonneg positive, abs_le]
  grind only

end AttnProof.Forward
