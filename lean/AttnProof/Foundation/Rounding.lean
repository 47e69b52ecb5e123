import AttnProof.Foundation.Order

/-! # Rounding, as a relation between an exact result and the number that a machine returns -/
namespace AttnProof

/-- How far one operation may err. -/
structure Precision (R : Type) where
  relative : R
  /-- The absolute error that underflow may add. -/
  underflow : R

variable {R : Type} [OrderedField R]

def Precision.Nonneg (p : Precision R) : Prop := 0 ≤ p.relative ∧ 0 ≤ p.underflow

/-- The same arithmetic, where nothing underflows. -/
def Precision.inRange (p : Precision R) : Precision R := ⟨p.relative, 0⟩

/-- `result` may be returned for `exact`. So may `exact` itself, as inside a fused multiply-add. -/
def Precision.Rounds (p : Precision R) (exact result : R) : Prop :=
  abs (result - exact) ≤ p.relative * abs exact + p.underflow

/-- So many roundings, one after the other. -/
def Precision.RoundsTimes (p : Precision R) : Nat → R → R → Prop
  | 0, exact, result => result = exact
  | count + 1, exact, result => ∃ last, p.RoundsTimes count exact last ∧ p.Rounds last result

theorem Precision.Nonneg.rounds_self {p : Precision R} (nonneg : p.Nonneg) (x : R) :
    p.Rounds x x := by
  have := mul_nonneg nonneg.1 (abs_nonneg x)
  have := nonneg.2
  exact abs_le.mpr (by grind)

theorem Precision.Nonneg.roundsTimes_self {p : Precision R} (nonneg : p.Nonneg) (x : R) :
    ∀ count, p.RoundsTimes count x x
  | 0 => rfl
  | count + 1 => ⟨x, nonneg.roundsTimes_self x count, nonneg.rounds_self x⟩

theorem Precision.Nonneg.inRange {p : Precision R} (nonneg : p.Nonneg) : p.inRange.Nonneg :=
  ⟨nonneg.1, Std.le_refl _⟩

end AttnProof
