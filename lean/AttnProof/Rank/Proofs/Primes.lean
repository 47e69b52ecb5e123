import AttnProof.Rank.Spec.Checker

/-! # Euclid's lemma, and least factors -/
namespace AttnProof.Rank

variable {p m n : Nat}

theorem IsPrime.eq_of_dvd {d : Nat} (prime : IsPrime p) (dvd : d ∣ p) : d = 1 ∨ d = p := by
  have := Nat.le_of_dvd (by have := prime.1; omega) dvd
  have := prime.2 d
  grind

theorem IsPrime.coprime (prime : IsPrime p) (free : ¬ p ∣ n) : Nat.Coprime p n :=
  (prime.eq_of_dvd (Nat.gcd_dvd_left p n)).resolve_right fun same =>
    free (same ▸ Nat.gcd_dvd_right p n)

theorem IsPrime.dvd_mul (prime : IsPrime p) (dvd : p ∣ m * n) : p ∣ m ∨ p ∣ n :=
  Decidable.or_iff_not_imp_left.mpr fun free => (prime.coprime free).dvd_of_dvd_mul_left dvd

theorem exists_pow_mul (large : 2 ≤ p) (pos : 0 < n) : ∃ k r, ¬ p ∣ r ∧ n = p ^ k * r := by
  induction n using Nat.strongRecOn with | _ n ih
  by_cases dvd : p ∣ n
  · obtain ⟨m, rfl⟩ := dvd
    have := Nat.mul_le_mul_right m large
    have posM := Nat.pos_of_mul_pos_left pos
    obtain ⟨k, r, free, rfl⟩ := ih m (by omega) posM
    exact ⟨k + 1, r, free, by rw [Nat.pow_succ', Nat.mul_assoc]⟩
  · exact ⟨0, n, dvd, by simp⟩

/-- `p` is the least divisor of `n` above 1. -/
structure IsLeastFactor (p n : Nat) : Prop where
  large : 2 ≤ p
  dvd : p ∣ n
  least : ∀ d, 2 ≤ d → d ∣ n → p ≤ d

theorem isLeastFactor_leastFactor (large : 2 ≤ n) : IsLeastFactor (leastFactor n) n := by
  unfold leastFactor
  cases found : (List.range' 2 (n - 1)).find? (· ∣ n) with
  | none => simpa using List.find?_eq_none.mp found n (List.mem_range'_1.mpr (by omega))
  | some p =>
    simp only [List.find?_range'_eq_some, List.mem_range'_1] at found
    refine ⟨found.2.1.1, by simpa using found.1, fun d above dvd => Nat.le_of_not_lt fun less => ?_⟩
    simpa [dvd] using found.2.2 d above less

namespace IsLeastFactor

theorem prime (factor : IsLeastFactor p n) : IsPrime p := by
  refine ⟨factor.large, fun d less dvd => ?_⟩
  have := Nat.pos_of_dvd_of_pos dvd (by omega)
  have := fun large => factor.least d large (Nat.dvd_trans dvd factor.dvd)
  omega

theorem eq (factor : IsLeastFactor p n) (pos : 0 < n) : leastFactor n = p := by
  have other := isLeastFactor_leastFactor (Nat.le_trans factor.large (Nat.le_of_dvd pos factor.dvd))
  exact Nat.le_antisymm (other.least p factor.large factor.dvd)
    (factor.least _ other.large other.dvd)

theorem of_mul (factor : IsLeastFactor p (m * n)) (dvd : p ∣ m) : IsLeastFactor p m :=
  ⟨factor.large, dvd, fun d large divides =>
    factor.least d large (Nat.dvd_mul_right_of_dvd divides n)⟩

end IsLeastFactor

theorem IsPrime.isLeastFactor_pow (prime : IsPrime p) (k : Nat) : IsLeastFactor p (p * p ^ k) := by
  refine ⟨prime.1, Nat.dvd_mul_right .., fun d large dvd => ?_⟩
  by_cases divides : p ∣ d
  · exact Nat.le_of_dvd (by omega) divides
  · have := ((prime.coprime divides).pow_left (k + 1)).symm.eq_one_of_dvd (Nat.pow_succ' ▸ dvd)
    omega

end AttnProof.Rank
