import AttnProof.Forward.Ball.Functions
import AttnProof.Forward.Proofs.Arithmetic
import AttnProof.Forward.Proofs.Taylor

/-! # Series, `exp`, `log` and roots on balls hold the real result -/
namespace AttnProof.Forward
open Lean.Grind

theorem sqrt_pos {x : Real} (pos : 0 < x) : 0 < sqrt x := by rw [sqrt, if_pos pos]; exact exp_pos _

theorem sqrt_mul_self {x : Real} (pos : 0 < x) : sqrt x * sqrt x = x := by
  rw [sqrt, if_pos pos, ← exp_add, show log x / 2 + log x / 2 = log x by grind only, exp_log pos]

theorem unit_le_exp (n : Nat) : unit n ≤ exp (n : Real) := by
  induction n with
  | zero => rw [unit_zero, Semiring.natCast_zero, exp_zero]; exact Std.le_refl _
  | succ n ih =>
    simp only [unit_succ, casts, exp_add]
    exact mul_le_mul ih (by have := add_one_le_exp (1 : Real); grind only)
      (Std.le_of_lt (unit_pos n)) (by grind only)

theorem abs_mul_unit (x : Real) (bits : Nat) : abs (x * unit bits) = abs x * unit bits := by
  rw [abs_mul, abs_of_nonneg (Std.le_of_lt (unit_pos bits))]

theorem mul_div_unit (x : Real) (bits : Nat) : x / unit bits * unit bits = x :=
  div_mul_cancel (Std.ne_of_lt (unit_pos bits)).symm

namespace Ball
variable {bits : Nat} {a : Ball} {x : Real}

theorem contains_point (bits : Nat) (m : Int) : (around m 0).Contains bits (m / unit bits) := by
  simp only [Contains, mul_div_unit, casts, abs_le]; grind only

theorem contains_series {next : Nat → Ball → Ball} {settled : Nat → Bool} {term : Nat → Real}
    {first : Ball} (start : first.Contains bits (term 0))
    (step : ∀ n b, b.Contains bits (term n) → (next n b).Contains bits (term (n + 1)))
    (near : ∀ n, settled n → Near term n x) : (series next settled first).Contains bits x := by
  suffices ∀ fuel n total b, total.Contains bits (∑ k ∈ List.range n, term k) →
      b.Contains bits (term n) → (sumFrom next settled fuel n total b).Contains bits x from
    this _ 0 zero first contains_zero start
  intro fuel n total b
  fun_induction sumFrom next settled fuel n total b with
  | case1 fuel n total m r done =>
    intro summed last
    simp only [Bool.and_eq_true, decide_eq_true_eq] at done
    refine (summed.add (y := x - ∑ k ∈ List.range n, term k) ?_).of_eq (by grind only)
    have rest := mul_le_mul_right (near n done.2) (Std.le_of_lt (unit_pos bits))
    have size := size_bound last
    have lost := natCast_le.mpr done.1
    simp only [Contains, casts, show ∀ z : Real, z - 0 = z by grind only, abs_mul_unit,
      natAbs_cast] at size lost ⊢
    clear step near summed last start
    grind only
  | case2 fuel n total m r _ ih =>
    exact fun summed last => ih (sum_range_succ term n ▸ summed.add last) (step n _ last)
  | case3 => exact fun _ _ => trivial

theorem contains_powerSeries {divisor : Nat → Nat} {limit : Nat} {first : Ball} {term : Nat → Real}
    (start : first.Contains bits (term 0)) (ha : a.Contains bits x)
    (step : ∀ n, term (n + 1) * divisor n = term n * x) (pos : ∀ n, 0 < divisor n)
    (grows : ∀ n m, n ≤ m → divisor n ≤ divisor m) :
    (powerSeries bits divisor limit first a).Contains bits (Forward.series term) := by
  simp only [powerSeries]
  split
  case isFalse => trivial
  rename_i fits
  refine contains_series start (fun n b hb => ((hb.mul ha).over _).of_eq ?_)
    fun n settled => Halves.near fun m later => ?_
  · rw [← step, mul_div_cancel (Std.ne_of_lt (natCast_pos (pos n))).symm]
  cases a with
  | unknown => simp [known] at fits
  | around c r =>
    have size := size_bound ha
    have small := natCast_le.mpr
      (Nat.le_trans (of_decide_eq_true settled) (Nat.mul_le_mul_right _ (grows n m later)))
    simp only [mid, rad, casts, natAbs_cast, twoPow_cast, abs_mul_unit] at size small
    have half : 2 * abs x ≤ divisor m :=
      (unit_le_iff bits _ _).mp (by clear step pos grows fits settled; grind only)
    have same := congrArg abs (step m)
    rw [abs_mul, abs_mul, abs_of_nonneg (natCast_nonneg _)] at same
    have := mul_le_mul_left half (abs_nonneg (term m))
    refine Std.not_lt.mp fun lt => ?_
    have := mul_lt_mul_left lt (natCast_pos (pos m))
    clear step pos grows fits settled size small half lt
    grind only

