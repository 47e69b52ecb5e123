import AttnProof.Foundation.Interval

/-!
# Rational bounds on `exp`

For small `y`, `1 + y ≤ exp y ≤ 1 / (1 - y)`. Take `y = x / 2⁸⁸` and square 88 times, in fixed point
with 176 bits. For `|x| ≤ 800` the two bounds then differ by a factor below `1 + 10⁻²⁰`.
-/
namespace AttnProof.Enclosure
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- Beyond `±limit`, `exp` is outside the range of float64, and its bounds would only grow long. -/
def limit : Rat := 800

/-- Squares `m / 2 ^ bits` again and again, rounding down. -/
def squareDown (bits m : Nat) : Nat → Nat
  | 0 => m
  | n + 1 => let s := squareDown bits m n; (s * s) >>> bits

/-- Squares `m / 2 ^ bits` again and again, rounding up. -/
def squareUp (bits m : Nat) : Nat → Nat
  | 0 => m
  | n + 1 => let s := squareUp bits m n; (s * s) >>> bits + 1

/-- The number that `m` stands for in fixed point. -/
def ofFixed (bits m : Nat) : Rat := m / (2 ^ bits : Nat)

private theorem scale_pos (bits : Nat) : (0 : Rat) < (2 ^ bits : Nat) :=
  Rat.natCast_pos.mpr (Nat.two_pow_pos bits)

private theorem ofFixed_nonneg (bits m : Nat) : 0 ≤ ofFixed bits m :=
  div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg

private theorem ofFixed_square (bits s : Nat) :
    ofFixed bits ((s * s) >>> bits) ≤ ofFixed bits s * ofFixed bits s ∧
      ofFixed bits s * ofFixed bits s ≤ ofFixed bits ((s * s) >>> bits + 1) := by
  have pos := scale_pos bits
  have cancel : ofFixed bits s * ofFixed bits s * (2 ^ bits : Nat) =
      (s * s : Nat) / (2 ^ bits : Nat) := by
    rw [ofFixed, Rat.mul_assoc, Rat.div_mul_cancel (Std.ne_of_lt pos).symm, Field.div_mul,
      Rat.natCast_mul]
  constructor
  · rw [ofFixed.eq_1 _ (_ >>> _), div_le_iff pos, cancel, le_div_iff pos, ← Rat.natCast_mul,
      Rat.natCast_le_natCast, Nat.shiftRight_eq_div_pow]
    exact Nat.div_mul_le_self _ _
  · rw [ofFixed.eq_1 _ (_ + 1), le_div_iff pos, cancel, div_le_iff pos, ← Rat.natCast_mul,
      Rat.natCast_le_natCast, Nat.shiftRight_eq_div_pow, Nat.mul_comm (_ + 1)]
    exact Nat.le_of_lt (Nat.lt_mul_div_succ _ (Nat.two_pow_pos bits))

private theorem exp_double (y : Rat) (n : Nat) :
    exp (ofRat (y * 2 ^ (n + 1)) : R) = exp (ofRat (y * 2 ^ n)) * exp (ofRat (y * 2 ^ n)) := by
  rw [← exp_add, ← ofRat_add, Rat.pow_succ]
  congr 2
  grind

theorem squareDown_le {bits m : Nat} {y : Rat} (start : ofRat (ofFixed bits m) ≤ exp (ofRat y : R))
    (n : Nat) : ofRat (ofFixed bits (squareDown bits m n)) ≤ exp (ofRat (y * 2 ^ n) : R) := by
  induction n with
  | zero => rwa [Rat.pow_zero, Rat.mul_one]
  | succ n ih =>
    have nonneg := (ofRat_nonneg (R := R)).mpr (ofFixed_nonneg bits (squareDown bits m n))
    refine Std.le_trans (ofRat_le_ofRat.mpr (ofFixed_square bits _).1) ?_
    rw [exp_double, ofRat_mul]
    exact mul_le_mul ih ih nonneg nonneg

theorem le_squareUp {bits m : Nat} {y : Rat} (start : exp (ofRat y : R) ≤ ofRat (ofFixed bits m))
    (n : Nat) : exp (ofRat (y * 2 ^ n) : R) ≤ ofRat (ofFixed bits (squareUp bits m n)) := by
  induction n with
  | zero => rwa [Rat.pow_zero, Rat.mul_one]
  | succ n ih =>
    refine Std.le_trans ?_ (ofRat_le_ofRat.mpr (ofFixed_square bits _).2)
    rw [exp_double, ofRat_mul (ofFixed _ _)]
    exact mul_le_mul ih ih (Std.le_of_lt (exp_pos _)) (Std.le_of_lt (exp_pos _))

def toFixedDown (bits : Nat) (q : Rat) : Nat := (q * (2 ^ bits : Nat)).floor.toNat

def toFixedUp (bits : Nat) (q : Rat) : Nat := (q * (2 ^ bits : Nat)).ceil.toNat

