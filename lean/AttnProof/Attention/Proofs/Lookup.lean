import AttnProof.Attention.Lookup
import AttnProof.Attention.Proofs.Rules

/-! # The scores of heads whose matrices are built from `crossProject` -/
namespace AttnProof
open Lean.Grind

variable {R : Type} [OrderedField R] {m n d k : Nat}

theorem mulVec_add_matrix (A B : Mat R m d) (x : Vec R d) (i : Fin m) :
    mulVec (fun i j => A i j + B i j) x i = mulVec A x i + mulVec B x i := by
  simp only [mulVec, dot, Semiring.right_distrib, sum_add]

theorem mulVec_sub_matrix (A B : Mat R m d) (x : Vec R d) (i : Fin m) :
    mulVec (fun i j => A i j - B i j) x i = mulVec A x i - mulVec B x i := by
  simp only [mulVec, dot, ← sum_sub]
  exact sum_congr (by grind)

theorem mulVec_scale_matrix (c : R) (A : Mat R m d) (x : Vec R d) (i : Fin m) :
    mulVec (fun i j => c * A i j) x i = c * mulVec A x i := by
  simp only [mulVec, dot, mul_sum, Semiring.mul_assoc]

theorem dot_mulVec_crossProject (y : Vec R m) (source : Fin d) (target : Fin m) (x : Vec R d) :
    dot y (mulVec (crossProject source target) x) = y target * x source := by
  simp only [dot, mulVec_crossProject]
  rw [sum_fin_eq_single target] <;> grind

/-- A key that is one coordinate makes the score linear in that coordinate. -/
theorem Head.score_of_key_projectDim {head : Head R d d} {index : Fin d}
    (key : head.key = projectDim index) (x : Tokens R n d) (i j : Fin n) :
    head.score x i j = mulVec head.query (x i) index * x j index := by
  rw [Head.score, key, projectDim, dot_mulVec_crossProject]

theorem one_le_square_of_natCast_ne {a b : Nat} (different : a ≠ b) :
    1 ≤ ((a : R) - (b : R)) * ((a : R) - (b : R)) := by
  have apart {a b : Nat} (less : a < b) : 1 ≤ ((b : R) - (a : R)) * ((b : R) - (a : R)) := by
    have step := OrderedRing.natCast_le_natCast_of_le (R := R) (a + 1) b less
    rw [Semiring.natCast_succ] at step
    have : 1 ≤ (b : R) - (a : R) := by grind
    have := mul_le_mul this this (by grind) (by grind)
    grind
  rcases Nat.lt_or_gt_of_ne different with less | greater
  · have := apart less
    grind
  · exact apart greater

variable {code : PositionCode d} {pointer : Fin d} {first second : Fin k}
  (value : Mat R k d) (output : Mat R d k) {x : Tokens R n d}

/-- The score on arbitrary tokens, whether or not they hold their position code. -/
theorem lookupHead_score_eq (slots : first ≠ second) (x : Tokens R n d) (i j : Fin n) :
    (lookupHead code pointer first second value output).score x i j =
      2 * x i pointer * x j code.position - x i code.one * x j code.square := by
  simp only [Head.score, lookupHead, dot, mulVec_add_matrix, Semiring.left_distrib, sum_add]
  rw [← dot, ← dot]
  simp only [dot_mulVec_crossProject, mulVec_sub_matrix, mulVec_scale_matrix, mulVec_crossProject]
  grind

/-- The token pointed at beats every other by at least 1. -/
theorem lookupHead_score_gap (slots : first ≠ second) (held : code.HeldBy x) {i target : Fin n}
    (points : x i pointer = (target.val : R)) (j : Fin n) (other : j ≠ target) :
    (lookupHead code pointer first second value output).score x i j + 1 ≤
      (lookupHead code pointer first second value output).score x i target := by
  have := one_le_square_of_natCast_ne (R := R) (Fin.val_ne_of_ne other)
  simp only [lookupHead_score_eq value output slots, points, (held _).1, (held _).2.1, (held _).2.2]
  grind

theorem lookupHead_score_lt (slots : first ≠ second) (held : code.HeldBy x) {i target : Fin n}
    (points : x i pointer = (target.val : R)) (j : Fin n) (other : j ≠ target) :
    (lookupHead code pointer first second value output).score x i j <
      (lookupHead code pointer first second value output).score x i target := by
  have := lookupHead_score_gap value output slots held points j other
  grind

end AttnProof