theorem Contains.squared (ha : a.Contains bits (AttnProof.exp x)) :
    ∀ k, (squared bits k a).Contains bits (AttnProof.exp (x * unit k))
  | 0 => by rwa [unit_zero, Semiring.mul_one]
  | k + 1 => ((ha.squared k).mul (ha.squared k)).of_eq <| by
    rw [← exp_add, unit_succ]; congr 1; grind only

theorem contains_expAt (bits m : Nat) : (expAt bits m).Contains bits (AttnProof.exp (m / unit bits)) := by
  simp only [expAt]
  generalize m.log2 + 8 + bits / 64 - bits = k
  have point := contains_point (bits + k) m
  rw [Ring.intCast_natCast] at point
  have := Std.ne_of_lt (unit_pos bits)
  have nonzero := Std.ne_of_lt (unit_pos k)
  refine (((contains_finer k).mp (Contains.squared (x := m / unit (bits + k))
    (contains_series (term := expTerm (m / unit (bits + k))) (contains_one _)
      (fun n b hb => (hb.mul point).over _) fun n small => ?_) k)).halved k).of_eq ?_
  · have small := natCast_le.mpr (of_decide_eq_true small)
    simp only [casts, twoPow_cast] at small
    refine exp_near (div_nonneg (natCast_nonneg m) (Std.le_of_lt (unit_pos _))) ?_ n
    rw [div_le_iff (unit_pos _)]
    clear point
    grind only
  · rw [mul_div_cancel nonzero.symm, unit_add]
    congr 1
    clear point
    grind only

theorem exp_near_one {d r : Real} (within : abs d ≤ r) (small : r ≤ 1 / 2) :
    abs (AttnProof.exp d - 1) ≤ 2 * r := by
  have nonneg := Std.le_trans (abs_nonneg d) within
  rw [abs_le] at within ⊢
  have := add_one_le_exp d
  have := exp_le_exp.mpr within.2
  have chord := exp_chord 0 r
  rw [show 0 + r = r by grind only, exp_zero] at chord
  have := mul_le_mul_left (exp_le_two small) nonneg
  grind only

theorem Contains.exp (ha : a.Contains bits x) : (exp bits a).Contains bits (AttnProof.exp x) := by
  cases a with
  | unknown => trivial
  | around m r =>
    have pos := unit_pos bits
    simp only [Ball.exp]
    split
    next tiny =>
      replace tiny := intCast_le.mpr tiny
      simp only [Contains, casts, twoPow_cast, abs_le] at ha tiny ⊢
      have below : x ≤ -(bits : Real) := (unit_le_iff bits _ _).mp (by grind only)
      have := mul_le_mul (exp_le_exp.mpr below) (unit_le_exp bits) (Std.le_of_lt (exp_pos x))
        (Std.le_of_lt pos)
      have := exp_mul_exp_neg (bits : Real)
      have := mul_pos (exp_pos x) pos
      clear ha tiny below
      grind only
    split
    case isFalse => trivial
    rename_i fits
    refine (Contains.mul (x := AttnProof.exp (m / unit bits))
      (y := AttnProof.exp (x - m / unit bits)) ?_ ?_).of_eq (by rw [← exp_add]; congr 1; grind only)
    · have grown := contains_expAt bits m.natAbs
      have sign := @intCast_le 0 m
      simp only [natAbs_cast, abs, casts] at grown sign
      split
      next nonneg => rwa [if_pos (sign.mpr nonneg)] at grown
      next negative =>
        rw [if_neg (mt sign.mp negative)] at grown
        exact ((contains_one bits).div grown).of_eq (by rw [← exp_neg]; congr 1; grind only)
    · have narrow := natCast_le.mpr fits.1
      simp only [Contains, casts, twoPow_cast] at ha narrow ⊢
      have near := exp_near_one (d := x - m / unit bits) (r := r / unit bits)
        (by rwa [le_div_iff pos, ← abs_mul_unit, sub_mul, mul_div_unit])
        (by rw [div_le_iff pos]; grind only)
      replace near := mul_le_mul_right near (Std.le_of_lt pos)
      rwa [← abs_mul_unit, sub_mul, Semiring.one_mul, Semiring.mul_assoc, mul_div_unit] at near

