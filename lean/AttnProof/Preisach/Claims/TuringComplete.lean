import AttnProof.Preisach.Proofs.Machines.Heads
import AttnProof.Preisach.Proofs.Machines.Reduction

/-!
# One layer of two Preisach heads and a ReLU MLP is Turing-complete

The layer is built from the machine alone, and the word enters as a prompt. `N` is the number of
levels of relays in use. Each statement holds for every `N` that is large enough.
-/
namespace AttnProof.Preisach.Machines

variable (R : Type) [OrderedField R] {n k N t : Nat}

/-- `preisach.turing-complete` (summary, on Turing completeness).

Two tokens make one step of a two-stack machine. The token after a step holds the state and the
two depths, and nothing else. The stacks are in the relays of the two heads. -/
theorem layer_runs_two_stacks (M : StackMachine n k) (start : Fin n) (word : List (Fin k))
    (deep : word.length + t ≤ N) :
    let tokens := (M.layer R).run N (prompt R start word) (2 * t)
    let c := M.run start word t
    latest tokens = restToken k c.state c.left.length c.right.length ∧
      (M.layer R).heads.map (fun head => readStack k (head.states tokens) N) =
        [c.left, c.right] := by
  have ⟨token, left, right⟩ := history_at_rest R M start word deep
  simp only [layer_run R M start word (t := 2 * t) (N := N) (by omega)]
  exact ⟨token, by rw [← left, ← right]; rfl⟩

/-- `preisach.turing-complete` (summary, on Turing completeness).

After any number of tokens, more levels change neither the tokens nor the heads' values, which
are the tops of the stacks. So each head's sum over all levels exists. -/
theorem deeper_levels_change_nothing (M : StackMachine n k) (start : Fin n) (word : List (Fin k))
    (deep : word.length + (t + 1) / 2 ≤ N) :
    let tokens := (M.layer R).run N (prompt R start word) t
    let c := M.run start word ((t + 1) / 2)
    tokens = (M.layer R).run (word.length + t / 2) (prompt R start word) t ∧
      (M.layer R).heads.map (·.value N tokens) =
        [(code c.left.head? : R), (code c.right.head? : R)] := by
  have ⟨left, right, _⟩ := history_values R M start word deep
  simp only [layer_run R M start word (t := t) (N := N) (by omega)]
  exact ⟨(layer_run R M start word (Nat.le_refl _)).symm, by rw [← left, ← right]; rfl⟩

/-- `preisach.turing-complete` (summary, on Turing completeness).

Every relay of the layer turns on above where it turns off. -/
theorem layer_is_proper (M : StackMachine n k) :
    ∀ head ∈ (M.layer R).heads, ∀ level, (head.levels level).Proper := by
  have proper (level : Nat) : (stackLevel k level : Measure R R).Proper :=
    List.forall_mem_map.mpr fun j _ => stackRelay_proper k level j
  exact List.forall_mem_cons.mpr ⟨proper, List.forall_mem_singleton.mpr proper⟩

/-- `preisach.turing-complete` (summary, on Turing completeness).

A two-stack machine follows any Turing machine step for step, and halts when it does. -/
theorem two_stacks_run_turing (M : TuringMachine n k) (word : List (Fin k)) (t : Nat) :
    let c := M.toStacks.run (M.firstControl word) word.tail t
    M.Represents c (M.run word t) ∧ M.toStacks.halted c = M.halted (M.run word t) :=
  ⟨represents_run M word t, (represents_run M word t).halted⟩

/-- `preisach.turing-complete` (summary, on Turing completeness).

After `2t` tokens, the last token and the relays show the Turing machine's state and its whole
tape after `t` steps. -/
theorem layer_runs_turing (M : TuringMachine n k) (word : List (Fin k))
    (deep : word.length + t ≤ N) :
    let layer := M.toStacks.layer R
    let tokens := layer.run N (prompt R (M.firstControl word) word.tail) (2 * t)
    ∃ c, M.Represents c (M.run word t) ∧
      latest tokens = restToken k c.state c.left.length c.right.length ∧
      layer.heads.map (fun head => readStack k (head.states tokens) N) = [c.left, c.right] :=
  ⟨_, represents_run M word t,
    layer_runs_two_stacks R _ _ _ (by rw [List.length_tail]; omega)⟩

/-- `preisach.turing-complete` (summary, on Turing completeness).

The halt coordinate is 1 in the first token of each step that finds the Turing machine halted,
and 0 in every other token. -/
theorem halt_flag_shows_halting (M : TuringMachine n k) (word : List (Fin k))
    (deep : word.length + t / 2 ≤ N) :
    latest ((M.toStacks.layer R).run N (prompt R (M.firstControl word) word.tail) t) haltSlot =
      if t % 2 = 1 ∧ M.halted (M.run word (t / 2)) then 1 else 0 := by
  rw [layer_run R _ _ _ (by rw [List.length_tail]; omega), halt_flag,
    (represents_run M word _).halted]

/-- `preisach.turing-complete` (summary, on Turing completeness).

The halt coordinate is 1 at some time exactly when the Turing machine halts on the word. -/
theorem layer_halts_iff (M : TuringMachine n k) (word : List (Fin k)) :
    (∃ t N, word.length + t / 2 ≤ N ∧
      latest ((M.toStacks.layer R).run N (prompt R (M.firstControl word) word.tail) t) haltSlot =
        1) ↔ M.Halts word :=
  (flag_iff_halts _ _ _ fun _ => layer_run R _ _ _ (by rw [List.length_tail]; omega)).trans
    (halts_toStacks M word)

end AttnProof.Preisach.Machines
