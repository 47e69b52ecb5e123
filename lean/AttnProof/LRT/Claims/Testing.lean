import AttnProof.LRT.Proofs.Testing

/-! # Why a classifier should compute the likelihood ratio -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n : Nat}

/-- `lrt.neyman-pearson` (Section 2).

The Neyman-Pearson lemma. A test that rejects where p₁ > k p₀ and accepts where p₁ < k p₀ has
the most power of all tests, randomised or not, of at most its size. -/
theorem ratio_test_is_most_powerful {p₀ p₁ best other : Fin n → R} {k : R} (nonneg : 0 ≤ k)
    (rejects : ∀ x, k * p₀ x < p₁ x → best x = 1) (accepts : ∀ x, p₁ x < k * p₀ x → best x = 0)
    (test : IsTest other) (size : rejectionRate p₀ other ≤ rejectionRate p₀ best) :
    rejectionRate p₁ other ≤ rejectionRate p₁ best := by
  have net := sum_le_sum (xs := List.finRange n) fun x _ =>
    net_power_le (rejects x) (accepts x) (test x)
  have cost := mul_le_mul_left size nonneg
  simp only [sum_sub, ← mul_sum, rejectionRate] at net cost ⊢
  grind

/-- `lrt.bce-optimum` (Section 2, Equations 1 and 2).

Every prediction other than the posterior has a strictly greater cross-entropy. -/
theorem posterior_minimises_cross_entropy {prior₀ prior₁ : R} {p₀ p₁ predict : Fin n → R}
    (priors : 0 < prior₀ ∧ 0 < prior₁) (likelihoods : ∀ x, 0 < p₀ x ∧ 0 < p₁ x)
    (inside : ∀ x, 0 < predict x ∧ predict x < 1)
    (differs : predict ≠ posterior prior₀ prior₁ p₀ p₁) :
    crossEntropy prior₀ prior₁ p₀ p₁ (posterior prior₀ prior₁ p₀ p₁) <
      crossEntropy prior₀ prior₁ p₀ p₁ predict := by
  have ⟨wrong, differs⟩ := Classical.not_forall.mp (mt funext differs)
  have worse (x : Fin n) := log_score_lt (mul_pos priors.2 (likelihoods x).2)
    (mul_pos priors.1 (likelihoods x).1) (inside x)
  refine Lean.Grind.OrderedAdd.neg_lt_iff.mp ?_
  rw [crossEntropy, Lean.Grind.AddCommGroup.neg_neg]
  refine sum_lt_sum (fun x _ => ?_) (List.mem_finRange wrong) (worse wrong differs)
  by_cases same : predict x = posterior prior₀ prior₁ p₀ p₁ x
  · rw [same]; exact Std.le_refl _
  · exact Std.le_of_lt (worse x same)

/-- `lrt.bce-optimum` (Section 2, Equations 1 and 2).

The log-odds of the posterior are the log-likelihood ratio plus the log-odds of the prior. -/
theorem posterior_logit_is_log_ratio {prior₀ prior₁ : R} {p₀ p₁ : Fin n → R}
    (priors : 0 < prior₀ ∧ 0 < prior₁) (likelihoods : ∀ x, 0 < p₀ x ∧ 0 < p₁ x) (x : Fin n) :
    logit (posterior prior₀ prior₁ p₀ p₁ x) = log (p₁ x / p₀ x) + log (prior₁ / prior₀) := by
  have ⟨h₀, h₁⟩ := likelihoods x
  rw [posterior, logit_share (mul_pos priors.2 h₁) (mul_pos priors.1 h₀), log_mul priors.2 h₁,
    log_mul priors.1 h₀, log_div h₁ h₀, log_div priors.2 priors.1]
  grind

end AttnProof.LRT
