import AttnProof.Foundation.Activation
import AttnProof.Foundation.Matrix

/-! # The log-likelihood ratios of the paper's two tasks, from their densities -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {d : Nat}

/-- The density of N(mean, σ² I), with `root` standing for √(2π). -/
def gaussian (root σ : R) (mean x : Vec R d) : R :=
  ∏ i < d, exp (-((x i - mean i) * (x i - mean i)) / (2 * σ * σ)) / (root * σ)

/-- Task A: N(k + μ, I) against N(k - μ, I). -/
def meanLogRatio (root : R) (μ k x : Vec R d) : R :=
  log (gaussian root 1 (fun i => k i + μ i) x / gaussian root 1 (fun i => k i - μ i) x)

/-- Task B: N(0, σ₁² I) against N(0, σ₀² I). -/
def varianceLogRatio (root σ₀ σ₁ : R) (x : Vec R d) : R :=
  log (gaussian root σ₁ (fun _ => 0) x / gaussian root σ₀ (fun _ => 0) x)

end AttnProof.LRT
