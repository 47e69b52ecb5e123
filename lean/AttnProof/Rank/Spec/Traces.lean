import AttnProof.Rank.Spec.Prime

/-! # The traces of Frobenius of a Weierstrass equation, by trying all points -/
namespace AttnProof.Rank

/-- The equation y² + a₁xy + a₃y = x³ + a₂x² + a₄x + a₆. It need be neither minimal nor smooth. -/
structure Weierstrass where
  (a₁ a₂ a₃ a₄ a₆ : Int)

namespace Weierstrass
variable (E : Weierstrass)

def discriminant : Int :=
  let b₂ := E.a₁ ^ 2 + 4 * E.a₂
  let b₄ := 2 * E.a₄ + E.a₁ * E.a₃
  let b₆ := E.a₃ ^ 2 + 4 * E.a₆
  let b₈ := E.a₁ ^ 2 * E.a₆ + 4 * E.a₂ * E.a₆ - E.a₁ * E.a₃ * E.a₄ + E.a₂ * E.a₃ ^ 2 - E.a₄ ^ 2
  9 * b₂ * b₄ * b₆ - b₂ ^ 2 * b₈ - 8 * b₄ ^ 3 - 27 * b₆ ^ 2

/-- Does the point satisfy the equation modulo `p`? -/
def holdsAt (p : Nat) (x y : Int) : Bool :=
  (y ^ 2 + E.a₁ * x * y + E.a₃ * y) % p = (x ^ 3 + E.a₂ * x ^ 2 + E.a₄ * x + E.a₆) % p

def affinePoints (p : Nat) : Nat :=
  ((List.range p).map fun x : Nat => (List.range p).countP fun y : Nat => E.holdsAt p x y).sum

end Weierstrass

/-- `a 1` to `a N` are the coefficients of the equation's L-series. -/
structure IsTraces (E : Weierstrass) (N : Nat) (a : Nat → Int) : Prop where
  one : a 1 = 1
  prime : ∀ p, IsPrime p → p ≤ N → a p = p - E.affinePoints p
  coprime : ∀ m n, Nat.gcd m n = 1 → m * n ≤ N → a (m * n) = a m * a n
  power : ∀ p k, IsPrime p → p ^ (k + 2) ≤ N → a (p ^ (k + 2)) =
    a p * a (p ^ (k + 1)) - if (p : Int) ∣ E.discriminant then 0 else p * a (p ^ k)

/-- The entries of a list, counted from 1. -/
def fromOne (traces : List Int) (n : Nat) : Int := traces.getD (n - 1) 0

end AttnProof.Rank
