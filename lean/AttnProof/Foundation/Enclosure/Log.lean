import AttnProof.Foundation.Enclosure.Exp

/-!
# Rational bounds on `log`

For any `y`, `log a ≤ y + a * exp (-y) - 1`, and the slack is about half the square of the error in
`y`. So a rough guess, about which nothing need be proved, gives a tight bound.
-/
namespace AttnProof.Enclosure

variable {R : Type} [ExpLogField R]

/-- About `2⁶⁴ * log (p / q)` for `p / q` between 1/2 and 2, by the series of `2 * artanh z`. -/
def logSeries (p q : Nat) : Int :=
  let z : Int := (p - q) * 2 ^ 64 / (p + q)
  let square := (z * z) >>> 64
  let horner (k : Nat) (tail : Int) : Int := 2 ^ 64 / (2 * k + 1 : Int) + (square * tail) >>> 64
  (z * (List.range 15).foldr horner 0) >>> 63

/-- About `log a`: the binary exponent of `a` times `log 2`, plus the logarithm of what is left. -/
def logGuess (a : Rat) : Rat :=
  let p := a.num.natAbs
  let rest := logSeries (p <<< a.den.log2) (a.den <<< p.log2)
  mkRat ((p.log2 - a.den.log2) * logSeries 2 1 + rest) (2 ^ 64)

/-- An upper bound on `log a` for `0 < a`. It is tight while `|log a| ≤ limit`. -/
def logUp (a : Rat) : Rat :=
  let y := max (-limit) (logGuess a)
  y + (a * expUp (-y) - 1)

/-- A lower bound on `log a` for `0 < a`. -/
def logDown (a : Rat) : Rat := -logUp a⁻¹

theorem log_le_logUp {x : R} {a : Rat} (pos : 0 < x) (le : x ≤ ofRat a) :
    log x ≤ ofRat (logUp a) := by
  have bound := le_expUp (R := R) (x := -max (-limit) (logGuess a)) (by grind)
  simp only [logUp, ofRat_add, ofRat_sub, ofRat_mul, ofRat_one, ofRat_neg] at bound ⊢
  generalize (ofRat (max (-limit) (logGuess a)) : R) = y at *
  have tangent := log_le_sub_one (mul_pos pos (exp_pos (-y)))
  rw [log_mul pos (exp_pos _), log_exp] at tangent
  have := mul_le_mul le bound (Std.le_of_lt pos) (Std.le_of_lt (exp_pos _))
  grind

theorem logDown_le_log {x : R} {a : Rat} (pos : 0 < a) (le : ofRat a ≤ x) :
    ofRat (logDown a) ≤ log x := by
  have posA : (0 : R) < ofRat a := ofRat_pos.mpr pos
  have posX := Std.lt_of_lt_of_le posA le
  have bound := log_le_logUp (inv_pos posX) (ofRat_inv (R := R) a ▸ Interval.inv_le_inv posA le)
  rw [show x⁻¹ = 1 / x by grind, log_div (by grind) posX, log_one] at bound
  rw [logDown, ofRat_neg]
  grind

end AttnProof.Enclosure
