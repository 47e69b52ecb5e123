import AttnProof.Preisach.Proofs.Machines.Lookup
import AttnProof.Preisach.Proofs.Machines.Moment
import AttnProof.Preisach.Proofs.Machines.Stack

/-! # The MLP runs the machine, with any attention that reads the two tops from the relays -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R : Type} [OrderedField R] {n k N : Nat} {tokens : List (Vec R (n + 7))}
  {attend : List (Vec R (n + 7)) → Vec R (n + 7)} {c : Stacks n k} {p p' : Bool}

/-- The relays on the two signal coordinates hold the stacks of `c`. -/
structure Holds (tokens : List (Vec R (n + 7))) (c : Stacks n k) (p p' : Bool) : Prop where
  left : Stores c.left p (tokens.map (· ⟨3, by omega⟩))
  right : Stores c.right p' (tokens.map (· ⟨4, by omega⟩))

def topsCode (c : Stacks n k) : Nat := code c.left.head? * (k + 1) + code c.right.head?

/-- `attend` writes the tops of any stacks of depth at most `N`. -/
def ReadsTops (k N : Nat) (attend : List (Vec R (n + 7)) → Vec R (n + 7)) : Prop :=
  ∀ tokens (c : Stacks n k) p p', Holds tokens c p p' → c.left.length ≤ N → c.right.length ≤ N →
    attend tokens = Slots.vec { tops := (topsCode c : R) }

private theorem Holds.act (h : Holds tokens c false false) (action : Fin n × Op k × Op k)
    (halted : Bool) :
    ∃ p p', Holds (tokens ++ [(acting action halted c.left.head? c.right.head?
        (scale k c.left.length) (scale k c.right.length)).vec])
      ⟨action.1, action.2.1.apply c.left, action.2.2.apply c.right⟩ p p' :=
  have ⟨p, left⟩ := h.left.op action.2.1
  have ⟨p', right⟩ := h.right.op action.2.2
  ⟨p, p', by rw [List.map_append]; exact left, by rw [List.map_append]; exact right⟩

