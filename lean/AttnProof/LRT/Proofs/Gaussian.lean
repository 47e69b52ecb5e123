import AttnProof.LRT.Spec.Gaussian

/-! # The logarithm of a ratio of Gaussian densities, as a sum over the coordinates -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {d : Nat} {root σ σ₀ σ₁ : R}

theorem log_prod {α : Type} {f : α → R} (positive : ∀ x, 0 < f x) (xs : List α) :
    log (prodOver xs f) = ∑ x ∈ xs, log (f x) := by
  induction xs with
  | nil => exact log_one
  | cons x xs ih => rw [prod_cons, log_mul (positive x) (prod_pos fun y _ => positive y), ih]; rfl

theorem gaussian_pos (positive : 0 < root) (spread : 0 < σ) (mean x : Vec R d) :
    0 < gaussian root σ mean x :=
  prod_pos fun _ _ => div_pos (exp_pos _) (mul_pos positive spread)

theorem log_gaussian (positive : 0 < root) (spread : 0 < σ) (mean x : Vec R d) :
    log (gaussian root σ mean x) =
      ∑ i < d, (-((x i - mean i) * (x i - mean i)) / (2 * σ * σ) - (log root + log σ)) := by
  have scale := mul_pos positive spread
  rw [gaussian, log_prod fun _ => div_pos (exp_pos _) scale]
  simp only [log_div (exp_pos _) scale, log_exp, log_mul positive spread]

/-- `root` cancels. -/
theorem log_gaussian_ratio (positive : 0 < root) (h₀ : 0 < σ₀) (h₁ : 0 < σ₁) (m₀ m₁ x : Vec R d) :
    log (gaussian root σ₁ m₁ x / gaussian root σ₀ m₀ x) = ∑ i < d, (log (σ₀ / σ₁) +
      (1 / (σ₀ * σ₀) * ((x i - m₀ i) * (x i - m₀ i)) -
        1 / (σ₁ * σ₁) * ((x i - m₁ i) * (x i - m₁ i))) / 2) := by
  rw [log_div (gaussian_pos positive h₁ _ _) (gaussian_pos positive h₀ _ _),
    log_gaussian positive h₀, log_gaussian positive h₁, ← sum_sub, log_div h₀ h₁]
  refine sum_congr fun i _ => ?_
  simp only [Lean.Grind.Field.div_eq_mul_inv, Lean.Grind.Field.inv_mul]
  generalize σ₀⁻¹ = a, σ₁⁻¹ = b, (2 : R)⁻¹ = half
  grind

end AttnProof.LRT
