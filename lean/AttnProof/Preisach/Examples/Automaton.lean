import AttnProof.Preisach.Claims.Automaton
import AttnProof.Preisach.Examples.Switch

/-! # A flip-flop, and a network that computes parity by feedback -/
namespace AttnProof.Preisach.Examples.Automaton
open Examples.Switch

theorem two_letters : FiniteAlphabet Bool := ⟨[false, true], by decide⟩

theorem flipFlop_is_finite : ∃ (N : Nat) (automaton : Automaton (Fin 3) (Option Bool) N),
    ∀ word, automaton.output word = flipFlop.output word :=
  network_is_finite_automaton three_letters fun _ _ => rfl

/-- The input `true` flips the last answer, and `false` holds it. -/
def toggle : Network Rat (Bool × Bool) Bool 2 :=
  switch fun (input, last) => if input then (if last then -1 else 1) else 0

/-- Feedback adds power: with it a network does see repeats. -/
theorem toggle_sees_repeats :
    [[true], [true, true], [true, true, true, false]].map (toggle.fedBack false) =
      [true, false, true] := by decide +kernel

theorem toggle_is_finite : ∃ (N : Nat) (automaton : Automaton Bool Bool N),
    ∀ inputs, automaton.output inputs = toggle.fedBack false inputs :=
  fed_back_network_is_finite_automaton two_letters (fun _ _ => rfl) false

theorem switch_cannot_count : ¬ (switch fun a => if a then 1 else -1).Decides EqualCounts :=
  network_cannot_count fun _ _ => rfl

theorem toggle_cannot_count :
    ¬ ∀ word, word ≠ [] → (toggle.fedBack false word = false ↔ EqualCounts word) :=
  fed_back_network_cannot_count two_letters (fun _ _ => rfl) false (· = false)

end AttnProof.Preisach.Examples.Automaton
