import AttnProof.LRT.Claims.Testing
import AttnProof.LRT.Proofs.Recovery

/-! # In what sense the ratio is needed only up to an affine map -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n : Nat} {prior₀ prior₁ : R} {p₀ p₁ : Fin n → R}

/-- No logits have a smaller cross-entropy than these. -/
def BestLogits (prior₀ prior₁ : R) (p₀ p₁ logits : Fin n → R) : Prop :=
  ∀ other : Fin n → R, crossEntropy prior₀ prior₁ p₀ p₁ (fun x => sigmoid (logits x)) ≤
    crossEntropy prior₀ prior₁ p₀ p₁ fun x => sigmoid (other x)

/-- `lrt.affine-recovery` (Sections 1 and 2).

The output itself has no affine freedom: the best logits are the log ratio plus the prior's
log-odds, and no others. -/
theorem best_logits_are_unique (priors : 0 < prior₀ ∧ 0 < prior₁)
    (likelihoods : ∀ x, 0 < p₀ x ∧ 0 < p₁ x) (logits : Fin n → R) :
    BestLogits prior₀ prior₁ p₀ p₁ logits ↔
      ∀ x, logits x = log (p₁ x / p₀ x) + log (prior₁ / prior₀) := by
  have right (z : Fin n → R) : (fun x => sigmoid (z x)) = posterior prior₀ prior₁ p₀ p₁ ↔
      ∀ x, z x = log (p₁ x / p₀ x) + log (prior₁ / prior₀) := by
    simp only [funext_iff, sigmoid_eq_posterior_iff priors (likelihoods _),
      posterior_logit_is_log_ratio priors likelihoods]
  have worse (z : Fin n → R) := posterior_minimises_cross_entropy priors likelihoods
    fun x => ⟨sigmoid_pos (z x), sigmoid_lt_one (z x)⟩
  rw [← right]
  refine ⟨fun best => Classical.byContradiction fun differs => ?_, fun same other => ?_⟩
  · have := best fun x => log (p₁ x / p₀ x) + log (prior₁ / prior₀)
    rw [(right fun x => log (p₁ x / p₀ x) + log (prior₁ / prior₀)).mpr fun _ => rfl] at this
    exact Std.not_lt.mpr this (worse logits differs)
  · rw [same]
    by_cases tie : (fun x => sigmoid (other x)) = posterior prior₀ prior₁ p₀ p₁
    · rw [tie]; exact Std.le_refl _
    · exact Std.le_of_lt (worse other tie)

/-- `lrt.affine-recovery` (Sections 1 and 2).

Some affine readout of a statistic has the least cross-entropy exactly when the log ratio is an
affine function of that statistic. -/
theorem affine_recovery_is_necessary_and_sufficient (priors : 0 < prior₀ ∧ 0 < prior₁)
    (likelihoods : ∀ x, 0 < p₀ x ∧ 0 < p₁ x) (statistic : Fin n → R) :
    (∃ slope bias, BestLogits prior₀ prior₁ p₀ p₁ fun x => slope * statistic x + bias) ↔
      ∃ slope bias, ∀ x, log (p₁ x / p₀ x) = slope * statistic x + bias := by
  simp only [best_logits_are_unique priors likelihoods]
  clear priors likelihoods
  exact ⟨fun ⟨slope, bias, best⟩ =>
      ⟨slope, bias - log (prior₁ / prior₀), fun x => by have := best x; grind⟩,
    fun ⟨slope, bias, affine⟩ =>
      ⟨slope, bias + log (prior₁ / prior₀), fun x => by have := affine x; grind⟩⟩

end AttnProof.LRT
