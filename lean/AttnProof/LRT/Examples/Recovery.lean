import AttnProof.LRT.Claims.Recovery
import AttnProof.LRT.Examples.Testing

/-! # A statistic that is the log ratio plus 1 -/
namespace AttnProof.LRT.Examples.Recovery
open Testing

noncomputable def statistic (x : Fin 3) : Real := log (alternative x / null x) + 1

theorem some_readout_is_best : ∃ slope bias,
    BestLogits (1 / 2) (1 / 2) null alternative fun x => slope * statistic x + bias :=
  (affine_recovery_is_necessary_and_sufficient (by grind) likelihoods statistic).mpr
    ⟨1, -1, fun x => by rw [statistic]; grind⟩

/-- Without that readout, the statistic is not the best logit. -/
theorem statistic_is_not_best : ¬ BestLogits (1 / 2) (1 / 2) null alternative statistic :=
  fun best => by
    have := (best_logits_are_unique (by grind) likelihoods statistic).mp best 0
    rw [statistic, show (1 / 2 / (1 / 2) : Real) = 1 by grind, log_one] at this
    grind

end AttnProof.LRT.Examples.Recovery