theorem toFixedDown_le (bits : Nat) {q : Rat} (nonneg : 0 ≤ q) :
    ofFixed bits (toFixedDown bits q) ≤ q := by
  rw [ofFixed, div_le_iff (scale_pos bits), toFixedDown, ← Rat.intCast_natCast (Int.toNat _),
    Int.toNat_of_nonneg (Rat.le_floor_iff.mpr (mul_nonneg nonneg Rat.natCast_nonneg))]
  exact Rat.floor_le _

theorem le_toFixedUp (bits : Nat) (q : Rat) : q ≤ ofFixed bits (toFixedUp bits q) := by
  rw [ofFixed, le_div_iff (scale_pos bits)]
  exact Std.le_trans Rat.le_ceil (Rat.intCast_le_intCast.mpr (Int.self_le_toNat _))

/-- A lower bound on `exp x` for `0 ≤ x`. Fixed point would lose the digits of a small result, so
negative arguments go through the reciprocal. -/
def growthDown (x : Rat) : Rat :=
  max 1 (ofFixed 176 (squareDown 176 (toFixedDown 176 (x / 2 ^ 88 + 1)) 88))

/-- An upper bound on `exp x` for `x ≤ limit`. -/
def growthUp (x : Rat) : Rat := ofFixed 176 (squareUp 176 (toFixedUp 176 (-(x / 2 ^ 88) + 1)⁻¹) 88)

private theorem add_one_le_exp_ofRat (q : Rat) : ofRat (q + 1) ≤ exp (ofRat q : R) := by
  rw [ofRat_add, ofRat_one]
  exact add_one_le_exp _

private theorem inv_exp_neg (q : Rat) : (exp (ofRat (-q) : R))⁻¹ = exp (ofRat q) := by
  rw [ofRat_neg]
  exact (Field.eq_inv_of_mul_eq_one (exp_mul_exp_neg _)).symm

private theorem exp_le_inv {q b : Rat} (pos : 0 < b) (le : ofRat b ≤ exp (ofRat (-q) : R)) :
    exp (ofRat q : R) ≤ ofRat b⁻¹ := by
  rw [← inv_exp_neg, ofRat_inv]
  exact Interval.inv_le_inv (ofRat_pos.mpr pos) le

theorem growthDown_pos (x : Rat) : 0 < growthDown x := by
  unfold growthDown
  generalize ofFixed _ _ = bound
  grind

theorem growthDown_le {x : Rat} (nonneg : 0 ≤ x) : ofRat (growthDown x) ≤ exp (ofRat x : R) := by
  rw [growthDown, Rat.max_def]
  split
  · have start := Std.le_trans (ofRat_le_ofRat.mpr (toFixedDown_le 176 (by grind)))
      (add_one_le_exp_ofRat (R := R) (x / 2 ^ 88))
    have := squareDown_le start 88
    rwa [Rat.div_mul_cancel (by decide +kernel)] at this
  · exact Std.le_trans (ofRat_le_ofRat.mpr (by grind)) (add_one_le_exp_ofRat x)

theorem le_growthUp {x : Rat} (small : x ≤ limit) : exp (ofRat x : R) ≤ ofRat (growthUp x) := by
  have start := exp_le_inv (by grind [limit]) (add_one_le_exp_ofRat (R := R) (-(x / 2 ^ 88)))
  have := le_squareUp (Std.le_trans start (ofRat_le_ofRat.mpr (le_toFixedUp 176 _))) 88
  rwa [Rat.div_mul_cancel (by decide +kernel)] at this

/-- A lower bound on `exp x`. -/
def expDown (x : Rat) : Rat :=
  if x < -limit then 0
  else if x < 0 then (growthUp (-x))⁻¹
  else if x ≤ limit then growthDown x
  else growthDown limit

/-- An upper bound on `exp x` for `x ≤ limit`. -/
def expUp (x : Rat) : Rat := if x < 0 then (expDown (-x))⁻¹ else growthUp x

theorem expDown_le (x : Rat) : ofRat (expDown x) ≤ exp (ofRat x : R) := by
  fun_cases expDown x
  · exact ofRat_zero (R := R) ▸ Std.le_of_lt (exp_pos _)
  · rw [← inv_exp_neg, ofRat_inv]
    exact Interval.inv_le_inv (exp_pos _) (le_growthUp (by grind))
  · exact growthDown_le (by grind)
  · exact Std.le_trans (growthDown_le (by decide)) (exp_le_exp.mpr (ofRat_le_ofRat.mpr (by grind)))

theorem expDown_nonneg (x : Rat) : 0 ≤ expDown x := by
  fun_cases expDown x
  · exact Rat.le_refl
  · exact Field.IsOrdered.inv_nonneg_iff.mpr (ofFixed_nonneg _ _)
  all_goals exact Std.le_of_lt (growthDown_pos _)

theorem le_expUp {x : Rat} (small : x ≤ limit) : exp (ofRat x : R) ≤ ofRat (expUp x) := by
  fun_cases expUp x
  · refine exp_le_inv ?_ (expDown_le (-x))
    rw [expDown, if_neg (by grind [limit]), if_neg (by grind)]
    split <;> exact growthDown_pos _
  · exact le_growthUp small

end AttnProof.Enclosure
