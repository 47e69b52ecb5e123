import AttnProof.BP.Spec.BeliefGraph
import AttnProof.BP.Spec.SigmoidTransformer

/-! # The graph of the paper's Section 6.2 -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- The edges are the attention weights on the input `x`. The potential and the powers are the
weights of U_w. -/
def attentionGraph (layer : SigmoidLayer R d k) (x : Tokens R n d) : BeliefGraph R n where
  potential _ state := if state then exp layer.update.bias else 1
  incoming i :=
    [⟨softAttention layer.sharpness ((layer.heads 0).score x i), layer.update.w₀⟩,
      ⟨softAttention layer.sharpness ((layer.heads 1).score x i), layer.update.w₁⟩]

/-- The belief that each token holds. -/
def SigmoidLayer.beliefs (layer : SigmoidLayer R d k) (x : Tokens R n d) : Vec R n :=
  fun j => x j layer.belief

end AttnProof.BP
