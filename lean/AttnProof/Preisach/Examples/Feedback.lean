import AttnProof.Preisach.Claims.Feedback
import AttnProof.Preisach.Examples.TuringComplete

/-! # The busy beaver with no head, and its two-headed layer on only two tokens -/
namespace AttnProof.Preisach.Machines.Examples

theorem beaver_halts_headless : ∃ (hidden : Nat) (layer : Decoder Rat 6 hidden), layer.heads = [] ∧
    latest (layer.run 0 [wholeToken Rat (k := 2) false ⟨beaver.firstControl [], [], []⟩] 7) 0 = 1 :=
  have ⟨hidden, layer, headless, runs⟩ := headless_layer_runs_turing Rat beaver
  have ⟨_, _, last⟩ := runs [] 7 0
  ⟨hidden, layer, headless, (congrFun last 0).trans rfl⟩

theorem two_tokens_make_an_automaton : ∃ states, ∀ N,
    ∃ automaton : Automaton (Fin 2) (Vec Rat 13) states, ∀ word, automaton.output word =
      latest ((beaver.toStacks.layer Rat).run N (word.map (restToken (n := 6) 2 0 0 ·.val)) 1) :=
  (finite_feedback_is_finite_automaton Rat 2).imp fun _ automata N =>
    automata _ _ N (beaver.toStacks.layer Rat) _

end AttnProof.Preisach.Machines.Examples
