import AttnProof.LRT.Claims.Gaussian
import AttnProof.Foundation.Real

/-! # The two log ratios in the plane, with 5/2 standing for √(2π) -/
namespace AttnProof.LRT.Examples.Gaussian

def point (a b : Real) : Vec Real 2 := fun i => if i = 0 then a else b

theorem mean_ratio :
    meanLogRatio (5 / 2) (point (3 / 5) (4 / 5)) (point 1 2) (point 2 4) = 22 / 5 :=
  (mean_log_ratio_is_linear (root := 5 / 2) (by grind) (point (3 / 5) (4 / 5)) (point 1 2)
    (point 2 4)).trans (by simp [dot, List.finRange_succ, point]; grind)

/-- The shift matters: 2 μ · x is not the log ratio. -/
theorem uncentred_score_is_wrong :
    meanLogRatio (5 / 2) (point (3 / 5) (4 / 5)) (point 1 2) (point 2 4) ≠
      2 * dot (point (3 / 5) (4 / 5)) (point 2 4) := by
  rw [mean_ratio]
  simp [dot, List.finRange_succ, point]
  grind

theorem variance_ratio : varianceLogRatio (5 / 2) 1 2 (point 2 4) = 2 * log (1 / 2) + 15 / 2 :=
  (variance_log_ratio_is_quadratic (root := 5 / 2) (σ₀ := 1) (σ₁ := 2) (by grind) (by grind)
    (by grind) (point 2 4)).trans (by simp [dot, List.finRange_succ, point]; grind)

end AttnProof.LRT.Examples.Gaussian
