import AttnProof.Foundation.Activation
import AttnProof.Foundation.Rational

/-!
# Interval arithmetic over the rationals

Each operation comes with a theorem `Contains.op`: if the arguments lie in their intervals, the
exact result lies in the computed one. Ends are rounded outward, so that they stay small.
`Enclosure.lean` adds `exp`, `log`, `softplus` and `sigmoid`.
-/
namespace AttnProof
open Lean.Grind

/-- The numbers from `lo` to `hi`, both included. -/
structure Interval where
  lo : Rat
  hi : Rat
  deriving DecidableEq, Repr

namespace Interval

variable {R : Type} [OrderedField R] {I J K : Interval} {x y : R}

/-- `x`, a member of any ordered field, lies in the interval. -/
def Contains (I : Interval) (x : R) : Prop := ofRat I.lo ≤ x ∧ x ≤ ofRat I.hi

/-- Rounds down to about 128 significant bits. Short fractions stay exact, and nothing finer than
`2⁻¹³⁰⁰`, far below the least float64, is kept. -/
def roundDown (q : Rat) : Rat :=
  if q.den.log2 ≤ 128 then q else
    let scale := 1 <<< min 1300 (128 + q.den.log2 - q.num.natAbs.log2)
    mkRat (q.num * scale / q.den) scale

def roundUp (q : Rat) : Rat := -roundDown (-q)

theorem roundDown_le (q : Rat) : roundDown q ≤ q := by
  have le (scale : Nat) (pos : 0 < scale) : mkRat (q.num * scale / q.den) scale ≤ q := by
    have floor := Rat.intCast_le_intCast.mpr
      (Int.ediv_mul_le (q.num * scale) (Int.natCast_ne_zero.mpr q.den_nz))
    conv => rhs; rw [← Rat.mkRat_self q]
    rw [Rat.mkRat_eq_div, Rat.mkRat_eq_div, div_le_iff (Rat.natCast_pos.mpr pos), Field.div_mul,
      le_div_iff (Rat.natCast_pos.mpr q.den_pos)]
    simpa only [Rat.intCast_mul, Rat.intCast_natCast] using floor
  unfold roundDown
  split
  · exact Rat.le_refl
  · exact le _ (Nat.one_shiftLeft _ ▸ Nat.two_pow_pos _)

theorem le_roundUp (q : Rat) : q ≤ roundUp q := by
  have := roundDown_le (-q)
  grind [roundUp]

/-- The interval from `lo` to `hi`, rounded outward. -/
def outward (lo hi : Rat) : Interval := ⟨roundDown lo, roundUp hi⟩

theorem contains_outward {lo hi : Rat} (above : ofRat lo ≤ x) (below : x ≤ ofRat hi) :
    (outward lo hi).Contains x :=
  ⟨Std.le_trans (ofRat_le_ofRat.mpr (roundDown_le lo)) above,
    Std.le_trans below (ofRat_le_ofRat.mpr (le_roundUp hi))⟩

def point (q : Rat) : Interval := ⟨q, q⟩

theorem contains_point (q : Rat) : (point q).Contains (ofRat q : R) :=
  ⟨Std.le_refl _, Std.le_refl _⟩

theorem contains_ofNat (n : Nat) : (point (OfNat.ofNat n)).Contains (OfNat.ofNat n : R) :=
  ofRat_ofNat (R := R) n ▸ contains_point _

protected def neg (I : Interval) : Interval := ⟨-I.hi, -I.lo⟩

theorem Contains.neg (hx : I.Contains x) : I.neg.Contains (-x) := by
  simp only [Contains, Interval.neg, ofRat_neg] at *
  grind

protected def add (I J : Interval) : Interval := outward (I.lo + J.lo) (I.hi + J.hi)

theorem Contains.add (hx : I.Contains x) (hy : J.Contains y) : (I.add J).Contains (x + y) := by
  apply contains_outward <;> rw [ofRat_add] <;> grind [Contains]

protected def sub (I J : Interval) : Interval := I.add J.neg

theorem Contains.sub (hx : I.Contains x) (hy : J.Contains y) : (I.sub J).Contains (x - y) :=
  Ring.sub_eq_add_neg x y ▸ hx.add hy.neg

/-- A product lies between the least and the greatest product of two ends. -/
protected def mul (I J : Interval) : Interval :=
  let a := I.lo * J.lo
  let b := I.lo * J.hi
  let c := I.hi * J.lo
  let d := I.hi * J.hi
  outward (min (min a b) (min c d)) (max (max a b) (max c d))

