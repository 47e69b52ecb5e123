import AttnProof.Preisach.Proofs.Machines.Units
import AttnProof.Preisach.Spec.Machines.Headless

/-!
# One step of a two-stack machine as one hidden layer

For each stack, one weighted sum of the token shows the state, both tops and that stack's second
symbol as a whole number, and the rest of the stack as a fraction.
-/
namespace AttnProof.Preisach.Machines.Headless
open Lean.Grind

variable {R : Type} [OrderedField R] {n k : Nat}

theorem code_le (a : Option (Fin k)) : code a ≤ k := by cases a <;> simp [code] <;> omega

theorem code_inj {a b : Option (Fin k)} (same : code a = code b) : a = b := by
  cases a <;> cases b <;> simp [code, Fin.ext_iff] at same ⊢ <;> omega

theorem radix_pos (k : Nat) : (0 : R) < 2 * ((k : R) + 1) := by
  have := OrderedRing.natCast_nonneg (R := R) (a := k)
  generalize (k : R) = a at this
  grind

theorem fraction_bounds (stack : List (Fin k)) : 0 ≤ fraction R stack ∧ fraction R stack ≤ 1 := by
  induction stack with
  | nil => simp only [fraction]; grind
  | cons a rest ih =>
    have low := OrderedRing.natCast_nonneg (R := R) (a := code (some a))
    have high := OrderedRing.natCast_le_natCast_of_le (R := R) _ _ (code_le (some a))
    rw [fraction, le_div_iff (radix_pos k), div_le_iff (radix_pos k)]
    generalize (k : R) = b, (code (some a) : R) = digit at low high
    grind

theorem fraction_eq (stack : List (Fin k)) : fraction R stack =
    (2 * (code stack.head? : R) + fraction R stack.tail) / (2 * ((k : R) + 1)) := by
  cases stack with
  | cons => rfl
  | nil =>
    simp only [fraction, List.head?, List.tail, code, Semiring.natCast_zero]
    generalize 2 * ((k : R) + 1) = b
    grind

def topAfter (top second : Option (Fin k)) : Op k → Option (Fin k)
  | .keep => top
  | .pop => second
  | .push a => a

/-- The fraction under the new top is `offset + gain * x`, if `x` was under the second symbol. -/
def gain (R : Type) [OrderedField R] : Op k → R
  | .keep => 1 / (2 * ((k : R) + 1))
  | .pop => 1
  | .push _ => 1 / (2 * ((k : R) + 1)) / (2 * ((k : R) + 1))

def offset (R : Type) [OrderedField R] (top second : Option (Fin k)) : Op k → R
  | .keep => 2 * (code second : R) / (2 * ((k : R) + 1))
  | .pop => 0
  | .push _ => (2 * (code top : R) + 2 * (code second : R) / (2 * ((k : R) + 1))) /
    (2 * ((k : R) + 1))

theorem head_apply (op : Op k) (stack : List (Fin k)) :
    (op.apply stack).head? = topAfter stack.head? stack.tail.head? op := by cases op <;> rfl

theorem fraction_apply (op : Op k) (stack : List (Fin k)) : fraction R (op.apply stack).tail =
    offset R stack.head? stack.tail.head? op + gain R op * fraction R stack.tail.tail := by
  cases op <;> simp only [Op.apply, offset, gain, List.tail_cons]
  case' keep => rw [fraction_eq stack.tail]
  case' push => rw [fraction_eq stack, fraction_eq stack.tail]
  all_goals
    generalize 2 * ((k : R) + 1) = b, (code stack.head? : R) = top,
      (code stack.tail.head? : R) = second
    try simp only [Field.div_eq_mul_inv]
    generalize b⁻¹ = i
    grind

/-- The state, both tops, and one stack's second symbol. -/
abbrev Key (n k : Nat) := Fin n × Option (Fin k) × Option (Fin k) × Option (Fin k)

def index : Key n k → Nat
  | (q, a, b, second) => ((q * (k + 1) + code a) * (k + 1) + code b) * (k + 1) + code second

theorem index_lt (key : Key n k) : index key < n * (k + 1) * (k + 1) * (k + 1) :=
  have append {i m : Nat} (a : Option (Fin k)) (h : i < m) : i * (k + 1) + code a < m * (k + 1) :=
    Nat.lt_of_lt_of_le (by have := code_le a; rw [Nat.succ_mul]; omega) (Nat.mul_le_mul_right _ h)
  append _ (append _ (append _ key.1.isLt))

theorem index_inj {x y : Key n k} (same : index x = index y) : x = y := by
  have last {i j : Nat} {a b : Option (Fin k)} (h : i * (k + 1) + code a = j * (k + 1) + code b) :
      i = j ∧ a = b := by
    have codes := congrArg (· % (k + 1)) h
    simp only [Nat.mul_add_mod_of_lt (Nat.lt_succ_of_le (code_le _))] at codes
    exact ⟨Nat.eq_of_mul_eq_mul_right k.succ_pos (Nat.add_right_cancel (codes ▸ h)), code_inj codes⟩
  have ⟨same, second⟩ := last same
  have ⟨same, right⟩ := last same
  have ⟨same, left⟩ := last same
  exact Prod.ext (Fin.ext same) (Prod.ext left (Prod.ext right second))

