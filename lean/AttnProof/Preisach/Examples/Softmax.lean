import AttnProof.Preisach.Claims.Softmax

/-! # The averaging head forgets a first bit, and a ReLU unit is Lipschitz -/
namespace AttnProof.Preisach.Examples.Softmax
open BitNetworks

theorem mean_forgets : ∃ T, ∀ t, T ≤ t →
    abs (meanNetwork.output (· == 0) t - meanNetwork.output (fun _ => false) t) ≤
      (1 / 100 : Real) :=
  (softmax_forgets_early_letters meanNetwork_regular 1 (ε := 1 / 100) (by grind)).imp
    fun _ near t => near _ _ t fun | _ + 1, _ => rfl

theorem mean_is_no_range : ∃ T, ∀ t, T ≤ t →
    ∃ word, (2 / 5 : Real) < abs (meanNetwork.output word t - bitRange (upTo word t)) :=
  range_separates_pal_from_softmax.2 2 1 meanNetwork meanNetwork_regular _ (by grind)

theorem range_is_no_mean : ∃ word, ∀ y ∈ rangeNetwork.output (upTo word 4),
    (1 / 4 : Real) < abs (y - bitMean (upTo word 4)) :=
  mean_separates_softmax_from_pal.2 2 rangeNetwork fun _ _ => rfl

theorem counted_range_is_no_mean : ¬ ∀ word t,
    { rangeNetwork with embed := fun (t : Nat) bit c => token bit c + (t : Real) }.output
      (upTo word t) =
      some (bitMean (upTo word t)) :=
  codes_do_not_give_the_mean _

theorem relu_unit : Lipschitz fun x : Vec Real 2 => 3 * relu (x 0 - x 1 + 1) := fun _ =>
  ⟨6, fun x y δ _ _ near => by
    have := abs_le.mp (near 0)
    have := abs_le.mp (near 1)
    rw [abs_le]
    grind only [relu]⟩

end AttnProof.Preisach.Examples.Softmax
