import AttnProof.Foundation.Float.Pack

/-! # The model's rounding errs by at most half a unit in the last place -/
namespace AttnProof.Ieee
open Float.Model UnpackedFloat

scoped instance : Std.Associative (α := Rat) (· * ·) := ⟨Rat.mul_assoc⟩
scoped instance : Std.Commutative (α := Rat) (· * ·) := ⟨Rat.mul_comm⟩

/-- `x` lies where the mantissa and its two further bits say. -/
def Locates (em : ExtendedMantissa) (x : Rat) : Prop :=
  ((2 * em.mantissa + em.roundBit.toNat : Nat) : Rat) ≤ 2 * x ∧
    2 * x ≤ ((2 * em.mantissa + em.roundBit.toNat + em.stickyBit.toNat : Nat) : Rat)

theorem Locates.between {em : ExtendedMantissa} {x : Rat} (locates : Locates em x) {low high : Nat}
    (below : low ≤ 2 * em.mantissa + em.roundBit.toNat)
    (above : 2 * em.mantissa + em.roundBit.toNat + em.stickyBit.toNat ≤ high) :
    (low : Rat) ≤ 2 * x ∧ 2 * x ≤ high :=
  ⟨Rat.le_trans (Rat.natCast_le_natCast.mpr below) locates.1,
    Rat.le_trans locates.2 (Rat.natCast_le_natCast.mpr above)⟩

theorem Locates.halve {em : ExtendedMantissa} {x : Rat} (locates : Locates em (2 * x)) :
    Locates em.shiftRightOne x := by
  have same : 2 * em.shiftRightOne.mantissa + em.shiftRightOne.roundBit.toNat = em.mantissa := by
    rcases Nat.mod_two_eq_zero_or_one em.mantissa with h | h <;>
      simp [ExtendedMantissa.shiftRightOne, h] <;> omega
  have := locates.between (low := 2 * em.mantissa)
    (high := 2 * (em.mantissa + em.shiftRightOne.stickyBit.toNat)) (by omega) (by
      obtain ⟨m, _ | _, _ | _⟩ := em <;> simp [ExtendedMantissa.shiftRightOne] <;> omega)
  rw [Locates, same]
  simp only [Rat.natCast_mul, Rat.natCast_ofNat] at this
  clear same locates
  grind

theorem Locates.shift {em : ExtendedMantissa} {x : Rat} {n : Nat}
    (locates : Locates em (x * 2 ^ n)) : Locates (em >>> n) x := by
  induction n generalizing x with
  | zero => rwa [Rat.pow_zero, Rat.mul_one] at locates
  | succ n ih =>
    rw [show x * 2 ^ (n + 1) = 2 * x * 2 ^ n by rw [Rat.pow_succ]; ac_rfl] at locates
    exact (ih locates).halve

theorem mantissa_shift (m n : Nat) (accuracy : Accuracy) :
    (ExtendedMantissa.ofMantissaAndAccuracy m accuracy >>> n).mantissa = m / 2 ^ n := by
  induction n with
  | zero => rcases accuracy with _ | _ | _ | _ <;> exact (Nat.div_one m).symm
  | succ n ih => rw [Nat.pow_succ, ← Nat.div_div_eq_div_mul, ← ih]; rfl

theorem rounded_between (em : ExtendedMantissa) :
    em.mantissa ≤ em.roundedMantissa ∧ em.roundedMantissa ≤ em.mantissa + em.roundBit.toNat ∧
      2 * em.mantissa + em.roundBit.toNat + em.stickyBit.toNat ≤ 2 * em.roundedMantissa + 1 := by
  obtain ⟨m, _ | _, _ | _⟩ := em <;>
    simp [ExtendedMantissa.roundedMantissa, ExtendedMantissa.accuracy,
      Accuracy.roundToNearestEven] <;> omega

