import AttnProof.Forward.Ball.Arithmetic
import AttnProof.Forward.Proofs.Casts

/-! # Each arithmetic operation on balls holds the real result -/
namespace AttnProof.Forward
open Lean.Grind

theorem twoPow_eq (k : Nat) : twoPow k = 2 ^ k := by
  unfold twoPow
  split
  · revert k; decide +kernel
  · exact Nat.one_shiftLeft k

/-- `2 ^ bits`, which stands for 1 in fixed point. -/
noncomputable def unit (bits : Nat) : Real := (twoPow bits : Nat)

theorem twoPow_pos (k : Nat) : 0 < twoPow k := twoPow_eq k ▸ Nat.two_pow_pos k

theorem unit_pos (bits : Nat) : 0 < unit bits := natCast_pos (twoPow_pos bits)

theorem unit_add (a b : Nat) : unit (a + b) = unit a * unit b := by
  simp only [unit, twoPow_eq, Nat.pow_add, Semiring.natCast_mul]

theorem unit_zero : unit 0 = 1 := by simp only [unit, twoPow_eq, Nat.pow_zero, casts]

theorem unit_succ (k : Nat) : unit (k + 1) = unit k * 2 := by
  simp only [unit, twoPow_eq, Nat.pow_succ, casts]

theorem twoPow_cast (bits : Nat) : ((twoPow bits : Nat) : Real) = unit bits := rfl

namespace Ball

def Contains (bits : Nat) : Ball → Real → Prop
  | unknown, _ => True
  | around m r, x => abs (x * unit bits - m) ≤ r

variable {bits : Nat} {a b : Ball} {x y : Real}

theorem Contains.of_eq (ha : a.Contains bits x) (same : x = y) : a.Contains bits y := same ▸ ha

theorem contains_zero : zero.Contains bits 0 := by
  simp only [zero, Contains, casts, abs_le]; grind

theorem contains_ofInt (bits : Nat) (n : Int) : (ofInt bits n).Contains bits n := by
  simp only [ofInt, Contains, casts, twoPow_cast, abs_le]; grind

theorem contains_one (bits : Nat) : (ofInt bits 1).Contains bits 1 := by
  simpa only [casts] using contains_ofInt bits 1

theorem contains_two (bits : Nat) : (ofInt bits 2).Contains bits 2 := by
  simpa only [casts] using contains_ofInt bits 2

theorem Contains.neg (ha : a.Contains bits x) : a.neg.Contains bits (-x) := by
  cases a <;> simp only [Ball.neg, Contains, casts, abs_le] at * <;> grind

theorem Contains.add (ha : a.Contains bits x) (hb : b.Contains bits y) :
    (a.add b).Contains bits (x + y) := by
  cases a <;> cases b <;> simp only [Ball.add, Contains, casts, abs_le] at * <;> grind

theorem Contains.sub (ha : a.Contains bits x) (hb : b.Contains bits y) :
    (a.sub b).Contains bits (x - y) := (ha.add hb.neg).of_eq (by grind)

theorem Contains.times (ha : a.Contains bits x) (k : Nat) : (a.times k).Contains bits (x * k) := by
  cases a with
  | unknown => trivial
  | around m r =>
    have := abs_mul_le ha (Std.le_of_eq (abs_of_nonneg (natCast_nonneg k)))
    simp only [Ball.times, Contains, casts, abs_le] at *
    grind

theorem Contains.over (ha : a.Contains bits x) (d : Nat) : (a.over d).Contains bits (x / d) := by
  cases a with
  | unknown => trivial
  | around m r =>
    simp only [Ball.over]
    split
    · trivial
    have pos : 0 < d := by omega
    have realPos := natCast_pos pos
    refine abs_le_of_mul (y := d) realPos (Std.le_of_eq (abs_of_nonneg (natCast_nonneg d)).symm) ?_
    have floor := intCast_le.mpr (Int.ediv_mul_le m (b := d) (by omega))
    have next := intCast_lt.mpr (Int.lt_ediv_add_one_mul_self m (b := d) (by omega))
    have radius := le_div_succ_mul r pos
    have cancel : x / d * unit bits * d = x * unit bits := by
      have := Std.ne_of_lt realPos
      generalize (d : Real) = e at this
      grind only
    simp only [Contains, casts, abs_le] at *
    generalize ((m / d : Int) : Real) = q, ((r / d : Nat) : Real) = t, x / d = z at *
    grind

theorem Contains.halved (ha : a.Contains bits x) (k : Nat) :
    (a.halved k).Contains bits (x / unit k) := by
  have := ha.over (twoPow k)
  cases a with
  | unknown => trivial
  | around m r =>
    rw [Ball.over, if_neg (Nat.ne_of_gt (twoPow_pos k)), twoPow_cast, twoPow_eq] at this
    rwa [Ball.halved, Int.shiftRight_eq_div_pow, Nat.shiftRight_eq_div_pow]

theorem contains_ofRat (bits : Nat) (q : Rat) : (ofRat bits q).Contains bits (AttnProof.ofRat q) := by
  unfold ofRat
  split
  next whole => exact (contains_ofInt bits q.num).of_eq (by simp only [AttnProof.ofRat, whole, casts]; grind)
  · exact (contains_ofInt bits q.num).over q.den

theorem size_bound {m : Int} {r : Nat} (ha : (around m r).Contains bits x) :
    abs (x * unit bits) ≤ abs (m : Real) + r := by
  simp only [Contains] at ha
  generalize x * unit bits = z at *
  grind [abs]

