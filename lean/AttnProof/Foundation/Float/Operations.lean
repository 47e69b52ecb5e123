import AttnProof.Foundation.Float.Round

/-! # The model's sum, product and quotient are roundings of the exact ones -/
namespace AttnProof.Ieee
open Float.Model UnpackedFloat

variable {a b : UnpackedFloat}

theorem locates_exact (m : Nat) : Locates (.ofMantissaAndAccuracy m .exact) m := by
  simp [Locates, ExtendedMantissa.ofMantissaAndAccuracy]

theorem near_of_eq {x : Rat} (canonical : Canonical a) (same : x = unpackedValue a) : Near x a :=
  ⟨canonical, same ▸ binary64_nonneg.rounds_self x⟩

theorem shifted_value (m n : Nat) (e : Int) :
    ((m <<< n : Nat) : Rat) * 2 ^ (e - n) = m * 2 ^ e := by
  conv => rhs; rw [show e = n + (e - n) by omega]
  rw [Rat.zpow_add (by decide), Rat.zpow_natCast, Nat.shiftLeft_eq, Rat.natCast_mul,
    Rat.natCast_pow, Rat.natCast_ofNat, Rat.mul_assoc]

theorem pow_le_shifted {m n bits : Nat} (positive : 0 < m) (enough : bits ≤ m.log2 + n) :
    2 ^ bits ≤ m <<< n := by
  refine Nat.le_trans (Nat.pow_le_pow_right (by decide) enough) ?_
  rw [Nat.shiftLeft_eq, Nat.pow_add]
  exact Nat.mul_le_mul_right _ (Nat.log2_self_le (by omega))

theorem near_round {m : Nat} (sign : Sign) (e : Int) (positive : 0 < m) :
    Near (signValue sign * (m * 2 ^ e)) (round .binary64 sign m e) := by
  simp only [round, decreaseExponent]
  generalize amount : Int.toNat _ = n
  rw [target_eq, totalExponent] at amount
  rw [← shifted_value m n e]
  exact near_roundWithAccuracy sign (locates_exact _)
    (Decidable.or_iff_not_imp_right.mpr fun _ => pow_le_shifted positive (by omega))

theorem near_normalize (m e : Int) (zero : Sign) :
    Near (m * 2 ^ e) (normalize .binary64 m e zero) := by
  unfold normalize
  split
  next order =>
    have negative := Int.compare_eq_lt.mp order
    have near := near_round (m := (-m).toNat) .negative e (by omega)
    rwa [← Rat.intCast_natCast, Int.toNat_of_nonneg (by omega), ← Rat.mul_assoc, signValue,
      Rat.intCast_neg, Rat.neg_mul, Rat.one_mul, Rat.neg_neg] at near
  next order => exact near_of_eq trivial (by simp [Int.compare_eq_eq.mp order, unpackedValue])
  next order =>
    have positive := Int.compare_eq_gt.mp order
    have near := near_round (m := m.toNat) .positive e (by omega)
    rwa [← Rat.intCast_natCast, Int.toNat_of_nonneg (by omega), signValue, Rat.one_mul] at near

theorem aligned_value (sign : Sign) (m : Nat) {e least : Int} (le : least ≤ e) :
    ((sign.apply (m <<< (e - least).toNat : Nat) : Int) : Rat) * 2 ^ least =
      signValue sign * (m * 2 ^ e) := by
  rw [← shifted_value m (e - least).toNat e, show e - (e - least).toNat = least by omega]
  cases sign <;>
    simp only [Sign.apply, signValue, Rat.intCast_neg, Rat.intCast_natCast, Rat.neg_mul,
      Rat.one_mul]

theorem near_add (left : Canonical a) (right : Canonical b) :
    Near (unpackedValue a + unpackedValue b) (a.add .binary64 b) := by
  cases a <;> cases b <;> try first | exact left.elim | exact right.elim
  · rw [UnpackedFloat.add]
    split <;> exact near_of_eq trivial (Rat.add_zero _)
  · exact near_of_eq right (Rat.zero_add _)
  · exact near_of_eq left (Rat.add_zero _)
  next s m e _ t n f _ =>
    simp only [unpackedValue, ← aligned_value s m (Int.min_le_left e f),
      ← aligned_value t n (Int.min_le_right e f), ← Rat.add_mul, ← Rat.intCast_add]
    exact near_normalize _ _ _

