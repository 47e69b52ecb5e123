import AttnProof.Preisach.Proofs.Machines.FiniteFeedback
import AttnProof.Preisach.Proofs.Machines.Headless
import AttnProof.Preisach.Proofs.Machines.Reduction

/-!
# What the fed-back tokens contribute to Turing completeness

With exact numbers in them no head is needed. With finitely many of them no head is enough.
-/
namespace AttnProof.Preisach.Machines

variable (R : Type) [OrderedField R] {n k : Nat}

/-- `preisach.feedback-alone` (not known to be in the paper; bears on its Turing completeness).

A decoder with no head follows any Turing machine, in one token a step. The halt coordinate says
whether the step before found the machine halted. -/
theorem headless_layer_runs_turing (M : TuringMachine n k) :
    ∃ (hidden : Nat) (layer : Decoder R 6 hidden), layer.heads = [] ∧ ∀ word t N,
      ∃ c, M.Represents c (M.run word t) ∧
        latest (layer.run N [wholeToken R false ⟨M.firstControl word, [], word.tail⟩] t) =
          wholeToken R (t ≠ 0 && M.halted (M.run word (t - 1))) c := by
  have ⟨hidden, mlp, steps⟩ := Headless.exists_step (R := R) M.toStacks
  refine ⟨hidden, ⟨[], mlp⟩, rfl, fun word t N => ⟨_, represents_run M word t, ?_⟩⟩
  induction t with
  | zero => rfl
  | succ t ih =>
    rw [Decoder.run] at ih ⊢
    rw [generate, latest, List.getLastD_concat, ih]
    simp only [List.map_nil, multiHead, sum_nil, Lean.Grind.Semiring.add_zero]
    rw [steps, (represents_run M word t).halted]
    rfl

/-- `preisach.finite-feedback` (not known to be in the paper; bears on its Turing completeness).

If there are only `m` different tokens, a finite automaton gives the layer's next token. Its size
depends on `m` alone, and not on the number `N` of levels of relays in use. -/
theorem finite_feedback_is_finite_automaton (m : Nat) :
    ∃ states, ∀ (d hidden N : Nat) (layer : Decoder R d hidden) (token : Fin m → Vec R d),
      ∃ automaton : Automaton (Fin m) (Vec R d) states,
        ∀ word, automaton.output word = latest (layer.run N (word.map token) 1) :=
  FiniteFeedback.exists_automata m

end AttnProof.Preisach.Machines
