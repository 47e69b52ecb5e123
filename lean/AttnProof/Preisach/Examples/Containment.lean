import AttnProof.Foundation.Real
import AttnProof.Preisach.Claims.Containment
import AttnProof.Preisach.Examples.Switch

/-! # A flip-flop as attention -/
namespace AttnProof.Preisach.Examples.Containment
open Examples.Switch

/-- Token 3 takes the later of two best scores, and does not see the better one after it. -/
theorem rightmost_of_the_past :
    List.ofFn (rightmostAttention (R := Rat) (n := 5) 3 [1, 3, 3, 0, 5].get) = [0, 0, 1, 0, 0] := by
  decide +kernel

theorem flipFlop_as_attention : ∃ (width : Nat) (twin : CausalNetwork Rat (Fin 3) Bool width 1),
    twin.output = flipFlop.output ∧ twin.layers.length = 1 ∧ twin.Positionless :=
  have ⟨width, twin, same, depth, plain⟩ := attention_simulates_pal flipFlop
  ⟨width, twin, same, depth, plain fun _ _ => rfl⟩

theorem real_comparable : ¬ PalAndAttentionAreIncomparable Real := pal_and_attention_are_comparable

end AttnProof.Preisach.Examples.Containment
