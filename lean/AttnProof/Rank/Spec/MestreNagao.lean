import AttnProof.Foundation.Sum
import AttnProof.Rank.Spec.Prime

/-! # The Mestre-Nagao sum, and the normalised traces -/
namespace AttnProof.Rank

variable {R : Type} [ExpLogField R]

def mestreNagao (B : Nat) (a : Nat → R) : R :=
  1 / log (B : R) * (∑ p ∈ primesUpTo B, a p * log (p : R) / (p : R))

/-- √n, for n from 1 up. -/
def root (n : Nat) : R := exp (log (n : R) / 2)

/-- What the transformer is given: a_n / (2 √n). -/
def normalised (a : Nat → R) (n : Nat) : R := a n / (2 * root n)

end AttnProof.Rank
