import AttnProof.Rank.Spec.Head

/-! # What the head writes, as a quotient of two sums -/
namespace AttnProof.Rank
open Lean.Grind

variable {R : Type} [ExpLogField R] {B p n : Nat}

theorem sum_fin_eq_range (f : Nat → R) : ∑ i < n, f i = sumOver (List.range n) f := by
  have : (List.finRange n).map Fin.val = List.range n := List.ext_getElem (by simp) (by simp)
  rw [← this, sum_map]

theorem sum_filter {α : Type} (xs : List α) (P : α → Prop) [DecidablePred P] (f : α → R) :
    sumOver (xs.filter (P ·)) f = ∑ x ∈ xs, (if P x then f x else 0) := by
  induction xs with
  | nil => rfl
  | cons x xs ih => by_cases holds : P x <;> simp [holds, ih, AddCommMonoid.zero_add]

theorem mem_primesUpTo : p ∈ primesUpTo B ↔ p ≤ B ∧ IsPrime p := by
  simp [primesUpTo, Nat.lt_succ_iff]

theorem root_mul_root (pos : 0 < n) : (root n * root n : R) = (n : R) := by
  rw [root, ← exp_add, show log (n : R) / 2 + log (n : R) / 2 = log (n : R) by grind,
    exp_log (OrderedRing.pos_natCast_of_pos _ pos)]

theorem log_natCast_pos (large : 2 ≤ n) : 0 < log (n : R) := by
  have above : ((1 : Nat) : R) < (n : R) := OrderedRing.natCast_lt_natCast_of_lt _ _ large
  rw [Semiring.natCast_one] at above
  rwa [← log_one, log_lt_log (by grind) (by grind)]

theorem primeWeight_pos (prime : IsPrime p) : (0 : R) < primeWeight p :=
  div_pos (log_natCast_pos prime.1) (exp_pos _)

theorem total_weight_pos (large : 2 ≤ B) : (0 : R) < ∑ p ∈ primesUpTo B, primeWeight p :=
  Std.lt_of_lt_of_le (primeWeight_pos (p := 2) (by decide))
    (le_sum (fun _ mem => Std.le_of_lt (primeWeight_pos (mem_primesUpTo.mp mem).2))
      (mem_primesUpTo.mpr ⟨large, by decide⟩))

theorem exp_score (gap : R) (n : Nat) :
    exp (score gap n) = if IsPrime n then primeWeight n else exp (-gap) := by
  unfold score
  split
  · exact exp_log (primeWeight_pos ‹_›)
  · rfl

/-- Coordinate 0 of token `n`. -/
def held (a : Nat → R) (n : Nat) : R := if n = 0 then 0 else normalised a n

theorem written_eq (rule : Attention R (B + 1)) (gap : R) (a : Nat → R) :
    written B rule gap a =
      scale B * (∑ n < B + 1, rule (fun n => score gap n) n * held a n) := by
  have scores : (head B).score (embed direction (positions B gap) a) 0 =
      fun n : Fin (B + 1) => score gap n := by
    funext n
    simp [Head.score, head, dot, List.finRange_succ, mulVec_crossProject, embed, direction,
      positions, Semiring.mul_zero, AddCommMonoid.zero_add, Semiring.add_zero, Semiring.one_mul]
  rw [written, Head.attend, scores, mulVec, dot, sum_fin_eq_single 0 (by omega)]
  simp [head, mulVec_crossProject, embed, direction, positions, held, Semiring.mul_one,
    Semiring.add_zero]

theorem written_softmax (gap : R) (a : Nat → R) :
    written B softmax gap a = scale B * ((∑ n ∈ List.range (B + 1), exp (score gap n) * held a n) /
      (∑ n ∈ List.range (B + 1), exp (score gap n))) := by
  rw [written_eq, ← sum_fin_eq_range, ← sum_fin_eq_range, sum_div]
  simp only [softmax, Field.div_mul]

theorem written_primesOnly (gap : R) (a : Nat → R) :
    written B primesOnly gap a = scale B *
      ((∑ p ∈ primesUpTo B, primeWeight p * held a p) / (∑ p ∈ primesUpTo B, primeWeight p)) := by
  rw [written_eq, primesUpTo, sum_filter, sum_filter, ← sum_fin_eq_range, ← sum_fin_eq_range,
    sum_div]
  simp +contextual only [primesOnly, exp_score, if_true, Field.div_mul]
  refine congrArg _ (sum_congr fun n _ => ?_)
  split <;> simp only [Semiring.zero_mul]

theorem mestreNagao_eq (a : Nat → R) :
    mestreNagao B a = 2 * (∑ p ∈ primesUpTo B, primeWeight p * held a p) / log (B : R) := by
  have terms : ∑ p ∈ primesUpTo B, a p * log (p : R) / (p : R) =
      2 * (∑ p ∈ primesUpTo B, primeWeight p * held a p) := by
    rw [mul_sum]
    refine sum_congr fun p mem => ?_
    have large := (mem_primesUpTo.mp mem).2.1
    rw [held, if_neg (by omega), normalised, primeWeight]
    generalize log (p : R) = l
    rw [← root_mul_root (R := R) (n := p) (by omega)]
    have nonzero : (root p : R) ≠ 0 := exp_ne_zero _
    clear mem large
    grind
  rw [mestreNagao, terms]
  simp only [Field.div_eq_mul_inv, Semiring.one_mul]
  exact CommSemiring.mul_comm ..

end AttnProof.Rank
