import AttnProof.Foundation.Matrix

/-! # Random access -/
namespace AttnProof.Preisach

variable {R X : Type} [OrderedField R]

/-- `F` returns the `p`-th letter, counting from 1, of every word that has one. -/
def ReturnsLetter (F : List X → Option X) (p : Nat) : Prop :=
  ∀ word : List X, p ≤ word.length → F word = word[p - 1]?

/-- A value with features of its position `t`: the token `(value, 1, t, t², 0)`. The last
coordinate is left free for an answer. -/
def placedToken (t : Nat) (value : R) : Vec R 5
  | 0 => value
  | 1 => 1
  | 2 => (t : R)
  | 3 => (t : R) * (t : R)
  | 4 => 0

end AttnProof.Preisach
