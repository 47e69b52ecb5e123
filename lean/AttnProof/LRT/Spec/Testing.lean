import AttnProof.Foundation.Activation

/-!
# Testing one distribution against another

The statistics behind Chaudhry and Gadkari, *Implicit Statistical Inference in Transformers*
(arXiv:2603.10573), on a sample space of `n` outcomes.
-/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n : Nat}

/-- A possibly randomised test: the chance that it rejects at each outcome. -/
def IsTest (test : Fin n → R) : Prop := ∀ x, 0 ≤ test x ∧ test x ≤ 1

/-- The chance of rejecting under `p`: the size under the null, the power under the alternative. -/
def rejectionRate (p test : Fin n → R) : R := ∑ x < n, test x * p x

/-- Expected cross-entropy of `predict`, the stated chance of class 1 at each outcome. -/
def crossEntropy (prior₀ prior₁ : R) (p₀ p₁ predict : Fin n → R) : R :=
  -(∑ x < n, (prior₁ * p₁ x * log (predict x) + prior₀ * p₀ x * log (1 - predict x)))

/-- The chance of class 1 given the outcome `x`, by Bayes' rule. -/
def posterior (prior₀ prior₁ : R) (p₀ p₁ : Fin n → R) (x : Fin n) : R :=
  prior₁ * p₁ x / (prior₀ * p₀ x + prior₁ * p₁ x)

end AttnProof.LRT
