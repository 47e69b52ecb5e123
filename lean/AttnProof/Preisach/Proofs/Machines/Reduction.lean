import AttnProof.Preisach.Spec.Machines.Reduction

/-! # One step of the two-stack machine is one step of the Turing machine -/
namespace AttnProof.Preisach.Machines

variable {n k : Nat} {M : TuringMachine n k} {s : Stacks (n * k) k} {c : Configuration n k}

theorem stateOf_control (q : Fin n) (a : Fin k) : stateOf (control q a) = q := by
  apply Fin.ext
  show (q * k + a) / k = q
  rw [Nat.mul_comm, Nat.mul_add_div a.pos, Nat.div_eq_of_lt a.isLt, Nat.add_zero]

theorem scannedOf_control (q : Fin n) (a : Fin k) : scannedOf (control q a) = a :=
  Fin.ext (Nat.mul_add_mod_of_lt a.isLt)

private theorem getD_tail {α : Type} (xs : List α) (i : Nat) (x : α) :
    xs.tail.getD i x = xs.getD (i + 1) x := by cases xs <;> rfl

private theorem getD_head {α : Type} (xs : List α) (x : α) : xs.head?.getD x = xs.getD 0 x := by
  cases xs <;> rfl

theorem TuringMachine.Represents.halted (h : M.Represents s c) :
    M.toStacks.halted s = M.halted c := by
  simp only [StackMachine.halted, TuringMachine.halted, toStacks, h.1, stateOf_control,
    scannedOf_control, Option.isNone_map]

theorem TuringMachine.Represents.step (h : M.Represents s c) :
    M.Represents (M.toStacks.step s) (M.step c) := by
  have ⟨state, left, right⟩ := h
  simp only [StackMachine.step, TuringMachine.step, toStacks, state, stateOf_control,
    scannedOf_control]
  match M.rule c.state (c.tape c.head) with
  | none => exact h
  | some (write, move, next) =>
    cases move <;>
      simp only [Represents, Option.map_some, Op.apply, Move.offset, getD_tail, getD_head] <;>
      refine ⟨congrArg _ ?_, fun i => ?_, fun i => ?_⟩
    case left.refine_3 | right.refine_2 =>
      cases i <;> simp only [List.getD_cons_zero, List.getD_cons_succ, left, right] <;>
        clear left right state h <;> grind
    all_goals
      try simp only [left, right]
      clear left right state h
      grind

theorem represents_run (M : TuringMachine n k) (word : List (Fin k)) (t : Nat) :
    M.Represents (M.toStacks.run (M.firstControl word) word.tail t) (M.run word t) := by
  induction t with
  | succ t ih => exact ih.step
  | zero =>
    refine ⟨by cases word <;> rfl, fun i => ?_, fun i => ?_⟩ <;>
      simp only [StackMachine.run, TuringMachine.run]
    · rw [if_neg (by omega), List.getD_nil]
    · rw [if_pos (by omega), getD_tail]
      congr 1
      omega

theorem halts_toStacks (M : TuringMachine n k) (word : List (Fin k)) :
    M.toStacks.Halts (M.firstControl word) word.tail ↔ M.Halts word :=
  exists_congr fun t => by rw [(represents_run M word t).halted]

end AttnProof.Preisach.Machines
