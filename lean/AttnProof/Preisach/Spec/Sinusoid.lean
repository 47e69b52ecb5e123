import AttnProof.Foundation.Matrix

/-! # Sinusoidal position codes -/
namespace AttnProof.Preisach

variable {R : Type} [OrderedField R]

/-- `(cos tθ, sin tθ)`, from `cos θ` and `sin θ` by the addition formulas. -/
def wave (cos sin : R) : (t : Nat) → R × R
  | 0 => (1, 0)
  | t + 1 =>
    let (x, y) := wave cos sin t
    (x * cos - y * sin, y * cos + x * sin)

/-- A value, one frequency of the position code, and three free coordinates. -/
def waveToken (cos sin : R) (t : Nat) (value : R) : Vec R 6
  | 0 => value
  | 1 => (wave cos sin t).1
  | 2 => (wave cos sin t).2
  | _ => 0

end AttnProof.Preisach
