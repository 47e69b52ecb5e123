import AttnProof.Foundation.Enclosure.Log

/-!
# Rational enclosures of `exp`, `log`, `softplus` and `sigmoid`

The theorems use only the three laws of `ExpLogField`. They say that the enclosures are sound, not
that they are narrow. In practice that of a point `x` has a width below `10⁻²⁰`: relative for `exp`
and `sigmoid` while `|x| ≤ 800`, absolute for `log` while `|log x| ≤ 800` and for `softplus` while
`|x| ≤ 10¹⁷`.
-/
namespace AttnProof
open Lean.Grind Enclosure

variable {R : Type} [ExpLogField R] {x y : R}

namespace Enclosure

/-- A form of softplus in which `exp` cannot overflow. -/
theorem softplus_eq_relu_add (x : R) : softplus x = relu x + log (1 + exp (-abs x)) := by
  have := softplus_sub_softplus_neg x
  simp only [relu, abs, softplus] at *
  split
  · grind
  · rw [AddCommGroup.neg_neg]
    grind

theorem softplus_le_softplus (le : x ≤ y) : softplus x ≤ softplus y := by
  rw [← exp_le_exp, exp_softplus, exp_softplus]
  have := exp_le_exp.mpr le
  grind

def softplusDown (q : Rat) : Rat := relu q + logDown (1 + expDown (-abs q))

def softplusUp (q : Rat) : Rat := relu q + logUp (1 + expUp (-abs q))

theorem softplusDown_le (q : Rat) : ofRat (softplusDown q) ≤ softplus (ofRat q : R) := by
  rw [softplusDown, softplus_eq_relu_add, ofRat_add, Interval.ofRat_relu, ← ofRat_abs, ← ofRat_neg]
  refine OrderedAdd.add_le_right _ (logDown_le_log ?_ ?_)
  · have := expDown_nonneg (-abs q)
    grind
  · rw [ofRat_add, ofRat_one]
    exact OrderedAdd.add_le_right _ (expDown_le _)

theorem le_softplusUp (q : Rat) : softplus (ofRat q : R) ≤ ofRat (softplusUp q) := by
  rw [softplusUp, softplus_eq_relu_add, ofRat_add, Interval.ofRat_relu, ← ofRat_abs, ← ofRat_neg]
  refine OrderedAdd.add_le_right _ (log_le_logUp (one_add_exp_pos _) ?_)
  rw [ofRat_add, ofRat_one]
  exact OrderedAdd.add_le_right _ (le_expUp (by grind [abs, limit]))

def sigmoidUp (q : Rat) : Rat := (1 + expDown (-q))⁻¹

theorem le_sigmoidUp {q : Rat} (le : x ≤ ofRat q) : sigmoid x ≤ ofRat (sigmoidUp q) := by
  have nonneg := (ofRat_nonneg (R := R)).mpr (expDown_nonneg (-q))
  have bound : ofRat (expDown (-q)) ≤ exp (-x) :=
    Std.le_trans (expDown_le _) (exp_le_exp.mpr (by rw [ofRat_neg]; grind))
  rw [sigmoidUp, ofRat_inv, ofRat_add, ofRat_one, sigmoid, Field.div_eq_mul_inv,
    Semiring.one_mul]
  exact Interval.inv_le_inv (by grind) (by grind)

theorem sigmoid_neg (x : R) : sigmoid (-x) = 1 - sigmoid x := by
  have := Std.ne_of_lt (one_add_exp_pos x)
  rw [sigmoid_eq x, sigmoid, AddCommGroup.neg_neg]
  grind

end Enclosure

namespace Interval
variable {I K : Interval}

/-- The exponential, or `none` above 800, where float64 has long overflowed. Below -800 the
enclosure runs from 0 to about `exp (-800)`. -/
protected def exp (I : Interval) : Option Interval :=
  if I.hi ≤ limit then some (outward (expDown I.lo) (expUp I.hi)) else none

theorem Contains.exp (hx : I.Contains x) (eq : I.exp = some K) : K.Contains (exp x) := by
  obtain ⟨small, same⟩ := Option.ite_none_right_eq_some.mp eq
  exact Option.some.inj same ▸ contains_outward (Std.le_trans (expDown_le _) (exp_le_exp.mpr hx.1))
    (Std.le_trans (exp_le_exp.mpr hx.2) (le_expUp small))

/-- The logarithm, or `none` unless the whole interval is positive. -/
protected def log (I : Interval) : Option Interval :=
  if 0 < I.lo then some (outward (logDown I.lo) (logUp I.hi)) else none

theorem Contains.log (hx : I.Contains x) (eq : I.log = some K) : K.Contains (log x) := by
  obtain ⟨pos, same⟩ := Option.ite_none_right_eq_some.mp eq
  exact Option.some.inj same ▸ contains_outward (logDown_le_log pos hx.1)
    (log_le_logUp (Std.lt_of_lt_of_le (ofRat_pos.mpr pos) hx.1) hx.2)

protected def softplus (I : Interval) : Interval := outward (softplusDown I.lo) (softplusUp I.hi)

theorem Contains.softplus (hx : I.Contains x) : I.softplus.Contains (softplus x) :=
  contains_outward (Std.le_trans (softplusDown_le _) (softplus_le_softplus hx.1))
    (Std.le_trans (softplus_le_softplus hx.2) (le_softplusUp _))

protected def sigmoid (I : Interval) : Interval := outward (1 - sigmoidUp (-I.lo)) (sigmoidUp I.hi)

theorem Contains.sigmoid (hx : I.Contains x) : I.sigmoid.Contains (sigmoid x) := by
  refine contains_outward ?_ (le_sigmoidUp hx.2)
  have : AttnProof.sigmoid (-x) ≤ ofRat (sigmoidUp (-I.lo)) := le_sigmoidUp hx.neg.2
  rw [sigmoid_neg] at this
  rw [ofRat_sub, ofRat_one]
  grind

end Interval
end AttnProof
