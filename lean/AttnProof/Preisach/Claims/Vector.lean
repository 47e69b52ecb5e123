import AttnProof.Preisach.Proofs.Machines.Heads
import AttnProof.Preisach.Proofs.Machines.Reduction

/-! # One head on a two-dimensional signal, with a ReLU MLP, is Turing-complete -/
namespace AttnProof.Preisach.Machines

variable (R : Type) [OrderedField R] {n k N t : Nat}

/-- `preisach.vector` (summary, on vector PAL).

After `2t` tokens, the last token and the head's relays show the Turing machine's state and its
whole tape after `t` steps. Half of each level holds the left stack, and half the right. -/
theorem vector_layer_runs_turing (M : TuringMachine n k) (word : List (Fin k))
    (deep : word.length + t ≤ N) :
    let layer := M.toStacks.vectorLayer R
    let tokens := layer.run N (prompt R (M.firstControl word) word.tail) (2 * t)
    ∃ c, M.Represents c (M.run word t) ∧
      latest tokens = restToken k c.state c.left.length c.right.length ∧
      readStack k (fun level => (layer.head.states tokens level).take (base k)) N = c.left ∧
      readStack k (fun level => (layer.head.states tokens level).drop (base k)) N = c.right := by
  have : word.tail.length ≤ word.length := by rw [List.length_tail]; omega
  refine ⟨_, represents_run M word t, ?_⟩
  rw [vectorLayer_run R _ _ _ (by omega)]
  simp only [StackMachine.vectorLayer, plane_states]
  exact history_at_rest R _ _ _ (by omega)

/-- `preisach.vector` (summary, on vector PAL).

After any number of tokens, more levels change neither the tokens nor the head's one value,
whose two digits in base `k + 1` are the tops of the two stacks. -/
theorem vector_head_gives_both_tops (M : StackMachine n k) (start : Fin n) (word : List (Fin k))
    (deep : word.length + (t + 1) / 2 ≤ N) :
    let layer := M.vectorLayer R
    let tokens := layer.run N (prompt R start word) t
    let c := M.run start word ((t + 1) / 2)
    tokens = layer.run (word.length + t / 2) (prompt R start word) t ∧
      layer.head.value N tokens =
        ((code c.left.head? * (k + 1) + code c.right.head? : Nat) : R) := by
  simp only [vectorLayer_run R M start word (t := t) (N := N) (by omega)]
  exact ⟨(vectorLayer_run R M start word (Nat.le_refl _)).symm,
    (history_values R M start word deep).2.2⟩

/-- `preisach.vector` (summary, on vector PAL).

The halt coordinate is 1 at some time exactly when the Turing machine halts on the word. -/
theorem vector_layer_halts_iff (M : TuringMachine n k) (word : List (Fin k)) :
    (∃ t N, word.length + t / 2 ≤ N ∧
      latest ((M.toStacks.vectorLayer R).run N (prompt R (M.firstControl word) word.tail) t)
        haltSlot = 1) ↔ M.Halts word :=
  (flag_iff_halts _ _ _ fun _ => vectorLayer_run R _ _ _ (by rw [List.length_tail]; omega)).trans
    (halts_toStacks M word)

end AttnProof.Preisach.Machines
