import AttnProof.Foundation.Real
import AttnProof.Preisach.Claims.Efo
import AttnProof.Preisach.Examples.Switch

/-! # EFO on particular histories -/
namespace AttnProof.Preisach.Examples.Efo
open Preisach.Efo Examples.Switch

/-- Repeats and in-between samples go. The ends stay, and so does the loop that 5 wipes out. -/
theorem turning_points :
    turningPoints ([0, 0, 1, 3, 3, 2, 1, 2, 5, 4, 4] : List Rat) = [0, 3, 1, 5, 4] := by
  decide +kernel

/-- A sum counts the turning points of at least 3. -/
theorem counts_high_points :
    (Term.sum (.atLeast 0 3) (.const 1)).value ([0, 3, 1, 5, 4] : List Rat) = 3 := by decide +kernel

theorem head_is_term : ∃ t : Term Rat 0, ∀ u, t.value (turningPoints u) =
    multiHead [head] (u.map (affineToken (fun _ => -2) fun _ => 1)) 1 :=
  one_layer_is_efo_term _ _ _ _

theorem second_is_hidden :
    ¬ ∃ φ : Formula Real 0, ∀ u, φ.holds (turningPoints u) ↔ SecondAtLeast 2 u :=
  efo_cannot_read_second_sample 2

theorem second_is_first_order :
    ∃ φ : Formula Real 0, φ.firstOrder ∧ ∀ u, φ.holds u ↔ SecondAtLeast 2 u :=
  first_order_reads_second_sample 2

theorem rational_two_layers : ∃ net : Network Rat Rat Bool 1,
    ∀ property : List Rat → Prop, ¬ net.Decides fun u => property (turningPoints u) :=
  have ⟨net, _, _, _, _, _, escapes⟩ := two_layers_see_past_turning_points (R := Rat)
  ⟨net, escapes⟩

theorem real_networks : ¬ NetworksAreInEfo Real := networks_are_not_in_efo

end AttnProof.Preisach.Examples.Efo
