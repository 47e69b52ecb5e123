import AttnProof.Preisach.Claims.Retrieval
import AttnProof.Preisach.Examples.Switch

/-! # Fetching the second and the third letter -/
namespace AttnProof.Preisach.Examples.Retrieval
open Examples.Switch

theorem switch_misses_second : ¬ ReturnsLetter (switch fun a => if a then 1 else 0).output 2 :=
  no_random_access Bool.false_ne_true (Nat.le_refl 2) fun _ _ => rfl

theorem third_of_four_letters : ∃ net : Network Rat (Fin 4) (Fin 4) 5, ReturnsLetter net.output 3 :=
  have ⟨net, _, _, _, returns⟩ := pal_fetches_with_positions (R := Rat) (p := 3) 3 (by decide)
  ⟨net, returns⟩

theorem gate_and_latch_runs :
    (Preisach.Retrieval.gateAndLatch (R := Rat) 3 2).output [3, 0, 2, 1] = some 2 := by
  decide +kernel

theorem third_value : ∃ head : Head Rat 5 1, ∀ values : Fin 4 → Rat,
    head.attend hardAttention (fun j => placedToken j (values j)) 3 4 = values 2 :=
  have ⟨head, fetches⟩ := attention_fetches_with_positions (R := Rat) 2
  ⟨head, fun values => fetches 4 values (by decide) 3⟩

end AttnProof.Preisach.Examples.Retrieval
