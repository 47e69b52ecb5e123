import AttnProof.LRT.Spec.Testing

/-! # The posterior as a sigmoid -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n : Nat}

theorem sigmoid_eq_posterior_iff {prior₀ prior₁ z : R} {p₀ p₁ : Fin n → R} {x : Fin n}
    (priors : 0 < prior₀ ∧ 0 < prior₁) (likelihoods : 0 < p₀ x ∧ 0 < p₁ x) :
    sigmoid z = posterior prior₀ prior₁ p₀ p₁ x ↔ z = logit (posterior prior₀ prior₁ p₀ p₁ x) := by
  have first := mul_pos priors.1 likelihoods.1
  have second := mul_pos priors.2 likelihoods.2
  have total : 0 < prior₀ * p₀ x + prior₁ * p₁ x := by grind
  exact ⟨fun same => by rw [← same, logit_sigmoid], fun same =>
    same ▸ sigmoid_logit (div_pos second total) ((div_lt_iff total).mpr (by grind))⟩

end AttnProof.LRT
