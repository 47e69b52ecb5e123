import AttnProof.Foundation.Activation
import AttnProof.Foundation.Real

/-!
# The functions of one real number that a transformer uses

`exp`, `log`, `relu` and `sigmoid` are the foundation's. We have no integrals, so `π`, `cos`, `sin`
and the normal distribution are defined by their series.
-/
namespace AttnProof.Forward

def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- `1 · 3 · 5 ⋯ (2n + 1)`. -/
def oddFactorial : Nat → Nat
  | 0 => 1
  | n + 1 => (2 * n + 3) * oddFactorial n

noncomputable section

def SumsTo (term : Nat → Real) (total : Real) : Prop :=
  ∀ ε, 0 < ε → ∃ N, ∀ n, N ≤ n → abs (total - ∑ k ∈ List.range n, term k) ≤ ε

open Classical in
/-- `term 0 + term 1 + ⋯`, if that converges. All those below do. -/
def series (term : Nat → Real) : Real :=
  if converges : ∃ total, SumsTo term total then converges.choose else 0

/-- Euler's series, `2 (1 + 1/3 + 2/15 + 6/105 + ⋯)`. -/
def pi : Real := series fun n => 2 * (factorial n : Real) / (oddFactorial n : Real)

def cos (x : Real) : Real := series fun n => (-1) ^ n * x ^ (2 * n) / (factorial (2 * n) : Real)

def sin (x : Real) : Real :=
  series fun n => (-1) ^ n * x ^ (2 * n + 1) / (factorial (2 * n + 1) : Real)

def sqrt (x : Real) : Real := if 0 < x then exp (log x / 2) else 0

def tanh (x : Real) : Real := (exp x - exp (-x)) / (exp x + exp (-x))

/-- The standard normal distribution function: `1/2 + φ(x) (x + x³/3 + x⁵/15 + ⋯)`. -/
def normalCdf (x : Real) : Real :=
  1 / 2 + series (fun n => x ^ (2 * n + 1) / (oddFactorial n : Real)) /
    (exp (x * x / 2) * sqrt (2 * pi))

def erf (x : Real) : Real := 2 * normalCdf (sqrt 2 * x) - 1

def gelu (x : Real) : Real := x * normalCdf x

/-- PyTorch's `gelu(approximate="tanh")`. -/
def geluTanh (x : Real) : Real :=
  x / 2 * (1 + tanh (sqrt (2 / pi) * (x + 44715 / 1000000 * (x * x * x))))

def silu (x : Real) : Real := x * sigmoid x

end
end AttnProof.Forward
