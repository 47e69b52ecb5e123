import AttnProof.Foundation.Activation
import AttnProof.Foundation.Matrix

/-!
# Attention heads

A head scores every pair of tokens. An `Attention` rule turns each token's scores into weights:
`softAttention` is the usual softmax, and `hardAttention` is its limit.
-/
namespace AttnProof

/-- The residual stream: `n` tokens of width `d`. -/
abbrev Tokens (R : Type) (n d : Nat) := Fin n → Vec R d

/-- A rule that turns the scores of `n` tokens into their weights. -/
abbrev Attention (R : Type) (n : Nat) := (Fin n → R) → Fin n → R

/-- A head on tokens of width `d`, with keys and values of width `k`. -/
structure Head (R : Type) (d k : Nat) where
  query : Mat R k d
  key : Mat R k d
  value : Mat R k d
  output : Mat R d k

variable {R : Type} {n d k : Nat}

/-- Softmax of the scores times `sharpness`, the λ of the papers. -/
def softAttention [ExpLogField R] (sharpness : R) : Attention R n :=
  fun scores => softmax fun j => sharpness * scores j

variable [OrderedField R]

/-- Equal weight on the tokens of greatest score, and none on the others. -/
def hardAttention : Attention R n := fun scores j =>
  let wins (i : Fin n) : R := if ∀ other, scores other ≤ scores i then 1 else 0
  wins j / (∑ i < n, wins i)

/-- The score that token `i` gives to token `j`. -/
def Head.score (head : Head R d k) (x : Tokens R n d) (i j : Fin n) : R :=
  dot (mulVec head.query (x i)) (mulVec head.key (x j))

/-- What the head adds to each token. -/
def Head.attend (head : Head R d k) (rule : Attention R n) (x : Tokens R n d) : Tokens R n d :=
  fun i => mulVec head.output fun c =>
    ∑ j < n, rule (head.score x i) j * mulVec head.value (x j) c

end AttnProof
