import AttnProof.Attention.Head
import AttnProof.Rank.Spec.MestreNagao

/-!
# A head for the Mestre-Nagao sum

Token 0 is CLS, and token n holds a_n. Coordinate 0 is the normalised trace, 1 is the score that CLS
gives the token, and 2 marks CLS. No weight depends on the traces.
-/
namespace AttnProof.Rank

variable {R : Type} [ExpLogField R] {B d : Nat}

/-- One direction times the normalised trace, plus a vector for the position. CLS has no trace. -/
def embed (direction : Vec R d) (positions : Tokens R (B + 1) d) (a : Nat → R) :
    Tokens R (B + 1) d :=
  fun n c => (if n.val = 0 then 0 else normalised a n) * direction c + positions n c

/-- The softmax, with all tokens but the primes masked out. -/
def primesOnly : Attention R (B + 1) := fun scores n =>
  let power (n : Fin (B + 1)) : R := if IsPrime n then exp (scores n) else 0
  power n / (∑ m < B + 1, power m)

/-- The weight of a normalised trace in the sum, up to a common factor. -/
def primeWeight (p : Nat) : R := log (p : R) / root p

def score (gap : R) (n : Nat) : R := if IsPrime n then log (primeWeight n) else -gap

def direction : Vec R 3 := fun c => if c = 0 then 1 else 0

def positions (B : Nat) (gap : R) : Tokens R (B + 1) 3 := fun n c =>
  if c = 1 then score gap n else if c = 2 ∧ n.val = 0 then 1 else 0

/-- Undoes the softmax's division by the total weight. -/
def scale (B : Nat) : R := 2 * (∑ p ∈ primesUpTo B, primeWeight p) / log (B : R)

def head (B : Nat) : Head R 3 1 where
  query := crossProject 2 0
  key := crossProject 1 0
  value := crossProject 0 0
  output c _ := if c = 0 then scale B else 0

/-- What the head writes into coordinate 0 of CLS, which held 0. -/
def written (B : Nat) (rule : Attention R (B + 1)) (gap : R) (a : Nat → R) : R :=
  (head B).attend rule (embed direction (positions B gap) a) 0 0

end AttnProof.Rank
