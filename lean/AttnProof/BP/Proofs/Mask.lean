import AttnProof.BP.Spec.Plan

/-! # Bit masks as sets, and products over them -/
namespace AttnProof.BP.Mask

theorem testBit_ofList {members : List Nat} {i : Nat} :
    (ofList members).testBit i = true ↔ i ∈ members := by
  induction members with
  | nil => simp [ofList]
  | cons j rest ih =>
    rw [show ofList (j :: rest) = 2 ^ j ||| ofList rest from rfl]
    simp [ih, Nat.testBit_two_pow, eq_comm (a := j)]

theorem disjoint {a b : Nat} (empty : a &&& b = 0) (i : Nat) :
    ¬(a.testBit i = true ∧ b.testBit i = true) := by
  simpa using congrArg (·.testBit i) empty

variable {R : Type} [OrderedField R] {n : Nat} {f : Nat → R}

/-- The product of `f` over the members of `mask` below `n`. -/
def product (mask : Mask) (n : Nat) (f : Nat → R) : R :=
  ∏ i ∈ List.range n, if mask.testBit i then f i else 1

theorem product_succ {mask : Mask} :
    product mask (n + 1) f = product mask n f * if mask.testBit n then f n else 1 := by
  simp only [product, List.range_succ, prod_append, prod_cons, prod_nil,
    Lean.Grind.Semiring.mul_one]

theorem product_empty : product 0 n f = 1 := by
  induction n with
  | zero => rfl
  | succ n ih => simp [product_succ, ih, Lean.Grind.Semiring.mul_one]

theorem product_single {i : Nat} : product (2 ^ i) n f = if i < n then f i else 1 := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [product_succ, ih, Nat.testBit_two_pow]; grind

theorem product_union {a b : Nat} (empty : a &&& b = 0) :
    product (a ||| b) n f = product a n f * product b n f := by
  simp only [product, ← prod_mul, Nat.testBit_or]
  refine prod_congr fun i _ => ?_
  have := disjoint empty i
  grind

theorem product_full : product (2 ^ n - 1) n f = prodOver (List.range n) f :=
  prod_congr fun i mem => by simp [List.mem_range.mp mem]

end AttnProof.BP.Mask