theorem contains_small_root {m : Int} {r bound : Nat} (ha : (around m r).Contains bits x)
    (large : (m.natAbs + r) * twoPow bits ≤ bound * bound) :
    (around 0 bound).Contains bits (Forward.sqrt x) := by
  have nonneg := natCast_nonneg bound
  replace large := natCast_le.mpr large
  have size := mul_le_mul_right (abs_le.mp (size_bound ha)).2 (Std.le_of_lt (unit_pos bits))
  simp only [Contains, casts, natAbs_cast, twoPow_cast, abs_le] at large ⊢
  clear ha
  by_cases pos : 0 < x
  · have root := mul_pos (sqrt_pos pos) (unit_pos bits)
    have square := sqrt_mul_self pos
    generalize Forward.sqrt x = y at square root
    subst square
    refine ⟨by grind only, Std.not_lt.mp fun lt => ?_⟩
    have above : bound < y * unit bits := by grind only
    have := mul_lt_mul_left above root
    have := mul_le_mul_left (Std.le_of_lt above) nonneg
    grind only
  · rw [Forward.sqrt, if_neg pos]
    grind only

theorem Contains.sqrt (ha : a.Contains bits x) : (sqrt bits a).Contains bits (Forward.sqrt x) := by
  cases a with
  | unknown => trivial
  | around m r =>
    simp only [Ball.sqrt]
    generalize rootGuess (m.toNat * _) = guess, rootGuess _ + 1 = bound
    split
    case isFalse =>
      split
      next large => exact contains_small_root ha large
      · trivial
    rename_i fits
    have square := sqrt_mul_self (ha.pos fits.1)
    have root := mul_pos (sqrt_pos (ha.pos fits.1)) (unit_pos bits)
    have guessed := natCast_pos fits.2
    refine abs_le_of_mul (y := Forward.sqrt x * unit bits + guess) guessed
      (by rw [abs_of_nonneg] <;> grind only) (Std.le_trans ?_ (le_div_succ_mul _ fits.2))
    have first := abs_mul_le ha (Std.le_of_eq (abs_of_nonneg (Std.le_of_lt (unit_pos bits))))
    have second := Std.le_refl (abs ((m : Real) * unit bits - guess * guess))
    simp only [casts, natAbs_cast, twoPow_cast]
    generalize Forward.sqrt x = y at square
    subst square
    rw [abs_le] at first second ⊢
    clear ha fits root
    grind only

theorem Contains.log (ha : a.Contains bits x) : (log bits a).Contains bits (AttnProof.log x) := by
  simp only [Ball.log]
  have guess := contains_point bits (logGuess bits a)
  generalize (logGuess bits a : Real) / unit bits = y at guess
  have ratio := ha.div guess.exp
  have above := ratio.sub (contains_one bits)
  have below := (contains_one bits).sub ((contains_one bits).div ratio)
  split
  case h_2 => trivial
  rename_i m r n s first second
  rw [first] at above
  rw [second] at below
  split
  case isFalse => trivial
  rename_i positive
  have pos := div_pos (ha.pos positive) (exp_pos y)
  have shift : y + AttnProof.log (x / AttnProof.exp y) = AttnProof.log x := by
    rw [log_div (ha.pos positive) (exp_pos y), log_exp]; grind only
  refine (guess.add ?_).of_eq shift
  clear first second shift ratio guess ha positive
  generalize x / AttnProof.exp y = z at *
  have upper := (unit_le_iff bits _ _).mpr (log_le_sub_one pos)
  have lower := (unit_le_iff bits _ _).mpr (log_le_sub_one (div_pos (a := 1) (by grind only) pos))
  rw [log_div (by grind only) pos, log_one] at lower
  replace above := size_bound above
  replace below := size_bound below
  have := Std.le_trans (abs_nonneg _) above
  have := Std.le_trans (abs_nonneg _) below
  simp only [Contains, casts, natAbs_cast]
  generalize 1 / z = w at *
  rw [abs_le] at above below ⊢
  grind only

end Ball
end AttnProof.Forward
