import AttnProof.Foundation.Activation
import AttnProof.Preisach.Spec.Network

/-! # Networks on a scalar input that are made of ordinary parts only -/
namespace AttnProof.Preisach

variable {R Y : Type} [OrderedField R] {d : Nat}

/-- The sample `u` as a token. -/
def affineToken (slope offset : Vec R d) (u : R) : Vec R d := fun c => slope c * u + offset c

/-- `f x = x + W₂ relu (W₁ x + b₁) + b₂`: a ReLU MLP of one hidden layer, with its residual. -/
def IsReluFeedForward (f : Vec R d → Vec R d) : Prop :=
  ∃ (hidden : Nat) (W₁ : Mat R hidden d) (b₁ : Vec R hidden) (W₂ : Mat R d hidden) (b₂ : Vec R d),
    ∀ x c, f x c = x c + mulVec W₂ (fun unit => relu (mulVec W₁ x unit + b₁ unit)) c + b₂ c

/-- The embedding is affine in the sample, and the position can only add a code to it. The relays
are proper, and every pointwise map is a ReLU MLP. -/
structure Network.Ordinary (net : Network R R Y d) : Prop where
  affine : ∃ (slope : Vec R d) (code : Nat → Vec R d), ∀ t, net.embed t = affineToken slope (code t)
  proper : net.Proper
  feedForward : ∀ layer ∈ net.layers, IsReluFeedForward layer.pointwise

end AttnProof.Preisach