theorem Contains.mul (ha : a.Contains bits x) (hb : b.Contains bits y) :
    (mul bits a b).Contains bits (x * y) := by
  cases a <;> cases b <;> try trivial
  rename_i m r n s
  have := Std.ne_of_lt (unit_pos bits)
  rw [Ball.mul]
  refine (Contains.halved (bits := bits) (x := x * y * unit bits) ?_ bits).of_eq (mul_div_cancel this.symm)
  have first := abs_mul_le (Std.le_refl (abs (m : Real))) hb
  have second := abs_mul_le ha (size_bound hb)
  simp only [Contains, casts, natAbs_cast, abs_le] at first second ⊢
  clear ha hb this
  grind

theorem Contains.div (ha : a.Contains bits x) (hb : b.Contains bits y) :
    (div bits a b).Contains bits (x / y) := by
  cases a <;> cases b <;> try trivial
  rename_i m r n s
  simp only [Ball.div]
  split
  · trivial
  generalize m * twoPow bits / n = q
  have pos : 0 < n.natAbs - s := by omega
  have gap := congrArg (Nat.cast (R := Real)) (show n.natAbs - s + s = n.natAbs by omega)
  have realPos := natCast_pos pos
  simp only [casts, natAbs_cast] at gap
  have large : ((n.natAbs - s : Nat) : Real) ≤ abs (y * unit bits) := by
    simp only [Contains] at hb
    generalize y * unit bits = z, ((n.natAbs - s : Nat) : Real) = d at gap hb
    grind only [abs]
  have nonzero : y ≠ 0 := fun zero => by
    rw [zero, Semiring.zero_mul, abs_of_nonneg (Std.le_refl 0)] at large
    exact Std.not_lt.mpr large realPos
  refine abs_le_of_mul realPos large (Std.le_trans ?_ (le_div_succ_mul _ pos))
  have first := abs_mul_le ha (Std.le_of_eq (abs_of_nonneg (Std.le_of_lt (unit_pos bits))))
  have second := Std.le_refl (abs ((m : Real) * unit bits - q * n))
  have third := abs_mul_le (Std.le_refl (abs (q : Real))) hb
  rw [show (x / y * unit bits - q) * (y * unit bits) = (x * unit bits - m) * unit bits +
    (m * unit bits - q * n) - q * (y * unit bits - n) by grind only]
  simp only [casts, natAbs_cast, twoPow_cast]
  rw [abs_le] at first second third ⊢
  grind only

theorem unit_le_iff (bits : Nat) (x y : Real) : x * unit bits ≤ y * unit bits ↔ x ≤ y := by
  rw [← le_div_iff (unit_pos bits), mul_div_cancel (Std.ne_of_lt (unit_pos bits)).symm]

theorem Contains.max (ha : a.Contains bits x) (hb : b.Contains bits y) :
    (a.max b).Contains bits (if x ≤ y then y else x) := by
  cases a <;> cases b <;> try trivial
  rename_i m r n s
  have order := unit_le_iff bits x y
  have := natCast_nonneg r
  have := natCast_nonneg s
  simp only [Ball.max, ← intCast_le, casts]
  repeat' split
  all_goals simp only [Contains, casts, abs_le] at *; grind

theorem Contains.pos (ha : a.Contains bits x) (positive : a.positive) : 0 < x := by
  cases a with
  | unknown => contradiction
  | around m r =>
    have := intCast_lt.mpr (of_decide_eq_true positive)
    have order := unit_le_iff bits x 0
    simp only [Contains, casts, abs_le] at ha this
    grind

theorem Contains.nonneg (ha : a.Contains bits x) (nonnegative : a.nonnegative) : 0 ≤ x := by
  cases a with
  | unknown => contradiction
  | around m r =>
    have := intCast_le.mpr (of_decide_eq_true nonnegative)
    have order := unit_le_iff bits 0 x
    simp only [Contains, casts, abs_le] at ha this
    grind

theorem Contains.unlessZero {value : Unit → Ball} (ha : a.Contains bits x)
    (hb : (value ()).Contains bits y) :
    (a.unlessZero value).Contains bits (if x = 0 then 0 else y) := by
  unfold Ball.unlessZero
  split
  next positive => rwa [if_neg (Std.ne_of_lt (ha.pos positive)).symm]
  split
  next both =>
    rw [Bool.and_eq_true] at both
    have := ha.nonneg both.1
    have := ha.neg.nonneg both.2
    rw [if_pos (by grind)]
    exact contains_zero
  · trivial

theorem contains_sum {balls : Nat → Ball} {f : Nat → Real} (n : Nat)
    (each : ∀ j, (balls j).Contains bits (f j)) :
    (sum n balls).Contains bits (∑ j ∈ List.range n, f j) := by
  induction n with
  | zero => exact contains_zero
  | succ n ih =>
    rw [sum, Nat.fold_succ, sum_range_succ]
    exact ih.add (each n)

/-- The same ball, read with more binary places. -/
theorem contains_finer (k : Nat) : a.Contains (bits + k) x ↔ a.Contains bits (x * unit k) := by
  cases a with
  | unknown => rfl
  | around m r =>
    simp only [Contains, unit_add]
    rw [Semiring.mul_assoc, CommSemiring.mul_comm (unit k)]

end Ball
end AttnProof.Forward
