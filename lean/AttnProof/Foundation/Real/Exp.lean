import AttnProof.Foundation.Real.Complete

/-!
# Every complete ordered field has an exponential and a logarithm

`exp x` is the supremum of the increasing sequence `(1 + x / 2ⁿ) ^ 2ⁿ`, and `log a` that of the
numbers whose exponential is at most `a`.
-/
namespace AttnProof.Real
open Lean.Grind

variable {R : Type} [OrderedField R]

/-- Compound interest: `(1 + x / 2ⁿ) ^ 2ⁿ`, or 0 if the base is negative. -/
def compound : Nat → R → R
  | 0, x => if 0 ≤ 1 + x then 1 + x else 0
  | n + 1, x => compound n (x / 2) * compound n (x / 2)

theorem compound_nonneg : ∀ (n : Nat) (x : R), 0 ≤ compound n x
  | 0, x => by grind [compound]
  | _ + 1, _ => mul_self_nonneg _

theorem compound_zero (n : Nat) : compound n (0 : R) = 1 := by
  induction n with
  | zero => grind [compound]
  | succ n ih => rw [compound, show (0 : R) / 2 = 0 by grind, ih, Semiring.mul_one]

/-- The inequality of the arithmetic and geometric means, squared `n` times. -/
theorem compound_mul_le (n : Nat) (x y : R) :
    compound n x * compound n y ≤ compound (n + 1) (x + y) := by
  induction n generalizing x y with
  | zero =>
    by_cases h : 0 ≤ 1 + x ∧ 0 ≤ 1 + y
    · have mean : 0 ≤ 1 + (x + y) / 2 := by grind
      have := mul_self_nonneg ((x - y) / 2)
      simp only [compound, h, mean, if_true]
      grind
    · rw [show compound 0 x * compound 0 y = 0 by grind [compound]]
      exact compound_nonneg _ _
  | succ n ih =>
    have half := ih (x / 2) (y / 2)
    rw [show x / 2 + y / 2 = (x + y) / 2 by grind] at half
    have nonneg := mul_nonneg (compound_nonneg n (x / 2)) (compound_nonneg n (y / 2))
    refine Std.le_trans ?_ (mul_le_mul half half nonneg nonneg)
    clear half nonneg ih
    simp only [compound]
    grind

theorem compound_mono {m n : Nat} (h : m ≤ n) (x : R) : compound m x ≤ compound n x := by
  induction h with
  | refl => exact Std.le_refl _
  | @step n _ ih =>
    have := compound_mul_le n x 0
    rw [compound_zero, Semiring.mul_one, Semiring.add_zero] at this
    exact Std.le_trans ih this

theorem compound_mul_compound_le (m n : Nat) (x y : R) :
    compound m x * compound n y ≤ compound (m + n + 1) (x + y) :=
  Std.le_trans
    (mul_le_mul (compound_mono (Nat.le_add_right m n) x) (compound_mono (Nat.le_add_left n m) y)
      (compound_nonneg _ _) (compound_nonneg _ _))
    (compound_mul_le _ x y)

/-- Bernoulli's inequality. -/
theorem le_compound_mul_compound_neg (n : Nat) (x : R) :
    1 - x * x / 2 ^ n ≤ compound n x * compound n (-x) := by
  induction n generalizing x with
  | zero =>
    have := @mul_nonneg R _ (x - 1) (x + 1)
    have := @mul_nonneg R _ (1 - x) (-1 - x)
    simp only [compound, Semiring.pow_zero]
    split <;> split <;> grind
  | succ n ih =>
    have half := ih (x / 2)
    have := mul_self_nonneg (compound n (x / 2) * compound n (-(x / 2)) - 1)
    simp only [compound, show -x / 2 = -(x / 2) by grind, Semiring.pow_succ]
    rw [Field.div_eq_mul_inv (x * x), Field.inv_mul]
    rw [Field.div_eq_mul_inv (_ * _)] at half
    clear ih
    generalize ((2 : R) ^ n)⁻¹ = t at *
    grind

/-- `e` is the supremum of the compound interest at rate `x`. -/
structure IsExp (x e : R) : Prop where
  upper (n : Nat) : compound n x ≤ e
  least (b : R) : (∀ n, compound n x ≤ b) → e ≤ b

theorem exists_isExp (complete : Complete R) (x : R) : ∃ e, IsExp x e := by
  obtain ⟨k, small⟩ := complete.exists_div_two_pow_lt (x * x) OrderedRing.zero_lt_one
  have product : 0 < compound k x * compound k (-x) :=
    Std.lt_of_lt_of_le (by grind) (le_compound_mul_compound_neg k x)
  have pos : 0 < compound k (-x) := by
    have := compound_nonneg k (-x)
    grind [OrderedRing.mul_pos_iff]
  have bounded (n : Nat) : compound n x ≤ 1 / compound k (-x) := by
    have := compound_mul_compound_le n k x (-x)
    rwa [AddCommGroup.add_neg_cancel, compound_zero, ← le_div_iff pos] at this
  obtain ⟨e, upper, least⟩ := complete (fun y => ∃ n, y = compound n x) ⟨_, 0, rfl⟩
    ⟨_, fun _ ⟨n, h⟩ => h ▸ bounded n⟩
  exact ⟨e, fun n => upper _ ⟨n, rfl⟩, fun b h => least b fun _ ⟨n, eq⟩ => eq ▸ h n⟩

