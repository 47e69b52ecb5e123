import AttnProof.Attention.Head

/-! # Transformer layers: parallel heads, then a feed-forward, each added to the residual stream -/
namespace AttnProof

variable {R : Type} {n d k hidden : Nat}

/-- The tokens after all heads have read them and added their results. -/
def attentionBlock [OrderedField R] (heads : List (Head R d k)) (rule : Attention R n)
    (x : Tokens R n d) : Tokens R n d :=
  fun i c => x i c + ∑ head ∈ heads, head.attend rule x i c

/-- The gated feed-forward `x ↦ down (relu (gate x) ⊙ softplus (up x))`. -/
structure GatedFeedForward (R : Type) (d hidden : Nat) where
  gate : Mat R hidden d
  up : Mat R hidden d
  down : Mat R d hidden

def GatedFeedForward.apply [ExpLogField R] (ffn : GatedFeedForward R d hidden) (x : Vec R d) :
    Vec R d :=
  mulVec ffn.down fun u => relu (mulVec ffn.gate x u) * softplus (mulVec ffn.up x u)

/-- A layer with no mask and no normalisation. -/
structure Layer (R : Type) (d k hidden : Nat) where
  heads : List (Head R d k)
  feedForward : GatedFeedForward R d hidden

variable [ExpLogField R]

def Layer.apply (layer : Layer R d k hidden) (rule : Attention R n) (x : Tokens R n d) :
    Tokens R n d := fun i c =>
  let attended := attentionBlock layer.heads rule x i
  attended c + layer.feedForward.apply attended c

/-- The forward pass of `depth` layers that share their weights. -/
def Layer.run (layer : Layer R d k hidden) (rule : Attention R n) (depth : Nat)
    (x : Tokens R n d) : Tokens R n d :=
  Nat.repeat (layer.apply rule) depth x

end AttnProof
