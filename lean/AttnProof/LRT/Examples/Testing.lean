import AttnProof.LRT.Claims.Testing
import AttnProof.Foundation.Real

/-! # Two distributions on three outcomes, whose likelihood ratios are 1/3, 1 and 3 -/
namespace AttnProof.LRT.Examples.Testing

def three (a b c : Real) : Fin 3 → Real := fun x => if x = 0 then a else if x = 1 then b else c

noncomputable def null := three (1 / 2) (1 / 3) (1 / 6)

noncomputable def alternative := three (1 / 6) (1 / 3) (1 / 2)

/-- The ratio test at k = 1, which tosses a coin on the tie. Its size is 1/3. -/
noncomputable def ratioTest := three 0 (1 / 2) 1

/-- A test of the same size that ignores the outcome. -/
noncomputable def blindTest := three (1 / 3) (1 / 3) (1 / 3)

theorem rates : rejectionRate null ratioTest = 1 / 3 ∧ rejectionRate null blindTest = 1 / 3 ∧
    rejectionRate alternative ratioTest = 2 / 3 ∧ rejectionRate alternative blindTest = 1 / 3 := by
  simp [rejectionRate, List.finRange_succ, null, alternative, ratioTest, blindTest, three]
  grind

theorem ratio_test_beats_blind_test :
    rejectionRate alternative blindTest ≤ rejectionRate alternative ratioTest :=
  ratio_test_is_most_powerful (p₀ := null) (k := 1) (by grind)
    (by simp [Fin.forall_fin_succ, null, alternative, ratioTest, three]; grind)
    (by simp [Fin.forall_fin_succ, null, alternative, ratioTest, three]; grind)
    (by simp [IsTest, blindTest, three]; grind)
    (by rw [rates.1, rates.2.1]; exact Std.le_refl _)

/-- The bound on the size matters: always rejecting has more power. -/
theorem larger_test_has_more_power :
    rejectionRate alternative ratioTest < rejectionRate alternative fun _ => 1 := by
  rw [rates.2.2.1]
  simp [rejectionRate, List.finRange_succ, alternative, three]
  grind

theorem likelihoods : ∀ x, 0 < null x ∧ 0 < alternative x := by
  simp [Fin.forall_fin_succ, null, alternative, three]
  grind

theorem posterior_at_last : posterior (3 / 4) (1 / 4) null alternative 2 = 1 / 2 := by
  simp [posterior, null, alternative, three]
  grind

/-- Predicting the prior everywhere is worse than the posterior. -/
theorem posterior_beats_prior :
    crossEntropy (3 / 4) (1 / 4) null alternative (posterior (3 / 4) (1 / 4) null alternative) <
      crossEntropy (3 / 4) (1 / 4) null alternative fun _ => 1 / 4 :=
  posterior_minimises_cross_entropy (by grind) likelihoods (by grind) fun same => by
    have := (congrFun same 2).trans posterior_at_last
    clear same
    grind

theorem posterior_logit_at_last : logit (posterior (3 / 4) (1 / 4) null alternative 2) =
    log (alternative 2 / null 2) + log (1 / 4 / (3 / 4)) :=
  posterior_logit_is_log_ratio (by grind) likelihoods 2

end AttnProof.LRT.Examples.Testing
