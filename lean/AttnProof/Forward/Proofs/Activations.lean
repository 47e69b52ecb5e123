import AttnProof.Forward.Proofs.Exp

/-! # The activations on balls hold the real result -/
namespace AttnProof.Forward
open Lean.Grind

theorem factorial_pos : ∀ n, 0 < factorial n
  | 0 => Nat.one_pos
  | n + 1 => Nat.mul_pos n.succ_pos (factorial_pos n)

theorem oddFactorial_pos : ∀ n, 0 < oddFactorial n
  | 0 => Nat.one_pos
  | n + 1 => Nat.mul_pos (by omega) (oddFactorial_pos n)

private theorem next_term {a b y : Real} {d k : Nat} (pos : 0 < k) (same : a = b * y) :
    a / ((k * d : Nat) : Real) * k = b / d * y := by
  have := Std.ne_of_lt (natCast_pos pos)
  rw [same, Semiring.natCast_mul, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Field.inv_mul]
  generalize (k : Real) = k, (d : Real)⁻¹ = e at *
  grind only

private theorem factorial_add_two (n : Nat) :
    factorial (n + 2) = (n + 1) * (n + 2) * factorial n := by
  simp only [factorial]; grind

private theorem pow_add_two (x : Real) (n : Nat) : x ^ (n + 2) = x ^ n * (x * x) := by
  rw [Semiring.pow_succ, Semiring.pow_succ, Semiring.mul_assoc]

namespace Ball
variable {bits : Nat} {a : Ball} {x : Real}

theorem Contains.sigmoid (ha : a.Contains bits x) :
    (sigmoid bits a).Contains bits (AttnProof.sigmoid x) := by
  have one := contains_one bits
  simp only [Ball.sigmoid]
  split
  · exact one.div (one.add ha.neg.exp)
  · refine (one.sub (one.div (one.add ha.exp))).of_eq ?_
    have := Std.ne_of_lt (one_add_exp_pos x)
    rw [sigmoid_eq]
    grind only

theorem Contains.tanh (ha : a.Contains bits x) : (tanh bits a).Contains bits (Forward.tanh x) := by
  refine (((ha.times 2).sigmoid.times 2).sub (contains_one bits)).of_eq ?_
  have nonzero := exp_ne_zero x
  have := Std.ne_of_lt (one_add_exp_pos (x + x))
  simp only [casts, show x * 2 = x + x by grind only, sigmoid_eq, Forward.tanh, exp_neg,
    exp_add] at this ⊢
  generalize AttnProof.exp x = e at nonzero this
  rw [show e + 1 / e = (1 + e * e) / e by grind only]
  clear ha
  grind only

theorem Contains.cos (ha : a.Contains bits x) : (cos bits a).Contains bits (Forward.cos x) := by
  refine contains_powerSeries ((contains_one bits).of_eq ?_) (ha.mul ha).neg (fun n => ?_)
    (fun n => Nat.mul_pos (by omega) (by omega)) fun n m _ => Nat.mul_le_mul (by omega) (by omega)
  · simp only [Nat.mul_zero, factorial, Semiring.pow_zero, casts]; grind only
  · rw [show 2 * (n + 1) = 2 * n + 2 by omega, factorial_add_two]
    refine next_term (Nat.mul_pos (by omega) (by omega)) ?_
    rw [pow_add_two, Semiring.pow_succ]
    generalize x ^ (2 * n) = p, (-1 : Real) ^ n = s
    grind only

theorem Contains.sin (ha : a.Contains bits x) : (sin bits a).Contains bits (Forward.sin x) := by
  refine contains_powerSeries (ha.of_eq ?_) (ha.mul ha).neg (fun n => ?_)
    (fun n => Nat.mul_pos (by omega) (by omega)) fun n m _ => Nat.mul_le_mul (by omega) (by omega)
  · simp only [Nat.mul_zero, factorial, Semiring.pow_succ, Semiring.pow_zero, casts]; grind only
  · rw [show 2 * (n + 1) + 1 = 2 * n + 1 + 2 by omega, factorial_add_two]
    refine next_term (Nat.mul_pos (by omega) (by omega)) ?_
    rw [pow_add_two, Semiring.pow_succ (-1)]
    generalize x ^ (2 * n + 1) = p, (-1 : Real) ^ n = s
    grind only

theorem contains_pi (bits : Nat) : (pi bits).Contains bits Forward.pi := by
  let term (n : Nat) : Real := 2 * (factorial n : Real) / (oddFactorial n : Real)
  have step (n : Nat) : term (n + 1) * (2 * n + 3 : Nat) = term n * (n + 1 : Nat) :=
    next_term (by omega) (by rw [factorial, Semiring.natCast_mul]; grind only)
  have nonneg (n : Nat) : 0 ≤ term n :=
    div_nonneg (by have := natCast_nonneg (factorial n); grind only) (natCast_nonneg _)
  refine contains_series (term := term) ((contains_two bits).of_eq ?_)
    (fun n b hb => ((hb.times _).over _).of_eq ?_) fun _ _ => Halves.near fun n _ => ?_
  · simp only [term, factorial, oddFactorial, casts]; grind only
  · rw [← step, mul_div_cancel (Std.ne_of_lt (natCast_pos (by omega))).symm]
  · rw [abs_of_nonneg (nonneg _), abs_of_nonneg (nonneg _)]
    refine Std.not_lt.mp fun lt => ?_
    have scaled := mul_lt_mul_left lt (natCast_pos (n := n + 1) (by omega))
    have same := step n
    have positive := nonneg (n + 1)
    simp only [casts] at scaled same
    generalize term (n + 1) = u, term n = v at scaled same positive
    clear step nonneg lt
    grind only

theorem contains_twoPi (bits : Nat) :
    (roots bits).ofTwoPi.Contains bits (Forward.sqrt (2 * Forward.pi)) :=
  ((contains_two bits).mul (contains_pi bits)).sqrt

theorem Contains.normalCdf (ha : a.Contains bits x) :
    (normalCdf bits (roots bits) a).Contains bits (Forward.normalCdf x) := by
  have half := (contains_one bits).over 2
  have exponent := (ha.mul ha).over 2
  simp only [casts] at half exponent
  refine half.add (Contains.div ?_ (exponent.exp.mul (contains_twoPi bits)))
  refine contains_powerSeries (ha.of_eq ?_) (ha.mul ha) (fun n => ?_) (by omega) (by omega)
  · simp only [Nat.mul_zero, oddFactorial, Semiring.pow_succ, Semiring.pow_zero, casts]; grind only
  · exact next_term (by omega) (pow_add_two x (2 * n + 1))

theorem Contains.erf (ha : a.Contains bits x) :
    (erf bits (roots bits) a).Contains bits (Forward.erf x) :=
  ((((contains_two bits).sqrt.mul ha).normalCdf.times 2).sub (contains_one bits)).of_eq <| by
    simp only [Forward.erf, casts]; grind only

theorem Contains.geluTanh (ha : a.Contains bits x) :
    (geluTanh bits (roots bits) a).Contains bits (Forward.geluTanh x) := by
  have root := ((contains_two bits).div (contains_pi bits)).sqrt
  have cubic := ((((ha.mul ha).mul ha).times 44715).over 1000000).of_eq
    (y := 44715 / 1000000 * (x * x * x)) (by simp only [casts]; grind only)
  have half := ha.over 2
  simp only [casts] at half
  exact half.mul ((contains_one bits).add (root.mul (ha.add cubic)).tanh)

end Ball
end AttnProof.Forward