def reader (k : Nat) (left right : R) : Vec R 6
  | 0 => 0
  | 1 => 2 * ((k : R) + 1) * ((k : R) + 1) * ((k : R) + 1)
  | 2 => 2 * ((k : R) + 1) * ((k : R) + 1)
  | 3 => 2 * ((k : R) + 1)
  | 4 => left * (2 * ((k : R) + 1))
  | 5 => right * (2 * ((k : R) + 1))

theorem reads (halted : Bool) (c : Stacks n k) (left right : R) (stack : List (Fin k))
    (chosen : left * fraction R c.left.tail + right * fraction R c.right.tail = fraction R stack) :
    dot (reader k left right) (wholeToken R halted c) =
      2 * (index (c.state, c.left.head?, c.right.head?, stack.head?) : R) +
        fraction R stack.tail := by
  have six (f : Fin 6 → R) : ∑ i < 6, f i = f 0 + (f 1 + (f 2 + (f 3 + (f 4 + (f 5 + 0))))) := rfl
  have shifted : fraction R stack * (2 * ((k : R) + 1)) =
      2 * (code stack.head? : R) + fraction R stack.tail := by
    rw [fraction_eq stack, Field.div_eq_mul_inv, Semiring.mul_assoc,
      Field.inv_mul_cancel (Std.ne_of_lt (radix_pos k)).symm, Semiring.mul_one]
  rw [dot, six]
  simp only [reader, wholeToken, index, Semiring.natCast_add, Semiring.natCast_mul,
    Semiring.natCast_one, Semiring.zero_mul]
  generalize (k : R) = b, (code stack.head? : R) = second, (code c.left.head? : R) = l,
    (code c.right.head? : R) = r, (c.state.val : R) = q at shifted
  clear six
  grind

theorem exists_step (M : StackMachine n k) : ∃ (hidden : Nat) (mlp : MLP R 6 hidden),
    ∀ halted c, mlp.apply (wholeToken R halted c) = wholeToken R (M.halted c) (M.step c) := by
  let rule (key : Key n k) := M.rule key.1 key.2.1 key.2.2.1
  let action (key : Key n k) := (rule key).getD (key.1, .keep, .keep)
  have ⟨onLeft, left⟩ := exists_lookup (reader k (1 : R) 0) (index (n := n) (k := k)) _
    (fun key => fun
      | 0 => if (rule key).isNone then 1 else 0
      | 1 => ((action key).1.val : R)
      | 2 => (code (topAfter key.2.1 key.2.2.2 (action key).2.1) : R)
      | 4 => offset R key.2.1 key.2.2.2 (action key).2.1
      | _ => 0)
    (fun key => fun | 4 => gain R (action key).2.1 | _ => 0)
    index_lt fun _ _ same => index_inj same ▸ ⟨rfl, rfl⟩
  have ⟨onRight, right⟩ := exists_lookup (reader k (0 : R) 1) (index (n := n) (k := k)) _
    (fun key => fun
      | 3 => (code (topAfter key.2.2.1 key.2.2.2 (action key).2.2) : R)
      | 5 => offset R key.2.2.1 key.2.2.2 (action key).2.2
      | _ => 0)
    (fun key => fun | 5 => gain R (action key).2.2 | _ => 0)
    index_lt fun _ _ same => index_inj same ▸ ⟨rfl, rfl⟩
  have ⟨hidden, mlp, applies⟩ := exists_mlp (onLeft ++ onRight)
  refine ⟨hidden, mlp, fun halted c => funext fun i => ?_⟩
  have stepped : M.step c = let (q, l, r) := action (c.state, c.left.head?, c.right.head?, none)
      ⟨q, l.apply c.left, r.apply c.right⟩ := by
    simp only [StackMachine.step, action, rule]
    split <;> simp only [*, Option.getD, Op.apply]
  rw [applies, written, sum_append, ← written, ← written,
    left _ _ _ (reads halted c 1 0 c.left.tail (by clear left right applies stepped; grind))
      (fraction_bounds _).1 (fraction_bounds _).2,
    right _ _ _ (reads halted c 0 1 c.right.tail (by clear left right applies stepped; grind))
      (fraction_bounds _).1 (fraction_bounds _).2, stepped]
  clear left right applies stepped
  match i with
  | 0 | 1 | 2 | 3 | 4 | 5 =>
    simp only [wholeToken, head_apply, fraction_apply, action, rule, StackMachine.halted,
      Semiring.zero_mul, Semiring.add_zero, AddCommMonoid.zero_add]
    try rfl

end AttnProof.Preisach.Machines.Headless
