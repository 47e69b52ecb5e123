import AttnProof.LRT.Proofs.Gaussian

/-! # The log-likelihood ratios of the two tasks, in any dimension -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {d : Nat}

/-- `lrt.linear` (Appendix A.1, Equation 7, from Equations 3, 5 and 6).

For task A the log ratio is 2 μ · (x - k). -/
theorem mean_log_ratio_is_linear {root : R} (positive : 0 < root) (μ k x : Vec R d) :
    meanLogRatio root μ k x = 2 * dot μ fun i => x i - k i := by
  have one : (0 : R) < 1 := by grind
  rw [meanLogRatio, log_gaussian_ratio positive one one, log_div one one, dot, mul_sum]
  exact sum_congr (by grind)

/-- `lrt.quadratic` (Appendix A.2, Equation 9, from Equations 4 and 8).

For task B the log ratio is an affine function of the squared norm of x. -/
theorem variance_log_ratio_is_quadratic {root σ₀ σ₁ : R} (positive : 0 < root) (h₀ : 0 < σ₀)
    (h₁ : 0 < σ₁) (x : Vec R d) :
    varianceLogRatio root σ₀ σ₁ x =
      (d : R) * log (σ₀ / σ₁) + (1 / (σ₀ * σ₀) - 1 / (σ₁ * σ₁)) / 2 * dot x x := by
  rw [varianceLogRatio, log_gaussian_ratio positive h₀ h₁, sum_add, sum_const,
    List.length_finRange, dot, mul_sum]
  generalize 1 / (σ₀ * σ₀) = a, 1 / (σ₁ * σ₁) = b
  exact congrArg _ (sum_congr (by grind))

end AttnProof.LRT