namespace IsExp
variable {x y a b c : R}

theorem nonneg (h : IsExp x a) : 0 ≤ a := Std.le_trans (compound_nonneg 0 x) (h.upper 0)

theorem add_one_le (h : IsExp x a) : x + 1 ≤ a := Std.le_trans (by grind [compound]) (h.upper 0)

theorem mul_le (h : IsExp x a) (nonneg : 0 ≤ b) (bound : ∀ n, compound n x * b ≤ c) :
    a * b ≤ c := by
  by_cases pos : 0 < b
  · exact (le_div_iff pos).mp (h.least _ fun n => (le_div_iff pos).mpr (bound n))
  · simpa only [show b = 0 by grind, Semiring.mul_zero] using bound 0

theorem mul_le_of_add (hx : IsExp x a) (hy : IsExp y b) (sum : IsExp (x + y) c) : a * b ≤ c := by
  refine hx.mul_le hy.nonneg fun m => ?_
  rw [CommSemiring.mul_comm]
  refine hy.mul_le (compound_nonneg m x) fun n => ?_
  rw [CommSemiring.mul_comm]
  exact Std.le_trans (compound_mul_compound_le m n x y) (sum.upper _)

theorem one_le_mul (complete : Complete R) (h : IsExp x a) (neg : IsExp (-x) b) : 1 ≤ a * b := by
  refine Std.not_lt.mp fun lt => ?_
  obtain ⟨n, small⟩ := complete.exists_div_two_pow_lt (x * x) (ε := 1 - a * b) (by grind)
  have := Std.le_trans (le_compound_mul_compound_neg n x)
    (mul_le_mul (h.upper n) (neg.upper n) (compound_nonneg _ _) (compound_nonneg _ _))
  generalize x * x / 2 ^ n = error at *
  grind

theorem eq_mul (complete : Complete R) (hx : IsExp x a) (hy : IsExp y b) (sum : IsExp (x + y) c) :
    c = a * b := by
  obtain ⟨d, neg⟩ := exists_isExp complete (-y)
  have undo : c * d ≤ a := sum.mul_le_of_add neg (by rwa [show x + y + -y = x by grind])
  have := mul_le_mul_right undo hy.nonneg
  have := mul_le_mul_left (hy.one_le_mul complete neg) sum.nonneg
  have := hx.mul_le_of_add hy sum
  grind

end IsExp

/-- The two laws of `exp` make it onto the positive numbers: on either side of `a`, a Newton step
would improve on the supremum. -/
theorem exists_log (complete : Complete R) {f : R → R} (add : ∀ x y, f (x + y) = f x * f y)
    (tangent : ∀ x, x + 1 ≤ f x) (pos : ∀ x, 0 < f x) {a : R} (ha : 0 < a) : ∃ l, f l = a := by
  have convex (x y : R) : f x * (y - x + 1) ≤ f y := by
    have := mul_le_mul_left (tangent (y - x)) (Std.le_of_lt (pos x))
    rwa [← add, show x + (y - x) = y by grind] at this
  have step (x : R) : f (x + 1 - f x / a) ≤ a := by
    have := convex (x + 1 - f x / a) x
    rw [show x - (x + 1 - f x / a) + 1 = f x / a by grind, Field.mul_div, div_le_iff ha,
      CommSemiring.mul_comm] at this
    exact (Field.IsOrdered.mul_le_mul_iff_of_pos_left (pos x)).mp this
  have bound (l x : R) (h : f x ≤ a) : x ≤ l - 1 + a / f l := by
    have := Std.le_trans (convex l x) h
    rw [CommSemiring.mul_comm, ← le_div_iff (pos l)] at this
    generalize a / f l = ratio at *
    clear convex step add tangent pos
    grind
  obtain ⟨l, upper, least⟩ := complete (fun x => f x ≤ a) ⟨_, step 0⟩ ⟨_, bound 0⟩
  have above : 1 ≤ f l / a := by have := upper _ (step l); grind
  have below : 1 ≤ a / f l := by have := least _ (bound l); grind
  rw [le_div_iff ha, Semiring.one_mul] at above
  rw [le_div_iff (pos l), Semiring.one_mul] at below
  exact ⟨l, Std.le_antisymm below above⟩

theorem exists_expLogField (complete : Complete R) :
    ∃ field : ExpLogField R, field.toOrderedField = ‹OrderedField R› := by
  obtain ⟨f, isExp⟩ := Classical.axiomOfChoice (exists_isExp complete)
  have add (x y : R) := (isExp x).eq_mul complete (isExp y) (isExp (x + y))
  have tangent (x : R) := (isExp x).add_one_le
  have pos (x : R) : 0 < f x := by
    have inverse := (isExp x).one_le_mul complete (isExp (-x))
    have := (isExp x).nonneg
    have : f x ≠ 0 := fun zero => by rw [zero, Semiring.zero_mul] at inverse; grind
    grind
  have onto (a : R) : ∃ l, 0 < a → f l = a :=
    if ha : 0 < a then (exists_log complete add tangent pos ha).imp fun _ h _ => h
    else ⟨0, fun h => absurd h ha⟩
  obtain ⟨g, inverse⟩ := Classical.axiomOfChoice onto
  exact ⟨⟨f, g, add, tangent, inverse _⟩, rfl⟩

end AttnProof.Real