private theorem Contains.mul_of_ends (hx : I.Contains x) (lo : K.Contains (ofRat I.lo * y))
    (hi : K.Contains (ofRat I.hi * y)) : K.Contains (x * y) := by
  obtain sign | sign : 0 ≤ y ∨ y ≤ 0 := Std.le_total
  · exact ⟨Std.le_trans lo.1 (mul_le_mul_right hx.1 sign),
      Std.le_trans (mul_le_mul_right hx.2 sign) hi.2⟩
  · exact ⟨Std.le_trans hi.1 (OrderedRing.mul_le_mul_of_nonpos_right hx.2 sign),
      Std.le_trans (OrderedRing.mul_le_mul_of_nonpos_right hx.1 sign) lo.2⟩

theorem Contains.mul (hx : I.Contains x) (hy : J.Contains y) : (I.mul J).Contains (x * y) := by
  apply hx.mul_of_ends <;> rw [CommSemiring.mul_comm] <;> apply hy.mul_of_ends <;>
    rw [CommSemiring.mul_comm, ← ofRat_mul] <;> apply contains_outward <;> rw [ofRat_le_ofRat] <;>
    generalize I.lo * J.lo = a, I.lo * J.hi = b, I.hi * J.lo = c, I.hi * J.hi = d <;> grind

/-- The quotient, or `none` if the divisor's interval holds 0. -/
protected def div (I J : Interval) : Option Interval :=
  if 0 < J.lo ∨ J.hi < 0 then some (I.mul ⟨J.hi⁻¹, J.lo⁻¹⟩) else none

theorem inv_le_inv (pos : 0 < x) (le : x ≤ y) : y⁻¹ ≤ x⁻¹ := by
  rw [show x⁻¹ = 1 / x by grind, le_div_iff pos, show y⁻¹ * x = x / y by grind,
    div_le_iff (by grind)]
  grind

theorem Contains.div (hx : I.Contains x) (hy : J.Contains y) (eq : I.div J = some K) :
    K.Contains (x / y) := by
  obtain ⟨sign, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp eq
  rw [Field.div_eq_mul_inv]
  apply hx.mul
  simp only [Contains, ofRat_inv, ← ofRat_lt_ofRat (R := R), ofRat_zero] at hy sign ⊢
  obtain pos | neg := sign
  · exact ⟨inv_le_inv (by grind) hy.2, inv_le_inv pos hy.1⟩
  · have first := inv_le_inv (x := -ofRat J.hi) (y := -y) (by grind) (by grind)
    have second := inv_le_inv (x := -y) (y := -ofRat J.lo) (by grind) (by grind)
    simp only [Field.inv_neg] at first second
    generalize (ofRat J.lo : R)⁻¹ = a, y⁻¹ = b, (ofRat J.hi : R)⁻¹ = c at *
    grind

protected def relu (I : Interval) : Interval := ⟨relu I.lo, relu I.hi⟩

theorem ofRat_relu (q : Rat) : (ofRat (relu q) : R) = relu (ofRat q) := by
  simp only [relu, ofRat_nonneg, apply_ite ofRat, ofRat_zero]

theorem Contains.relu (hx : I.Contains x) : I.relu.Contains (relu x) := by
  simp only [Contains, Interval.relu, ofRat_relu] at *
  grind [AttnProof.relu]

/-- The sum of `f` over a list. -/
protected def sum {α : Type} (xs : List α) (f : α → Interval) : Interval :=
  xs.foldr (fun a total => (f a).add total) (point 0)

theorem contains_sum {α : Type} {xs : List α} {F : α → Interval} {f : α → R}
    (each : ∀ a ∈ xs, (F a).Contains (f a)) : (Interval.sum xs F).Contains (∑ a ∈ xs, f a) := by
  induction xs with
  | nil => exact contains_ofNat 0
  | cons a xs ih => exact (each a (.head _)).add (ih fun b mem => each b (.tail _ mem))

/-- Is the whole interval within `tolerance` of `q`? -/
def within (I : Interval) (tolerance q : Rat) : Bool :=
  q - tolerance ≤ I.lo && I.hi ≤ q + tolerance

theorem Contains.abs_sub_le {tolerance q : Rat} (hx : I.Contains x) (near : I.within tolerance q) :
    abs (x - ofRat q) ≤ ofRat tolerance := by
  simp only [within, Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le_ofRat (R := R), ofRat_sub,
    ofRat_add] at near
  grind [Contains, abs_le]

end Interval
end AttnProof
