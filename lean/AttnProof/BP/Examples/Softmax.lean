import AttnProof.BP.Claims.Softmax
import AttnProof.BP.Examples.Construction
import AttnProof.Foundation.Enclosure

/-! # The softmax bound is small at the sizes that the exported model runs -/
namespace AttnProof.BP.Examples.Softmax
open Construction

/-- The alarm network compiles to about 6,500 tokens and at most 64 layers. -/
theorem bound_is_small_for_alarm : softmaxErrorBound 6500 64 20 1024 < (ofRat 1e-9 : Real) := by
  have decay := Enclosure.le_expUp (R := Real) (x := -1024) (by decide +kernel)
  have small : 6 * 12 ^ 64 * ((6500 : Nat) : Rat) * (1 + 20) * Enclosure.expUp (-1024) < 1e-9 := by
    decide +kernel
  have scaled := mul_le_mul_left decay
    (ofRat_nonneg.mpr (show 0 ≤ 6 * 12 ^ 64 * ((6500 : Nat) : Rat) * (1 + 20) by decide +kernel))
  rw [← ofRat_mul] at scaled
  refine Std.lt_of_le_of_lt (Std.le_trans (Std.le_of_eq ?_) scaled) (ofRat_lt_ofRat.mpr small)
  simp only [softmaxErrorBound, ofRat_mul, ofRat_pow, ofRat_add, ofRat_neg, ofRat_ofNat,
    ofRat_natCast]

theorem some_sharpness_suffices : ∃ enough : Real, ∀ sharpness, enough ≤ sharpness →
    softmaxErrorBound 3000000 108 745 sharpness < ofRat 1e-30 :=
  softmax_error_vanishes 3000000 108 (ofRat_pos.mpr (by decide +kernel))

theorem network_logs_bounded : ∀ factor ∈ network.factors, ∀ entry ∈ factor.entries,
    entry ≠ 0 → abs (log entry) ≤ 4 := by
  have between : ∀ factor ∈ Elimination.triangle.factors, ∀ entry ∈ factor.entries,
    entry = 0 ∨ (0 < entry ∧ entry ≤ 5 ∧ 1 / entry ≤ 5) := by decide +kernel
  simp only [network, FactorGraph.embed, List.forall_mem_map]
  intro factor isFactor entry isEntry nonzero
  rcases between factor isFactor entry isEntry with rfl | ⟨positive, upper, lower⟩
  · exact absurd ofRat_zero nonzero
  rw [← ofRat_pos (R := Real)] at positive
  rw [← ofRat_le_ofRat (R := Real)] at upper lower
  simp only [ofRat_div, ofRat_ofNat] at upper lower
  have above := log_le_sub_one positive
  have below := log_le_sub_one (div_pos (a := 1) (by grind) positive)
  rw [log_div (by grind) positive, log_one] at below
  clear between isFactor isEntry nonzero
  generalize 1 / (ofRat entry : Real) = inverse at *
  grind [abs_le]

/-- Sums and a product of entries of the first table, its zero among them. -/
def smallCircuit : Circuit where
  leaves := [.entry 0 0, .entry 0 1, .entry 0 2, .entry 0 4, .indicator 1 1]
  gates := [(.sum, 0, 1), (.sum, 5, 2), (.product, 3, 4)]
  outputs := [[6, 7]]
  depth := 2

theorem smallCircuit_within :
    ∀ i < smallCircuit.size, (smallCircuit.wire i).Within smallCircuit.size := by
  simp [smallCircuit, Circuit.size, Nat.forall_lt_succ_right, Circuit.wire, Wire.Within]

theorem small_circuit_is_close :
    abs (smallCircuit.answer gateLayer (softAttention 40) network [(1, 1)] 0 1 -
      smallCircuit.answer gateLayer hardAttention network [(1, 1)] 0 1) ≤
        softmaxErrorBound 8 2 4 40 :=
  softmax_answers_are_close smallCircuit network [(1, 1)] smallCircuit_within (by grind)
    (by grind) network_logs_bounded 0 1

/-- One circuit comes as close to the posterior as one likes, once softmax is sharp enough. -/
theorem softmax_approaches_posterior : ∃ circuit : Circuit, ∀ ε : Real, 0 < ε → ∃ sharpness,
    abs (circuit.answer gateLayer (softAttention sharpness) network [(2, 1)] 1 2 -
      ofRat (1 / 13)) < ε := by
  have ⟨circuit, close⟩ := softmax_computes_posteriors (R := Real) network.shape
  refine ⟨circuit, fun ε positive => ?_⟩
  have ⟨enough, small⟩ :=
    softmax_error_vanishes circuit.size circuit.depth (largestLog := 4) positive
  have close := close network rfl network_wellFormed 4 (abs enough) (by grind) (abs_nonneg _)
    network_logs_bounded _ seeing_last_possible 1 2 (by decide)
  rw [posterior_given_last] at close
  exact ⟨_, Std.lt_of_le_of_lt close (small _ (by clear close small; grind [abs]))⟩

end AttnProof.BP.Examples.Softmax
