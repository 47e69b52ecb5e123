import AttnProof.BP.Proofs.RowLayer

/-! # A Turing machine's step is a rule on three neighbouring cells -/
namespace AttnProof.BP
open Preisach.Machines

variable {R : Type} [ExpLogField R] {n k cells : Nat}

theorem digits_injective {base a b high high' : Nat} (ha : a < base) (hb : b < base)
    (same : a + base * high = b + base * high') : a = b ∧ high = high' := by
  have low := congrArg (· % base) same
  simp only [Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt ha, Nat.mod_eq_of_lt hb] at low
  exact ⟨low, Nat.eq_of_mul_eq_mul_left (n := base) (by omega) (by omega)⟩

theorem digits_lt {base a high size : Nat} (ha : a < base) (small : high < size) :
    a + base * high < base * size := by
  have := Nat.mul_le_mul_left base (Nat.succ_le_of_lt small)
  rw [Nat.mul_succ] at this
  omega

theorem Cell.code_eq (cell : Cell n k) :
    cell.code = cell.1.val + k * (cell.2.map (·.val + 1)).getD 0 := by
  obtain ⟨_, _ | _⟩ := cell <;> rfl

theorem Cell.code_lt (cell : Cell n k) : cell.code < k * (n + 1) := by
  rw [cell.code_eq]
  exact digits_lt cell.1.isLt (by cases cell.2 <;> simp)

theorem Cell.code_injective {a b : Cell n k} (same : a.code = b.code) : a = b := by
  rw [a.code_eq, b.code_eq] at same
  have ⟨symbol, state⟩ := digits_injective a.1.isLt b.1.isLt same
  refine Prod.ext (Fin.ext symbol) ?_
  revert state
  cases a.2 <;> cases b.2 <;> simp [Fin.ext_iff]

/-- The state in which the head leaves this cell by `offset`, if it does. -/
def leaving (M : TuringMachine n k) (offset : Int) (cell : Cell n k) : Option (Fin n) :=
  cell.2.bind fun state => (M.rule state cell.1).bind fun (_, move, next) =>
    if move.offset = offset then some next else none

def nextCell (M : TuringMachine n k) (left own right : Cell n k) : Cell n k :=
  match own.2 with
  | none => (own.1, (leaving M 1 left).or (leaving M (-1) right))
  | some state => match M.rule state own.1 with
    | none => own
    | some (write, _, _) => (write, leaving M 0 own)

theorem leaving_cellAt (M : TuringMachine n k) (c : Configuration n k) (offset place : Int) :
    leaving M offset (cellAt c place) = (M.rule c.state (c.tape c.head)).bind fun (_, move, next) =>
      if place = c.head ∧ move.offset = offset then some next else none := by
  by_cases here : place = c.head <;> simp [leaving, cellAt, here]

/-- At an end of the stretch a cell stands in for its missing neighbour, which has no head. -/
theorem nextCell_cellAt (M : TuringMachine n k) (c : Configuration n k) {left place right : Int}
    (before : left = place - 1 ∨ (left = place ∧ place ≤ c.head))
    (after : right = place + 1 ∨ (right = place ∧ c.head ≤ place)) :
    nextCell M (cellAt c left) (cellAt c place) (cellAt c right) = cellAt (M.step c) place := by
  simp only [nextCell, leaving_cellAt]
  by_cases here : place = c.head <;>
    rcases rule : M.rule c.state (c.tape c.head) with _ | ⟨write, move, next⟩ <;>
    simp [cellAt, TuringMachine.step, here, rule]
  · grind
  · cases move <;> simp [Move.offset] <;> grind

theorem exists_step_layer (M : TuringMachine n k) :
    ∃ layer : Layer R 6 2 ((k * (n + 1)) ^ 3), layer.heads.length = 2 ∧
      ∀ (first : Int) (cells : Nat) (c : Configuration n k),
        first ≤ c.head ∧ c.head < first + cells →
        layer.apply hardAttention (tapeTokens first cells c) =
          tapeTokens first cells (M.step c) := by
  have decodes (z : Nat) : ∃ result, ∀ left own right : Cell n k,
      own.code + k * (n + 1) * (left.code + k * (n + 1) * right.code) = z →
      result = (nextCell M left own right).code := by
    by_cases found : ∃ left own right : Cell n k,
        own.code + k * (n + 1) * (left.code + k * (n + 1) * right.code) = z
    · obtain ⟨left, own, right, rfl⟩ := found
      refine ⟨(nextCell M left own right).code, fun _ _ _ same => ?_⟩
      have ⟨first, rest⟩ := digits_injective (Cell.code_lt _) (Cell.code_lt _) same
      have ⟨second, third⟩ := digits_injective (Cell.code_lt _) (Cell.code_lt _) rest
      rw [Cell.code_injective first, Cell.code_injective second, Cell.code_injective third]
    · exact ⟨0, fun _ _ _ same => (found ⟨_, _, _, same⟩).elim⟩
  have ⟨rule, follows⟩ := Classical.axiomOfChoice decodes
  have ⟨layer, two, applies⟩ := exists_row_layer (R := R) (k * (n + 1)) ((k * (n + 1)) ^ 3) rule
  refine ⟨layer, two, fun first cells c inside => (applies _ _ fun i => ?_).trans ?_⟩
  · rw [Nat.pow_succ', Nat.pow_two]
    exact digits_lt (Cell.code_lt _) (digits_lt (Cell.code_lt _) (Cell.code_lt _))
  · refine congrArg rowTokens (funext fun i => (follows _ _ _ _ rfl).trans ?_)
    have := i.isLt
    rw [nextCell_cellAt M c (by simp only [leftOf]; omega) (by simp only [rightOf]; omega)]

theorem head_near_start (M : TuringMachine n k) (word : List (Fin k)) (t : Nat) :
    -(t : Int) ≤ (M.run word t).head ∧ (M.run word t).head ≤ t := by
  induction t with
  | zero => simp [TuringMachine.run]
  | succ t ih =>
    simp only [TuringMachine.run, TuringMachine.step]
    split
    · omega
    · next move _ _ => cases move <;> simp only [Move.offset] <;> omega

end AttnProof.BP