theorem Locates.nearest {em : ExtendedMantissa} {x : Rat} (locates : Locates em x) :
    em.mantissa ≤ x ∧ 2 * abs (em.roundedMantissa - x) ≤ 1 := by
  have ⟨_, _, close⟩ := rounded_between em
  have ⟨floor, above⟩ := locates.between (low := 2 * em.mantissa) (by omega) close
  have below := Rat.natCast_le_natCast.mpr (show 2 * em.roundedMantissa ≤
    (2 * em.mantissa + em.roundBit.toNat) + 1 by have := em.roundBit.toNat_le; omega)
  have lower := locates.1
  simp only [Rat.natCast_mul, Rat.natCast_add, Rat.natCast_ofNat] at floor above below lower
  generalize (em.roundedMantissa : Rat) = r, (em.mantissa : Rat) = m at *
  grind only [abs]

theorem target_eq (total : Int) : Format.binary64.targetExponent total = max (total - 53) (-1074) :=
  rfl

/-- A number with enough bits is shifted to a canonical one. -/
theorem first_shift {m : Nat} {e : Int} (accuracy : Accuracy) (enough : 2 ^ 52 ≤ m ∨ e ≤ -1074) :
    ∃ n : Nat, shiftToTargetExponent .binary64 m e accuracy =
        (ExtendedMantissa.ofMantissaAndAccuracy m accuracy >>> n, e + n) ∧
      m / 2 ^ n < 2 ^ 53 ∧ -1074 ≤ e + n ∧ (2 ^ 52 ≤ m / 2 ^ n ∨ e + n = -1074) := by
  refine ⟨(Format.binary64.targetExponent (totalExponent m e) - e).toNat, rfl, ?_⟩
  generalize amount : Int.toNat _ = n
  rw [target_eq, totalExponent] at amount
  have bits : 52 ≤ m.log2 ∨ e ≤ -1074 :=
    enough.imp_left fun large => (Nat.le_log2 (by omega)).mpr large
  rw [Nat.div_lt_iff_lt_mul (Nat.two_pow_pos n), Nat.le_div_iff_mul_le (Nat.two_pow_pos n),
    ← Nat.pow_add, ← Nat.pow_add]
  refine ⟨Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) (by omega)),
    by omega, Decidable.or_iff_not_imp_right.mpr fun normal => ?_⟩
  have nonzero : m ≠ 0 := fun zero => by rw [zero, Nat.log2_zero] at amount bits; omega
  exact (Nat.le_log2 nonzero).mp (by omega)

/-- If rounding up has carried into a 54th bit, the second shift drops a zero. -/
theorem second_shift {m : Nat} {e : Int} (small : m ≤ 2 ^ 53) (above : -1074 ≤ e)
    (either : 2 ^ 52 ≤ m ∨ e = -1074) :
    let final := shiftToTargetExponent .binary64 m e .exact
    (final.1.mantissa < 2 ^ 53 ∧ -1074 ≤ final.2 ∧ (2 ^ 52 ≤ final.1.mantissa ∨ final.2 = -1074)) ∧
      (final.1.mantissa : Rat) * 2 ^ final.2 = m * 2 ^ e := by
  obtain ⟨n, same, fits, _, normal⟩ := first_shift (m := m) (e := e) .exact (by omega)
  rw [same]
  simp only [mantissa_shift]
  refine ⟨⟨fits, ‹_›, normal⟩, ?_⟩
  have whole : m / 2 ^ n * 2 ^ n = m := by
    obtain _ | _ | n := n
    · omega
    · omega
    · have := Nat.div_le_div_left (a := m)
        (Nat.pow_le_pow_right (n := 2) (by decide) (Nat.le_add_left 2 n)) (by decide)
      have : m / 2 ^ (n + 1 + 1) ≤ m / 2 ^ 2 := this
      omega
  conv => rhs; rw [← whole]
  rw [Rat.zpow_add (by decide), Rat.zpow_natCast, Rat.natCast_mul, Rat.natCast_pow,
    Rat.natCast_ofNat]
  ac_rfl

/-- `f` is a rounding of `x`, before the test for overflow. -/
def Near (x : Rat) (f : UnpackedFloat) : Prop := Canonical f ∧ binary64.Rounds x (unpackedValue f)

