import AttnProof.Rank.Proofs.Head

/-! # How much the tokens that are not primes move the head's output -/
namespace AttnProof.Rank
open Lean.Grind

variable {R : Type} [ExpLogField R] {B : Nat}

private theorem abs_mul_le {w x X : R} (nonneg : 0 ≤ w) (bound : abs x ≤ X) :
    abs (w * x) ≤ w * X := by
  rw [abs_mul, abs, if_pos nonneg]
  exact mul_le_mul_left bound nonneg

private theorem abs_weighted_le {xs : List Nat} {w x : Nat → R} {X : R}
    (nonneg : ∀ n ∈ xs, 0 ≤ w n) (bound : ∀ n ∈ xs, abs (x n) ≤ X) :
    abs (∑ n ∈ xs, w n * x n) ≤ sumOver xs w * X := by
  rw [sum_mul]
  exact Std.le_trans abs_sum_le (sum_le_sum fun n mem => abs_mul_le (nonneg n mem) (bound n mem))

private theorem leak_eq {W K S T L : R} (total : W + K ≠ 0) :
    2 * W / L * ((S + T) / (W + K)) - 2 * S / L = 2 / L * ((W * T - K * S) / (W + K)) := by
  have := Field.mul_inv_cancel total
  simp only [Field.div_eq_mul_inv]
  generalize L⁻¹ = l, (W + K)⁻¹ = t at *
  grind

/-- A weighted sum `S` of total weight `W` is joined by a sum `T` of total weight `K`. -/
private theorem leak_le {W K S T L X : R} (posW : 0 < W) (nonnegK : 0 ≤ K) (posL : 0 < L)
    (nonnegX : 0 ≤ X) (boundS : abs S ≤ W * X) (boundT : abs T ≤ K * X) :
    abs (2 * W / L * ((S + T) / (W + K)) - 2 * S / L) ≤ 2 / L * (2 * X * K) := by
  have total : 0 < W + K := by grind
  rw [leak_eq (Std.ne_of_lt total).symm]
  refine abs_mul_le (Std.le_of_lt (div_pos (by grind) posL)) ?_
  have first := abs_le.mp (abs_mul_le (Std.le_of_lt posW) boundT)
  have second := abs_le.mp (abs_mul_le nonnegK boundS)
  have := mul_nonneg nonnegX (mul_self_nonneg K)
  rw [abs_le, le_div_iff total, div_le_iff total]
  grind

private def others (B : Nat) : List Nat := (List.range (B + 1)).filter (¬ IsPrime ·)

private theorem sum_range_split (f : Nat → R) :
    sumOver (List.range (B + 1)) f = sumOver (primesUpTo B) f + sumOver (others B) f := by
  rw [primesUpTo, others, sum_filter, sum_filter, ← sum_add]
  exact sum_congr (by grind)

private theorem length_others (large : 2 ≤ B) : (others B).length ≤ B := by
  have : (others B).length < (List.range (B + 1)).length :=
    List.length_filter_lt_length_iff_exists.mpr ⟨2, List.mem_range.mpr (by omega), by decide⟩
  rw [List.length_range] at this
  omega

theorem written_softmax_near (large : 2 ≤ B) (gap : R) {a : Nat → R} {X : R}
    (bounded : ∀ n, 1 ≤ n → n ≤ B → abs (normalised a n) ≤ X) :
    abs (written B softmax gap a - mestreNagao B a) ≤
      4 * X * (B : R) * exp (-gap) / log (B : R) := by
  have nonneg : 0 ≤ X := Std.le_trans (abs_nonneg _) (bounded 2 (by omega) large)
  have bound {P : Nat → Bool} (n : Nat) (mem : n ∈ (List.range (B + 1)).filter P) :
      abs (held a n) ≤ X := by
    have := List.mem_range.mp (List.mem_filter.mp mem).1
    unfold held
    split
    · rwa [abs, if_pos (Std.le_refl _)]
    · exact bounded n (by omega) (by omega)
  have atPrime (p : Nat) (mem : p ∈ primesUpTo B) : exp (score gap p) = primeWeight p := by
    rw [exp_score, if_pos (mem_primesUpTo.mp mem).2]
  have positive {xs : List Nat} (n : Nat) (_ : n ∈ xs) := Std.le_of_lt (exp_pos (score gap n))
  have leaked : ∑ n ∈ others B, exp (score gap n) ≤ (B : R) * exp (-gap) := by
    rw [sum_congr (g := fun _ => exp (-gap)) fun n mem => by
      rw [exp_score, if_neg (by simpa using (List.mem_filter.mp mem).2)], sum_const]
    exact mul_le_mul_right (OrderedRing.natCast_le_natCast_of_le _ _ (length_others large))
      (Std.le_of_lt (exp_pos _))
  have posL := log_natCast_pos (R := R) large
  rw [written_softmax, mestreNagao_eq, scale, sum_range_split, sum_range_split, sum_congr atPrime,
    sum_congr fun p mem => congrArg (· * held a p) (atPrime p mem)]
  refine Std.le_trans (leak_le (total_weight_pos large) (sum_nonneg positive) posL nonneg
    (abs_weighted_le (fun p mem => atPrime p mem ▸ positive p mem) bound)
    (abs_weighted_le positive bound)) ?_
  have := mul_le_mul_left leaked (mul_nonneg nonneg (Std.le_of_lt (inv_pos posL)))
  simp only [Field.div_eq_mul_inv]
  generalize (log (B : R))⁻¹ = l, ∑ n ∈ others B, exp (score gap n) = K, (B : R) = b at this ⊢
  clear leaked positive atPrime bound bounded posL
  grind

end AttnProof.Rank
