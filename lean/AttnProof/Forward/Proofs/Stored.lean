import AttnProof.Forward.Checker.Packed
import AttnProof.Forward.Proofs.Arithmetic

/-! # Tables of balls, and the balls of stored weights -/
namespace AttnProof.Forward
open Lean.Grind

theorem getD_tabulate {α : Type} (n : Nat) (entry : Nat → α) (i : Nat) (default : α) :
    (tabulate n entry).getD i default = if i < n then entry i else default := by
  simp only [tabulate, Array.getD_eq_getD_getElem?, Array.getElem?_ofFn]
  split <;> rfl

/-- Each ball holds the entry at its place. -/
def Encloses (bits : Nat) (balls : Nat → Ball) (x : Nat → Real) : Prop :=
  ∀ i, (balls i).Contains bits (x i)

theorem contains_tabulate {bits n i : Nat} {entry : Nat → Ball} {x : Real}
    (each : i < n → (entry i).Contains bits x) : (ballAt (tabulate n entry) i).Contains bits x := by
  rw [ballAt, getD_tabulate]
  split
  next inside => exact each inside
  · trivial

theorem Encloses.tabulate {bits : Nat} {entry : Nat → Ball} {x : Nat → Real}
    (each : Encloses bits entry x) (n : Nat) : Encloses bits (ballAt (tabulate n entry)) x :=
  fun i => contains_tabulate fun _ => each i

theorem Stored.scan_low (tensor : Stored) (count low high : Nat) :
    (tensor.scan count low high).low ≤ low ∧ ∀ i < count,
      tensor.format.significand (tensor.word i) = 0 ∨
        (tensor.scan count low high).low ≤ tensor.format.exponent (tensor.word i) - 1 := by
  fun_induction Stored.scan with
  | case1 => simp
  | case2 i low high word zero ih =>
    refine ⟨ih.1, fun j _ => ?_⟩
    by_cases last : j = i
    · exact .inl (last ▸ zero)
    · exact ih.2 j (by omega)
  | case3 i low high word exponent _ ih =>
    refine ⟨by omega, fun j _ => ?_⟩
    by_cases last : j = i
    · rw [last]
      exact .inr (Nat.le_trans ih.1 (Nat.min_le_right _ _))
    · exact ih.2 j (by omega)

/-- A word's multiple, with its sign. -/
noncomputable def Format.signed (format : Format) (low word : Nat) : Real :=
  if format.negative word then -(format.multiple low word : Real) else format.multiple low word

theorem Format.value_eq (format : Format) {low word : Nat}
    (coarse : format.significand word = 0 ∨ low ≤ format.exponent word - 1) :
    ofRat (format.value word) = format.signed low word * unit low / unit format.finest := by
  have same : format.significand word * 2 ^ (format.exponent word - 1) =
      format.multiple low word * twoPow low := by
    rcases coarse with zero | le
    · simp only [multiple, zero, Nat.zero_mul]
    · rw [multiple, twoPow_eq, twoPow_eq, Nat.mul_assoc, ← Nat.pow_add, Nat.sub_add_cancel le]
  rw [value, same, ofRat_mul, ofRat_div, ofRat_natCast, ofRat_natCast, ← twoPow_eq,
    Semiring.natCast_mul, twoPow_cast, twoPow_cast, signed]
  simp only [Field.div_eq_mul_inv]
  generalize (unit format.finest)⁻¹ = e, (format.multiple low word : Real) = m
  clear same coarse
  split
  · rw [ofRat_neg, ofRat_one]; grind only
  · rw [ofRat_one]; grind only

theorem Stored.value_eq (tensor : Stored) (i : Nat) :
    ofRat (tensor.value i) = tensor.format.signed tensor.span.low (tensor.wordAt i) *
      unit tensor.span.low / unit tensor.format.finest := by
  unfold value wordAt
  split
  next inside => exact tensor.format.value_eq ((tensor.scan_low _ _ _).2 i inside)
  · have zero : tensor.format.significand 0 = 0 := by simp [Format.significand, Format.exponent]
    rw [← tensor.format.value_eq (.inl zero), Format.value, zero, Nat.zero_mul]
    simp [Rat.div_def]

theorem Stored.contains_ball (bits : Nat) (tensor : Stored) (i : Nat) :
    (tensor.ball bits i).Contains bits (ofRat (tensor.value i)) := by
  unfold ball value
  split
  · have size := ((Ball.contains_one bits).times
      (tensor.format.multiple 0 (tensor.word i))).halved tensor.format.finest
    rw [tensor.format.value_eq (low := 0) (.inr (Nat.zero_le _)), Format.signed, unit_zero]
    simp only
    split
    · exact size.neg.of_eq (by clear size; grind only)
    · exact size.of_eq (by clear size; grind only)
  · exact ofRat_zero (R := Real) ▸ Ball.contains_zero

end AttnProof.Forward