theorem rounds_signed {x y : Rat} (sign : Sign) (rounds : binary64.Rounds x y) :
    binary64.Rounds (signValue sign * x) (signValue sign * y) := by
  have unit : abs (signValue sign) = 1 := by cases sign <;> decide +kernel
  rwa [Precision.Rounds, show signValue sign * y - signValue sign * x = signValue sign * (y - x) by
    clear rounds unit; grind, abs_mul, abs_mul, unit, Rat.one_mul, Rat.one_mul]

theorem binary64_nonneg : binary64.Nonneg := by constructor <;> decide +kernel

theorem rounds_half_unit {x r : Rat} {e : Int} (close : 2 * abs (r - x) ≤ 1)
    (either : ((2 ^ 52 : Nat) : Rat) ≤ x ∨ e = -1074) : binary64.Rounds (x * 2 ^ e)
      (r * 2 ^ e) := by
  have unit : (0 : Rat) ≤ 2 ^ e := Rat.zpow_nonneg (by decide)
  have least : e = -1074 → 2 ^ e = 2 * binary64.underflow := fun same => by
    subst same; decide +kernel
  have last : 2 * binary64.relative * ((2 ^ 52 : Nat) : Rat) = 1 := by decide +kernel
  have ⟨relative, underflow⟩ := binary64_nonneg
  unfold Precision.Rounds
  generalize binary64 = p, (2 : Rat) ^ e = w, ((2 ^ 52 : Nat) : Rat) = c at *
  rw [show r * w - x * w = (r - x) * w by grind, abs_mul, abs_mul, show abs w = w from if_pos unit]
  have := mul_le_mul_right close unit
  rcases either with normal | subnormal
  · have := mul_le_mul_right (mul_le_mul_left (show c ≤ abs x by grind [abs]) relative) unit
    have : 2 * p.relative * c * w = w := by rw [last, Rat.one_mul]
    clear last least
    grind
  · have := mul_nonneg relative (mul_nonneg (abs_nonneg x) unit)
    have := least subnormal
    clear last least
    grind

theorem near_roundWithAccuracy {m : Nat} {e : Int} {accuracy : Accuracy} {x : Rat} (sign : Sign)
    (locates : Locates (.ofMantissaAndAccuracy m accuracy) x) (enough : 2 ^ 52 ≤ m ∨ e ≤ -1074) :
    Near (signValue sign * (x * 2 ^ e)) (roundWithAccuracy .binary64 sign m e accuracy) := by
  obtain ⟨n, same, fits, above, normal⟩ := first_shift accuracy enough
  obtain ⟨y, rfl⟩ : ∃ y, x = y * 2 ^ n :=
    ⟨x / 2 ^ n, (Rat.div_mul_cancel (Rat.ne_of_gt (Rat.pow_pos (by decide)))).symm⟩
  rw [← mantissa_shift m n accuracy] at fits normal
  replace locates := locates.shift
  generalize ExtendedMantissa.ofMantissaAndAccuracy m accuracy >>> n = em at *
  have ⟨_, _, _⟩ := rounded_between em
  have := em.roundBit.toNat_le
  have second := second_shift (m := em.roundedMantissa) (by omega) above (by omega)
  have rounds := rounds_signed sign (rounds_half_unit (e := e + n) locates.nearest.2
    (normal.imp_left fun large => Rat.le_trans (Rat.natCast_le_natCast.mpr large)
      locates.nearest.1))
  rw [show y * 2 ^ n * 2 ^ e = y * 2 ^ (e + n) by
    rw [Rat.zpow_add (by decide), Rat.zpow_natCast]; ac_rfl]
  simp only [roundWithAccuracy, same]
  rw [← second.2] at rounds
  split
  next zero =>
    rw [zero, Rat.natCast_ofNat, Rat.zero_mul, Rat.mul_zero] at rounds
    exact ⟨trivial, rounds⟩
  next => exact ⟨second.1, rounds⟩

end AttnProof.Ieee
