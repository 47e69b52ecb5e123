import AttnProof.BP.Spec.SigmoidTransformer

/-! # The paper's layer under any attention rule, and what it is for that layer to be exact -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- The posterior from two independent pieces of evidence, under a uniform prior. -/
def combined (a b : R) : R := a * b / (a * b + (1 - a) * (1 - b))

/-- The score matrix has rank at most 1: a number for each query times a number for each key. -/
def RankOne (scores : Mat R n n) : Prop :=
  ∃ query key : Vec R n, ∀ i j, scores i j = query i * key j

/-- Token `i` gives `target` a higher score than any other token. -/
def PeaksAt (scores : Mat R n n) (i target : Fin n) : Prop :=
  ∀ j, j ≠ target → scores i j < scores i target

namespace SigmoidLayer
variable (layer : SigmoidLayer R d k)

/-- The tokens `x`, with their beliefs replaced and all else kept. -/
def withBeliefs (x : Tokens R n d) (beliefs : Vec R n) : Tokens R n d :=
  fun j c => if c = layer.belief then beliefs j else x j c

/-- What head `h` brings to token `i`. At the layer's own softmax, this is `gathered`. -/
def gatheredBy (rule : Attention R n) (x : Tokens R n d) (h : Fin 2) (i : Fin n) : R :=
  (layer.heads h).attend rule x i (layer.scratch h)

/-- The next belief of token `i`. At the layer's own softmax, this is what `apply` writes. -/
def nextBelief (rule : Attention R n) (x : Tokens R n d) (i : Fin n) : R :=
  weightedUpdate layer.update (layer.gatheredBy rule x 0 i) (layer.gatheredBy rule x 1 i)

/-- The weight in U_w of what head `h` brings. -/
def power (h : Fin 2) : R := if h = 0 then layer.update.w₀ else layer.update.w₁

/-- For all beliefs in (0, 1), the heads bring probabilities to token `i`, and its next belief is
the posterior from the beliefs of `left` and `right`. -/
def ExactAt (rule : Attention R n) (x : Tokens R n d) (i left right : Fin n) : Prop :=
  ∀ beliefs : Vec R n, (∀ j, Uncertain (beliefs j)) →
    (∀ h, Uncertain (layer.gatheredBy rule (layer.withBeliefs x beliefs) h i)) ∧
    layer.nextBelief rule (layer.withBeliefs x beliefs) i = combined (beliefs left) (beliefs right)

/-- Under hard attention the layer is exact at every node of every graph. A graph gives each node
two neighbours, and `encode` writes it as tokens. -/
def ExactOnAllGraphs (encode : ∀ n, (Fin 2 → Fin n → Fin n) → Tokens R n d) : Prop :=
  ∀ n neighbour i,
    layer.ExactAt hardAttention (encode n neighbour) i (neighbour 0 i) (neighbour 1 i)

end SigmoidLayer
end AttnProof.BP
