import AttnProof.Foundation.ExpLog
import AttnProof.Foundation.Sum

/-! # ReLU, sigmoid, logit, softplus and softmax -/
namespace AttnProof

variable {R : Type}

def relu [OrderedField R] (x : R) : R := if 0 ≤ x then x else 0

variable [ExpLogField R]

def sigmoid (x : R) : R := 1 / (1 + exp (-x))

/-- The log-odds of `p`. It means something only for `0 < p < 1`. -/
def logit (p : R) : R := log (p / (1 - p))

def softplus (x : R) : R := log (1 + exp x)

def softmax {n : Nat} (scores : Fin n → R) (i : Fin n) : R :=
  exp (scores i) / (∑ j < n, exp (scores j))

theorem one_add_exp_pos (x : R) : 0 < 1 + exp x := by
  have := exp_pos x
  grind

theorem sigmoid_pos (x : R) : 0 < sigmoid x := div_pos (by grind) (one_add_exp_pos _)

theorem sigmoid_lt_one (x : R) : sigmoid x < 1 := by
  rw [sigmoid, div_lt_iff (one_add_exp_pos _)]
  have := exp_pos (-x)
  grind

theorem sigmoid_eq (x : R) : sigmoid x = exp x / (1 + exp x) := by
  have := exp_mul_exp_neg x
  have := Std.ne_of_lt (one_add_exp_pos x)
  have := Std.ne_of_lt (one_add_exp_pos (-x))
  grind [sigmoid]

theorem exp_logit {p : R} (h₀ : 0 < p) (h₁ : p < 1) : exp (logit p) = p / (1 - p) :=
  exp_log (div_pos h₀ (by grind))

theorem sigmoid_logit {p : R} (h₀ : 0 < p) (h₁ : p < 1) : sigmoid (logit p) = p := by
  have : 1 - p ≠ 0 := by grind
  rw [sigmoid_eq, exp_logit h₀ h₁]
  clear h₀ h₁
  grind

theorem logit_sigmoid (x : R) : logit (sigmoid x) = x := by
  apply exp_injective
  rw [exp_logit (sigmoid_pos x) (sigmoid_lt_one x), sigmoid_eq]
  have := Std.ne_of_lt (one_add_exp_pos x)
  grind

theorem sigmoid_injective {x y : R} (h : sigmoid x = sigmoid y) : x = y := by
  rw [← logit_sigmoid x, h, logit_sigmoid]

theorem exp_softplus (x : R) : exp (softplus x) = 1 + exp x := exp_log (one_add_exp_pos x)

/-- Two softplus units make the identity, so a softplus layer can copy and erase. -/
theorem softplus_sub_softplus_neg (x : R) : softplus x - softplus (-x) = x := by
  apply exp_injective
  rw [exp_sub, exp_softplus, exp_softplus]
  have := exp_mul_exp_neg x
  have := Std.ne_of_lt (one_add_exp_pos (-x))
  grind

/-- One softplus unit adds two numbers that are held as logarithms. -/
theorem exp_add_softplus (a b : R) : exp (a + softplus (b - a)) = exp a + exp b := by
  rw [exp_add, exp_softplus, exp_sub]
  have := exp_ne_zero a
  grind

variable {n : Nat}

theorem exp_le_sum_exp (scores : Fin n → R) (i : Fin n) :
    exp (scores i) ≤ ∑ j < n, exp (scores j) :=
  le_sum (f := fun j => exp (scores j)) (fun _ _ => Std.le_of_lt (exp_pos _)) (List.mem_finRange i)

theorem sum_exp_pos (scores : Fin n → R) (i : Fin n) : 0 < ∑ j < n, exp (scores j) :=
  Std.lt_of_lt_of_le (exp_pos _) (exp_le_sum_exp scores i)

theorem softmax_pos (scores : Fin n → R) (i : Fin n) : 0 < softmax scores i :=
  div_pos (exp_pos _) (sum_exp_pos scores i)

theorem sum_softmax (scores : Fin n → R) (nonempty : 0 < n) : ∑ i < n, softmax scores i = 1 := by
  have := Std.ne_of_lt (sum_exp_pos scores ⟨0, nonempty⟩)
  simp only [softmax, ← sum_div]
  grind

end AttnProof
