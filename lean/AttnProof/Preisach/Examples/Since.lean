import AttnProof.Preisach.Claims.Since
import AttnProof.Preisach.Examples.Switch
import AttnProof.Preisach.Proofs.Stutter

/-! # Both directions at work, and a language that strict Since would add -/
namespace AttnProof.Preisach.Examples.Since
open Examples.Switch

/-- There is no 0 after the last 2. -/
def noZeroSinceTwo : SinceFormula (Fin 3) := .since (.not (.letter 0)) (.letter 2)

theorem formula_has_network : ∃ (d : Nat) (net : Network Rat (Fin 3) Bool d), net.Proper ∧
    net.Positionless ∧ net.Decides fun word => noZeroSinceTwo.Holds word (word.length - 1) :=
  (networks_are_since_logic three_letters _).mpr ⟨noZeroSinceTwo, fun _ _ => .rfl⟩

theorem flipFlop_has_formula :
    ∃ φ : SinceFormula (Fin 3), φ.Defines fun word => flipFlop.output word = some true :=
  (networks_are_since_logic three_letters _).mp ⟨2, flipFlop,
    by unfold Network.Proper Measure.Proper; decide +kernel, fun _ _ => rfl, fun _ _ => .rfl⟩

/-- Strict Since can say that the letter before the last is 2. Non-strict Since cannot. -/
theorem no_formula_for_previous :
    ¬ ∃ φ : SinceFormula (Fin 3), φ.Defines fun word => word.reverse[1]? = some 2 := by
  intro defined
  have ⟨_, net, _, plain, decides⟩ :=
    (networks_are_since_logic (R := Rat) three_letters _).mpr defined
  have same : net.output [2, 2] = net.output [2] := Stutter.output_repeat plain [] 2 []
  exact nomatch (decides [2] nofun).mp (same ▸ (decides [2, 2] nofun).mpr rfl)

end AttnProof.Preisach.Examples.Since
