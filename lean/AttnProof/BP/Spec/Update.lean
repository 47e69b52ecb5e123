import AttnProof.Foundation.Activation

/-! # The belief update of Coppola, *Transformers are Bayesian Networks* (arXiv:2603.17063) -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- A probability strictly between 0 and 1, so that its log-odds exist. -/
def Uncertain (p : R) : Prop := 0 < p ∧ p < 1

/-- U, the paper's `updateBelief`: add the log-odds. -/
def update (a b : R) : R := sigmoid (logit a + logit b)

/-- The three weights of the paper's feed-forward. -/
structure UpdateWeights (R : Type) where
  w₀ : R
  w₁ : R
  bias : R

/-- U_w, the paper's feed-forward. -/
def weightedUpdate (w : UpdateWeights R) (a b : R) : R :=
  sigmoid (w.w₀ * logit a + w.w₁ * logit b + w.bias)

/-- A joint distribution of a hypothesis and two observations. -/
structure Joint (R : Type) [ExpLogField R] where
  probability : (hypothesis first second : Bool) → R
  positive : ∀ h e₀ e₁, 0 < probability h e₀ e₁
  total : ∑ h ∈ [false, true], ∑ e₀ ∈ [false, true], ∑ e₁ ∈ [false, true], probability h e₀ e₁ = 1

namespace Joint

/-- The probability of an event. -/
def chance (joint : Joint R) (event : Bool → Bool → Bool → Bool) : R :=
  ∑ h ∈ [false, true], ∑ e₀ ∈ [false, true], ∑ e₁ ∈ [false, true],
    if event h e₀ e₁ then joint.probability h e₀ e₁ else 0

/-- The probability that the hypothesis is true, given that the observations satisfy `seen`. -/
def belief (joint : Joint R) (seen : Bool → Bool → Bool) : R :=
  joint.chance (fun h e₀ e₁ => h && seen e₀ e₁) / joint.chance fun _ e₀ e₁ => seen e₀ e₁

def prior (joint : Joint R) : R := joint.chance fun h _ _ => h

/-- The observations are independent given the hypothesis:
P(h, e₀, e₁) P(h) = P(h, e₀) P(h, e₁). -/
def ConditionallyIndependent (joint : Joint R) : Prop :=
  ∀ h e₀ e₁, joint.probability h e₀ e₁ * joint.chance (fun h' _ _ => h' == h) =
    joint.chance (fun h' e _ => h' == h && e == e₀) * joint.chance fun h' _ e => h' == h && e == e₁

end Joint
end AttnProof.BP