theorem near_mul (left : Canonical a) (right : Canonical b) :
    Near (unpackedValue a * unpackedValue b) (a.mul .binary64 b) := by
  cases a <;> cases b <;> try first | exact left.elim | exact right.elim
  · exact near_of_eq trivial (Rat.mul_zero _)
  · exact near_of_eq trivial (Rat.zero_mul _)
  · exact near_of_eq trivial (Rat.mul_zero _)
  next s m e first t n f second =>
    have := Nat.le_mul_of_pos_right m second
    have := Nat.le_mul_of_pos_left n first
    have near := near_roundWithAccuracy (e := e + f) (s * t) (locates_exact (m * n))
      (by have := left.2.2; have := right.2.2; omega)
    have signs : signValue (s * t) = signValue s * signValue t := by
      cases s <;> cases t <;> decide +kernel
    refine cast (congrArg (Near · _) ?_) near
    simp only [unpackedValue, signs, Rat.natCast_mul, Rat.zpow_add (q := 2) (by decide)]
    ac_rfl

theorem locates_quotient (m : Nat) {n : Nat} (positive : 0 < n) :
    Locates (.ofMantissaAndAccuracy (m / n) (accuracyOfFraction (m % n) n)) (m / n) := by
  have between {low high : Nat} (below : low * n ≤ 2 * m) (above : 2 * m ≤ high * n) :
      (low : Rat) ≤ 2 * (m / n) ∧ 2 * (m / n : Rat) ≤ high := by
    rw [Rat.div_def, ← Rat.mul_assoc, ← Rat.div_def, le_div_iff (Rat.natCast_pos.mpr positive),
      div_le_iff (Rat.natCast_pos.mpr positive)]
    rw [← Rat.natCast_le_natCast, Rat.natCast_mul, Rat.natCast_mul] at below above
    exact ⟨below, above⟩
  have := Nat.div_add_mod' m n
  have := Nat.mod_lt m positive
  unfold accuracyOfFraction
  split
  case' isFalse => rcases order : compare (2 * (m % n)) n with _ | _ | _
  all_goals try simp only [Nat.compare_eq_lt, Nat.compare_eq_eq, Nat.compare_eq_gt] at order
  all_goals apply between <;>
    simp only [ExtendedMantissa.ofMantissaAndAccuracy, Bool.toNat_true, Bool.toNat_false,
      Nat.add_mul, Nat.mul_assoc] <;> omega

theorem near_div (left : Canonical a) (right : Canonical b) (nonzero : unpackedValue b ≠ 0) :
    Near (unpackedValue a / unpackedValue b) (a.div .binary64 b) := by
  cases a <;> cases b <;> try first | exact left.elim | exact (nonzero rfl).elim
  · exact near_of_eq trivial (Rat.zero_mul _)
  next s m e first t n f second =>
    simp only [UnpackedFloat.div, divCore]
    generalize chosen : min (e - f) _ = target
    generalize amount : Int.toNat _ = k
    simp only [target_eq, totalExponent] at chosen
    have near := near_roundWithAccuracy (e := target) (s / t) (locates_quotient (m <<< k) second)
      (Decidable.or_iff_not_imp_right.mpr fun _ => (Nat.le_div_iff_mul_le second).mpr <|
        Nat.le_trans (Nat.mul_le_mul_left _ (Nat.le_of_lt Nat.lt_log2_self))
          (by rw [← Nat.pow_add]; exact pow_le_shifted first (by omega)))
    have signs : signValue (s / t) = signValue s * (signValue t)⁻¹ := by
      cases s <;> cases t <;> decide +kernel
    have powers : (2 : Rat) ^ target = 2 ^ (e - k) * (2 ^ f)⁻¹ := by
      rw [show e - k = target + f by omega, Rat.zpow_add (by decide), Rat.mul_assoc,
        Rat.mul_inv_cancel _ (Rat.ne_of_gt (Rat.zpow_pos (by decide))), Rat.mul_one]
    refine cast (congrArg (Near · _) ?_) near
    simp only [unpackedValue, ← shifted_value m k e, signs, powers, Rat.div_def, Rat.inv_mul_rev]
    ac_rfl

theorem Near.packed {x : Rat} (near : Near x a) (finite : (Float.ofModel (.pack a)).isFinite) :
    binary64.Rounds x (floatValue (.ofModel (.pack a))) :=
  cast (congrArg (binary64.Rounds x <| unpackedValue ·) (unpack_pack near.1 finite).symm) near.2

end AttnProof.Ieee
