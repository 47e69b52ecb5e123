import AttnProof.Forward.Proofs.Casts

/-! # The rest of a series is at most twice its next term, once the terms keep halving -/
namespace AttnProof.Forward
open Lean.Grind

variable {term : Nat → Real} {N : Nat}

/-- From `N` on, each term is at most half the one before. -/
def Halves (term : Nat → Real) (N : Nat) : Prop := ∀ n, N ≤ n → 2 * abs (term (n + 1)) ≤ abs (term n)

/-- `total` is within twice the next term of the sum of the first `n`. -/
def Near (term : Nat → Real) (n : Nat) (total : Real) : Prop :=
  abs (total - ∑ k ∈ List.range n, term k) ≤ 2 * abs (term n)

theorem Halves.nested (halves : Halves term N) {n m : Nat} (first : N ≤ n) (later : n ≤ m) :
    abs ((∑ k ∈ List.range m, term k) - ∑ k ∈ List.range n, term k) ≤
      2 * abs (term n) - 2 * abs (term m) := by
  induction later with
  | refl => rw [abs_le]; grind
  | @step m later ih =>
    have half := halves m (Nat.le_trans first later)
    have size := abs_le.mp (Std.le_refl (abs (term m)))
    rw [sum_range_succ]
    rw [abs_le] at ih ⊢
    grind only

theorem Halves.vanishes (halves : Halves term N) {ε : Real} (pos : 0 < ε) :
    ∃ M, N ≤ M ∧ abs (term M) < ε := by
  obtain ⟨k, small⟩ := exists_div_two_pow_lt (abs (term N)) pos
  refine ⟨N + k, by omega, Std.lt_of_le_of_lt ?_ small⟩
  rw [le_div_iff (Real.two_pow_pos k)]
  clear small
  induction k with
  | zero => rw [Semiring.pow_zero, Semiring.mul_one]; exact Std.le_refl _
  | succ k ih =>
    have := mul_le_mul_right (halves (N + k) (by omega)) (Std.le_of_lt (Real.two_pow_pos k))
    rw [Semiring.pow_succ, ← Nat.add_assoc]
    generalize (2 : Real) ^ k = p at *
    grind only

/-- The nested intervals have a point in common. -/
theorem Halves.converges (halves : Halves term N) : ∃ total, SumsTo term total := by
  let low (n : Nat) := (∑ k ∈ List.range n, term k) - 2 * abs (term n)
  have ordered {n m : Nat} (hn : N ≤ n) (hm : N ≤ m) :
      low n ≤ (∑ k ∈ List.range m, term k) + 2 * abs (term m) := by
    have := abs_nonneg (term n)
    have := abs_nonneg (term m)
    rcases Nat.le_total n m with le | le
    · have := abs_le.mp (halves.nested hn le); grind only
    · have := abs_le.mp (halves.nested hm le); grind only
  obtain ⟨total, upper, least⟩ := Real.exists_least_upper_bound (fun y => ∃ n, N ≤ n ∧ y = low n)
    ⟨_, N, Nat.le_refl N, rfl⟩ ⟨_, fun _ ⟨_, hn, same⟩ => same ▸ ordered hn (Nat.le_refl N)⟩
  refine ⟨total, fun ε pos => ?_⟩
  obtain ⟨M, late, small⟩ := halves.vanishes (ε := ε / 4) (by grind)
  refine ⟨M, fun n later => ?_⟩
  have above := upper _ ⟨M, late, rfl⟩
  have below := least _ fun _ ⟨_, hn, same⟩ => same ▸ ordered hn late
  have inside := abs_le.mp (halves.nested late later)
  have := abs_nonneg (term n)
  rw [abs_le]
  simp only [low] at above
  clear upper least ordered
  grind only

theorem Halves.near (halves : Halves term N) : Near term N (series term) := by
  rw [series, dif_pos halves.converges]
  have sums := halves.converges.choose_spec
  generalize halves.converges.choose = total at sums
  refine Std.not_lt.mp fun far => ?_
  obtain ⟨M, close⟩ := sums ((abs (total - ∑ k ∈ List.range N, term k) - 2 * abs (term N)) / 2)
    (by grind only)
  have close := close (N + M) (by omega)
  have inside := halves.nested (Nat.le_refl N) (Nat.le_add_right N M)
  have := abs_nonneg (term (N + M))
  generalize abs (term N) = a, abs (term (N + M)) = b at *
  clear sums
  grind only [abs]

end AttnProof.Forward
