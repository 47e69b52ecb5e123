import AttnProof.Foundation.Float

/-! # The 64 bits of a float hold a canonical number, and give it back unless it overflows -/
namespace AttnProof.Ieee
open Float.Model UnpackedFloat

/-- Zero, a normal number with a mantissa of 53 bits, or a subnormal one. It may be too large. -/
def Canonical : UnpackedFloat → Prop
  | .finite _ m e _ => m < 2 ^ 53 ∧ -1074 ≤ e ∧ (2 ^ 52 ≤ m ∨ e = -1074)
  | .zero _ => True
  | _ => False

theorem toNat_implicit (bits : BitVec 52) : (1#1 ++ bits).toNat = 2 ^ 52 + bits.toNat := by
  rw [BitVec.toNat_append, ← Nat.shiftLeft_add_eq_or_of_lt bits.isLt]
  rfl

theorem canonical_unpack {bits : BitVec Format.binary64.numBits}
    (finite : (UnpackedFloat.unpack .binary64 bits).isFinite) :
    Canonical (UnpackedFloat.unpack .binary64 bits) := by
  have small : (unpackMantissa bits).toNat < 2 ^ 52 := (unpackMantissa bits).isLt
  have bias : Format.binary64.exponentBias = 1023 := rfl
  revert finite
  fun_cases UnpackedFloat.unpack .binary64 bits
  case case1 | case2 => exact nofun
  case case3 => exact fun _ => trivial
  case case4 mantissa biased exponent _ _ _ zero _ =>
    have : exponent = -1075 := by simp [exponent, zero, bias]
    exact fun _ => ⟨Nat.lt_trans small (by decide), by omega, by omega⟩
  case case5 mantissa biased exponent _ _ _ nonzero =>
    have : exponent = biased.toNat - 1075 := rfl
    have : biased.toNat ≠ 0 := fun zero => nonzero (BitVec.eq_of_toNat_eq zero)
    have : (1#1 ++ mantissa).toNat = 2 ^ 52 + (unpackMantissa bits).toNat := toNat_implicit _
    exact fun _ => ⟨by omega, by omega, by omega⟩

theorem sign_packComponents {sign : Sign} {exponent : BitVec 11} {mantissa : BitVec 52} :
    Sign.ofBitVec (unpackSign (packComponents .binary64 sign exponent mantissa)) = sign := by
  have : unpackSign (packComponents .binary64 sign exponent mantissa) = sign.toBitVec := by
    ext i inRange
    obtain rfl : i = 0 := by omega
    have : (sign.toBitVec ++ exponent ++ mantissa).getLsbD 63 = sign.toBitVec[0] := by
      rw [BitVec.getLsbD_append, BitVec.getLsbD_append]
      simp
    simpa [unpackSign, packComponents, -BitVec.getLsbD_eq_getElem] using this
  rw [this]
  cases sign <;> rfl

theorem unpack_pack {f : UnpackedFloat} (canonical : Canonical f)
    (finite : (UnpackedFloat.unpack .binary64 (f.pack .binary64)).isFinite) :
    UnpackedFloat.unpack .binary64 (f.pack .binary64) = f := by
  have bias : Format.binary64.exponentBias = 1023 := rfl
  revert finite
  fun_cases UnpackedFloat.pack .binary64 f
  case case1 | case2 => exact canonical.elim
  case case3 sign => cases sign <;> exact fun _ => rfl
  case case4 sign _ _ _ _ _ => cases sign <;> exact fun finite => absurd finite (by decide)
  case case5 sign m e positive _ biased fits normal =>
    intro _
    obtain ⟨small, above, _⟩ := canonical
    have large : 2 ^ 52 ≤ m := (Nat.le_log2 (by omega)).mp (by
      have : m.log2 + 1 = 53 := normal
      omega)
    have shifted : biased = (e + 1023 + 52).toNat := rfl
    replace fits : ¬2048 ≤ biased + 1 := fits
    clear_value biased
    have stored : (BitVec.ofNat 11 biased).toNat = biased := Nat.mod_eq_of_lt (by omega)
    simp only [UnpackedFloat.unpack, unpackExponent_packComponents, unpackMantissa_packComponents,
      sign_packComponents]
    rw [if_neg fun same => by have : _ = 2047 := congrArg BitVec.toNat same; omega,
      if_neg fun same => by have : _ = 0 := congrArg BitVec.toNat same; omega]
    simp only [UnpackedFloat.finite.injEq, true_and]
    exact ⟨by rw [toNat_implicit, BitVec.toNat_ofNat]; omega, by omega⟩
  case case6 sign m e positive _ biased fits subnormal =>
    intro _
    obtain ⟨small, above, either⟩ := canonical
    have tiny : m < 2 ^ 52 := (Nat.log2_lt (by omega)).mp (by
      have : m.log2 + 1 ≠ 53 := subnormal
      have := (Nat.log2_lt (by omega)).mpr small
      omega)
    have stored : (BitVec.ofNat 52 m).toNat = m := Nat.mod_eq_of_lt tiny
    simp only [UnpackedFloat.unpack, unpackExponent_packComponents, unpackMantissa_packComponents,
      sign_packComponents]
    rw [if_neg (by decide), if_pos trivial,
      dif_neg fun same => by have : _ = 0 := congrArg BitVec.toNat same; omega]
    simp only [UnpackedFloat.finite.injEq, true_and, BitVec.toNat_zero]
    exact ⟨stored, by omega⟩

end AttnProof.Ieee