private theorem Holds.rest (h : Holds tokens c p p') :
    Holds (tokens ++ [restToken k c.state c.left.length c.right.length]) c false false :=
  ⟨by rw [List.map_append]; exact h.left.rest, by rw [List.map_append]; exact h.right.rest⟩

private theorem holds_prompt (start : Fin n) (word : List (Fin k)) :
    Holds (prompt R start word) ⟨start, [], word⟩ false false := by
  induction word with
  | nil => exact Holds.rest (tokens := []) (c := ⟨start, [], []⟩) ⟨stores_nil, stores_nil⟩
  | cons a word ih =>
    have ⟨_, _, pushed⟩ := ih.act (start, .keep, .push a) false
    rw [prompt, List.append_cons]
    exact pushed.rest

theorem latest_snoc {d : Nat} (tokens : List (Vec R d)) (x : Vec R d) :
    latest (tokens ++ [x]) = x := List.getLastD_concat

/-- The tokens so far end in the moment `m` of the machine's run. -/
structure Reached (M : StackMachine n k) (tokens : List (Vec R (n + 7))) (m : Moment n k) :
    Prop where
  token : latest tokens = (M.slots R m).vec
  holds : ∃ p p', Holds tokens (M.stored m) p p'
  atRest : m.halfway = false → Holds tokens (M.stored m) false false

variable {M : StackMachine n k} {m : Moment n k}

private theorem Reached.tick (h : Reached M tokens m) :
    Reached M (tokens ++ [(M.slots R (M.tick m)).vec]) (M.tick m) :=
  match m with
  | ⟨c, false⟩ => ⟨latest_snoc .., by
      simp only [StackMachine.tick, StackMachine.stored, M.step_eq]
      exact (h.atRest rfl).act .., nofun⟩
  | ⟨_, true⟩ =>
    have ⟨_, _, holds⟩ := h.holds
    ⟨latest_snoc .., ⟨_, _, holds.rest⟩, fun _ => holds.rest⟩

private theorem table_at (M : StackMachine n k) (q : Nat) (a b : Option (Fin k)) (s t : R) :
    M.table ((q * (k + 1) + code a) * (k + 1) + code b) s t =
      if h : q < n then M.act ⟨q, h⟩ a b s t else resting (q - n) s t := by
  have digits (i : Nat) (a : Option (Fin k)) :
      (i * (k + 1) + code a) / (k + 1) = i ∧ (i * (k + 1) + code a) % (k + 1) = code a :=
    (Nat.div_mod_unique (Nat.succ_pos k)).mpr
      ⟨by rw [Nat.mul_comm, Nat.add_comm], Nat.lt_succ_of_le (code_le a)⟩
  simp only [StackMachine.table, digits, ofCode_code]

private theorem add_tops (x : Slots R) (y : R) (empty : x.tops = 0) :
    (fun c => x.vec c + Slots.vec { tops := y } c : Vec R (n + 7)) = { x with tops := y }.vec := by
  funext c
  simp only [Slots.vec, empty]
  split <;> grind

private theorem mlp_ticks (M : StackMachine n k) (m : Moment n k) :
    (M.mlp R).apply (fun c => (M.slots R m).vec c +
      Slots.vec { tops := (topsCode (M.stored m) : R) } c) = (M.slots R (M.tick m)).vec := by
  have unit (d : Nat) : (0 : R) ≤ scale k d ∧ (scale k d : R) ≤ 1 :=
    ⟨Std.le_of_lt (scale_pos k d), scale_le_one k d⟩
  obtain ⟨c, _ | _⟩ := m
  · rw [add_tops _ _ rfl, mlp_looks_up M (q := c.state) (phase := 0) rfl
      Semiring.natCast_zero.symm (Nat.zero_le 1) rfl (code_le _) (code_le _) (unit _) (unit _),
      Nat.zero_mul, Nat.zero_add, table_at, dif_pos c.state.isLt]
    rfl
  · have state : (M.slots R ⟨c, true⟩).state = oneHot (M.step c).state := by rw [M.step_eq]; rfl
    have left : (M.slots R ⟨c, true⟩).leftScale = scale k (M.step c).left.length := by
      rw [M.step_eq]; exact rescale_mul ..
    have right : (M.slots R ⟨c, true⟩).rightScale = scale k (M.step c).right.length := by
      rw [M.step_eq]; exact rescale_mul ..
    rw [add_tops _ _ rfl, state, left, right, mlp_looks_up M (q := (M.step c).state) (phase := 1)
      rfl Semiring.natCast_one.symm (Nat.le_refl 1) rfl (code_le _) (code_le _) (unit _) (unit _),
      table_at, dif_neg (by omega), Nat.one_mul, Nat.add_sub_cancel_left]
    rfl

private theorem Reached.next (h : Reached M tokens m) (reads : ReadsTops k N attend)
    (deep : (M.stored m).left.length ≤ N ∧ (M.stored m).right.length ≤ N) :
    (M.mlp R).apply (fun c => latest tokens c + attend tokens c) = (M.slots R (M.tick m)).vec := by
  have ⟨_, _, holds⟩ := h.holds
  rw [h.token, reads _ _ _ _ holds deep.1 deep.2, mlp_ticks]

variable (M) (start : Fin n) (word : List (Fin k))

/-- The tokens that the layer should generate. -/
def StackMachine.history (R : Type) [OrderedField R] (t : Nat) : List (Vec R (n + 7)) :=
  prompt R start word ++ (List.range t).map fun i => (M.slots R (M.moment start word (i + 1))).vec

private theorem history_succ (t : Nat) :
    M.history start word R (t + 1) =
      M.history start word R t ++ [(M.slots R (M.tick (M.moment start word t))).vec] := by
  simp only [StackMachine.history, List.range_succ, List.map_append, List.append_assoc,
    List.map_singleton, M.moment_succ start word t]

theorem reached_history (R : Type) [OrderedField R] (t : Nat) :
    Reached M (M.history start word R t) (M.moment start word t) := by
  induction t with
  | succ t ih => rw [history_succ, M.moment_succ]; exact ih.tick
  | zero =>
    have holds := holds_prompt (R := R) start word
    rw [show M.history start word R 0 = prompt R start word from List.append_nil _,
      show M.moment start word 0 = _ from M.moment_even start word 0]
    refine ⟨?_, ⟨_, _, holds⟩, fun _ => holds⟩
    cases word with
    | nil => rfl
    | cons a word => rw [prompt, List.append_cons, latest_snoc]; rfl

theorem generate_eq_history (reads : ReadsTops k N attend) {t : Nat}
    (deep : word.length + t / 2 ≤ N) :
    generate (M.mlp R) attend (prompt R start word) t = M.history start word R t := by
  induction t with
  | zero => exact (List.append_nil _).symm
  | succ t ih =>
    have := M.depth_le start word ((t + 1) / 2)
    rw [generate, ih (by omega), history_succ,
      (reached_history M start word R t).next reads (by rw [M.stored_moment]; omega)]

theorem halt_flag (R : Type) [OrderedField R] (t : Nat) :
    latest (M.history start word R t) haltSlot =
      if t % 2 = 1 ∧ M.halted (M.run start word (t / 2)) then 1 else 0 := by
  rw [(reached_history M start word R t).token, StackMachine.moment]
  by_cases odd : t % 2 = 1
  · simp only [odd, decide_true, true_and]; rfl
  · simp only [odd, decide_false, false_and, if_false]; rfl

/-- The halting statement, for any run that gives the right tokens. -/
theorem flag_iff_halts {run : Nat → Nat → List (Vec R (n + 7))} {size : Nat}
    (right : ∀ {N t}, size + t / 2 ≤ N → run N t = M.history start word R t) :
    (∃ t N, size + t / 2 ≤ N ∧ latest (run N t) haltSlot = 1) ↔ M.Halts start word := by
  constructor
  · intro ⟨t, N, deep, flag⟩
    rw [right deep, halt_flag] at flag
    split at flag
    next h => exact ⟨_, h.2⟩
    next => exact absurd flag Field.zero_ne_one
  · intro ⟨t, halted⟩
    refine ⟨2 * t + 1, _, Nat.le_refl _, ?_⟩
    rw [right (Nat.le_refl _), halt_flag, show (2 * t + 1) / 2 = t by omega,
      if_pos ⟨by omega, halted⟩]

end AttnProof.Preisach.Machines
