import AttnProof.Foundation.Real
import AttnProof.Preisach.Proofs.BitNetworks
import AttnProof.Preisach.Proofs.FewValues
import AttnProof.Preisach.Proofs.Stutter

/-!
# Preisach attention and softmax attention are incomparable

The inputs are bits, so nothing here rests on the jump of a relay at its threshold.
-/
namespace AttnProof.Preisach
open BitNetworks Lean.Grind

variable {X : Type} {d k : Nat}

private theorem archimedean : Fading.Archimedean Real := fun x =>
  have ⟨n, large⟩ := Real.Complete.exists_lt_two_pow Real.exists_least_upper_bound x
  ⟨2 ^ n, by rw [Semiring.natCast_pow, ← Semiring.ofNat_eq_natCast]; exact Std.le_of_lt large⟩

/-- `preisach.softmax-incomparable` (summary, on the separation in expressiveness).

Softmax attention forgets: in long inputs, whatever they are, the first letters hardly count. -/
theorem softmax_forgets_early_letters {net : SoftNetwork Real X d k} (regular : net.Regular)
    (early : Nat) {ε : Real} (pos : 0 < ε) :
    ∃ T, ∀ u v t, (∀ s, early ≤ s → u s = v s) → T ≤ t →
      abs (net.output u t - net.output v t) ≤ ε :=
  Fading.forgets archimedean regular early pos

/-- `preisach.softmax-incomparable` (summary, on the separation in expressiveness).

One Preisach layer gives the range of bits. At every large length, a softmax network of any depth
errs on it by almost 1/2, which is what the constant 1/2 achieves. -/
theorem range_separates_pal_from_softmax :
    (∃ net : Network Real Bool Real 2, net.Positionless ∧ net.Proper ∧ net.layers.length = 1 ∧
      ∀ word t, net.output (upTo word t) = some (bitRange (upTo word t))) ∧
    ∀ (d k : Nat) (rival : SoftNetwork Real Bool d k), rival.Regular → ∀ error : Real,
      error < 1 / 2 → ∃ T, ∀ t, T ≤ t →
        ∃ word, error < abs (rival.output word t - bitRange (upTo word t)) := by
  refine ⟨⟨rangeNetwork, fun _ _ => rfl, rangeNetwork_proper, rfl, rangeNetwork_output⟩,
    fun d k rival regular error small => ?_⟩
  have ⟨T, forgets⟩ := softmax_forgets_early_letters regular 1 (ε := 1 / 2 - error) (by grind)
  refine ⟨T + 1, fun t late => ?_⟩
  have near := forgets (· == 0) (fun _ => false) t (fun | _ + 1, _ => rfl) (by omega)
  have one : bitRange (upTo (· == 0) t) = (1 : Real) := if_pos
    ⟨List.mem_map.mpr ⟨0, by simp, rfl⟩, List.mem_map.mpr ⟨1, by simp; omega, rfl⟩⟩
  have zero : bitRange (upTo (fun _ => false) t) = (0 : Real) := if_neg (by simp [upTo])
  by_cases low : rival.output (· == 0) t < 1 - error
  · exact ⟨(· == 0), by rw [one]; clear forgets one zero; grind [abs]⟩
  · exact ⟨fun _ => false, by rw [zero]; clear forgets one zero; grind [abs]⟩

/-- `preisach.softmax-incomparable` (summary, on the separation in expressiveness).

One softmax head gives the mean of bits. A Preisach network of any depth without position codes
errs on it by more than 1/4, already on five bits. -/
theorem mean_separates_softmax_from_pal :
    (∃ net : SoftNetwork Real Bool 2 1, net.Regular ∧ (∀ t, net.embed t = net.embed 0) ∧
      net.layers.length = 1 ∧ ∀ word t, net.output word t = bitMean (upTo word t)) ∧
    ∀ (d : Nat) (rival : Network Real Bool Real d), rival.Positionless →
      ∃ word, ∀ y ∈ rival.output (upTo word 4), 1 / 4 < abs (y - bitMean (upTo word 4)) :=
  ⟨⟨meanNetwork, meanNetwork_regular, fun _ => rfl, rfl, meanNetwork_output⟩,
    fun _ _ plain => misses_mean (Stutter.output_repeat plain)⟩

/-- `preisach.softmax-incomparable` (summary, on the separation in expressiveness).

Whatever its position codes, no Preisach network gives the mean exactly at every length. -/
theorem codes_do_not_give_the_mean (rival : Network Real Bool Real d) :
    ¬ ∀ word t, rival.output (upTo word t) = some (bitMean (upTo word t)) :=
  FewValues.not_mean rival

end AttnProof.Preisach
