import AttnProof.Foundation.Real
import AttnProof.Preisach.Claims.Rate
import AttnProof.Preisach.Examples.Switch

/-! # Rate independence, on particular operators and networks -/
namespace AttnProof.Preisach.Examples.Rate
open Examples.Switch

theorem integer_relays : RateIndependent (pal ([(⟨2, 0⟩, 1), (⟨5, 1⟩, 3)] : Measure Int Rat)) :=
  pal_is_rate_independent _

theorem falling_signal : RateIndependent fun u : List Rat =>
    multiHead [head] (u.map (affineToken (fun _ => -2) fun _ => 1)) :=
  heads_are_rate_independent _ _ _

/-- A peak is not between its neighbours, and it does count. -/
theorem peak_counts : pal head.measure [0, 2, 0] ≠ pal head.measure [0, 0] := by decide +kernel

theorem flipFlop_ignores_repeats : IgnoresRepeats flipFlop.output :=
  network_ignores_repeats fun _ _ => rfl

theorem real_softmax : ¬ IgnoresRepeats (lastSoftOutput RateCounterexamples.unitHead (2 : Real)) :=
  softmax_sees_repeats 2

theorem real_networks : ¬ NetworksAreRateIndependent Real := networks_are_not_rate_independent

theorem rational_position_code : ∃ net : Network Rat Rat Rat 2, ¬ IgnoresRepeats net.output :=
  have ⟨net, _, _, _, _, _, sees⟩ := position_code_sees_repeats (R := Rat)
  ⟨net, sees⟩

end AttnProof.Preisach.Examples.Rate
