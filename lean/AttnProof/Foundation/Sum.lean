import AttnProof.Foundation.Order

/-!
# Finite sums and products

`∑ x ∈ xs, f x` runs over a list, and `∑ i < n, f i` over all `i : Fin n`.
-/
namespace AttnProof
open Lean.Grind

variable {α β R : Type}

/-- The sum of `f` over a list. -/
def sumOver [CommSemiring R] : List α → (α → R) → R
  | [], _ => 0
  | x :: xs, f => f x + sumOver xs f

/-- The product of `f` over a list. -/
def prodOver [CommSemiring R] : List α → (α → R) → R
  | [], _ => 1
  | x :: xs, f => f x * prodOver xs f

scoped notation:67 "∑ " x:max " ∈ " xs ", " body:67 => sumOver xs fun x => body
scoped notation:67 "∏ " x:max " ∈ " xs ", " body:67 => prodOver xs fun x => body
scoped notation:67 "∑ " i:max " < " n ", " body:67 => sumOver (List.finRange n) fun i => body
scoped notation:67 "∏ " i:max " < " n ", " body:67 => prodOver (List.finRange n) fun i => body

section Ring
variable [CommRing R] {xs ys : List α} {f g : α → R}

@[simp] theorem sum_nil : sumOver [] f = 0 := rfl
@[simp] theorem sum_cons {x : α} : sumOver (x :: xs) f = f x + sumOver xs f := rfl
@[simp] theorem prod_nil : prodOver [] f = 1 := rfl
@[simp] theorem prod_cons {x : α} : prodOver (x :: xs) f = f x * prodOver xs f := rfl

theorem sum_congr (h : ∀ x ∈ xs, f x = g x) : sumOver xs f = sumOver xs g := by
  induction xs <;> grind [sumOver]

theorem prod_congr (h : ∀ x ∈ xs, f x = g x) : prodOver xs f = prodOver xs g := by
  induction xs <;> grind [prodOver]

theorem sum_append : sumOver (xs ++ ys) f = sumOver xs f + sumOver ys f := by
  induction xs <;> simp <;> grind

theorem prod_append : prodOver (xs ++ ys) f = prodOver xs f * prodOver ys f := by
  induction xs <;> simp <;> grind

theorem sum_map {h : β → α} {zs : List β} : sumOver (zs.map h) f = ∑ z ∈ zs, f (h z) := by
  induction zs <;> simp [*]

theorem prod_map {h : β → α} {zs : List β} : prodOver (zs.map h) f = ∏ z ∈ zs, f (h z) := by
  induction zs <;> simp [*]

theorem sum_flatMap {h : β → List α} {zs : List β} :
    sumOver (zs.flatMap h) f = ∑ z ∈ zs, sumOver (h z) f := by
  induction zs <;> simp [sum_append, *]

theorem sum_perm (h : xs.Perm ys) : sumOver xs f = sumOver ys f := by
  induction h <;> grind [sumOver]

theorem prod_perm (h : xs.Perm ys) : prodOver xs f = prodOver ys f := by
  induction h <;> grind [prodOver]

theorem sum_eq_zero (h : ∀ x ∈ xs, f x = 0) : sumOver xs f = 0 := by
  induction xs <;> grind [sumOver]

theorem sum_add : ∑ x ∈ xs, (f x + g x) = sumOver xs f + sumOver xs g := by
  induction xs <;> simp <;> grind

theorem prod_mul : ∏ x ∈ xs, f x * g x = prodOver xs f * prodOver xs g := by
  induction xs <;> simp <;> grind

theorem mul_sum (c : R) : c * sumOver xs f = ∑ x ∈ xs, c * f x := by
  induction xs <;> simp <;> grind

theorem sum_mul (c : R) : sumOver xs f * c = ∑ x ∈ xs, f x * c := by
  induction xs <;> simp <;> grind

theorem sum_const (c : R) : ∑ _x ∈ xs, c = (xs.length : R) * c := by
  induction xs <;> simp [Semiring.natCast_zero, Semiring.natCast_succ] <;> grind

theorem sum_comm {zs : List β} {h : α → β → R} :
    ∑ x ∈ xs, ∑ z ∈ zs, h x z = ∑ z ∈ zs, ∑ x ∈ xs, h x z := by
  induction xs with
  | nil => exact (sum_eq_zero fun _ _ => rfl).symm
  | cons x xs ih => simp only [sum_cons, sum_add, ih]

theorem sum_eq_single {a : α} (nodup : xs.Nodup) (mem : a ∈ xs)
    (others : ∀ x ∈ xs, x ≠ a → f x = 0) : sumOver xs f = f a := by
  induction xs with
  | nil => contradiction
  | cons x xs ih =>
    by_cases h : x = a
    · have : sumOver xs f = 0 := sum_eq_zero (by grind)
      grind [sumOver]
    · grind [sumOver]

theorem sum_fin_eq_single {n : Nat} {f : Fin n → R} (a : Fin n) (others : ∀ i, i ≠ a → f i = 0) :
    ∑ i < n, f i = f a :=
  sum_eq_single (List.nodup_finRange n) (List.mem_finRange a) fun i _ => others i

theorem sum_fin_succ {n : Nat} {f : Fin (n + 1) → R} :
    ∑ i < n + 1, f i = f 0 + ∑ i < n, f i.succ := by
  simp [List.finRange_succ, sum_map]

end Ring

section Ordered
variable [OrderedField R] {xs : List α} {f g : α → R}

theorem sum_sub : ∑ x ∈ xs, (f x - g x) = sumOver xs f - sumOver xs g := by
  induction xs <;> simp <;> grind

theorem sum_div (c : R) : sumOver xs f / c = ∑ x ∈ xs, f x / c := by
  simp only [Field.div_eq_mul_inv, sum_mul]

theorem sum_le_sum (h : ∀ x ∈ xs, f x ≤ g x) : sumOver xs f ≤ sumOver xs g := by
  induction xs <;> grind [sumOver]

theorem sum_nonneg (h : ∀ x ∈ xs, 0 ≤ f x) : 0 ≤ sumOver xs f := by
  induction xs <;> grind [sumOver]

theorem le_sum {a : α} (h : ∀ x ∈ xs, 0 ≤ f x) (mem : a ∈ xs) : f a ≤ sumOver xs f := by
  induction xs with
  | nil => contradiction
  | cons x xs ih =>
    have : 0 ≤ sumOver xs f := sum_nonneg (by grind)
    grind [sumOver]

theorem abs_sum_le : abs (sumOver xs f) ≤ ∑ x ∈ xs, abs (f x) := by
  induction xs <;> simp <;> grind [abs]

theorem prod_nonneg (h : ∀ x ∈ xs, 0 ≤ f x) : 0 ≤ prodOver xs f := by
  induction xs with
  | nil => exact OrderedRing.zero_le_one
  | cons x xs ih => exact mul_nonneg (by grind) (by grind)

theorem prod_pos (h : ∀ x ∈ xs, 0 < f x) : 0 < prodOver xs f := by
  induction xs with
  | nil => exact OrderedRing.zero_lt_one
  | cons x xs ih => exact mul_pos (by grind) (by grind)

end Ordered
end AttnProof
