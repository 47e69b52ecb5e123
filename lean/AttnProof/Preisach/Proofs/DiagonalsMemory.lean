import AttnProof.Preisach.Proofs.DiagonalsStaircase

/-! # What `latest` holds for each edge of the staircase -/
namespace AttnProof.Preisach.Diagonals

variable {R : Type} [OrderedField R] {L last key reach : Nat} {weights : Mat R L L} {on : Nat → Nat}
  {latest : Nat → R}

/-- The weight of the relays whose row and column satisfy `p`. -/
def weightOf (weights : Mat R L L) (p : Nat → Nat → Prop) [DecidableRel p] : R :=
  ∑ i < L, ∑ j < L, if j < i ∧ p i j then weights i j else 0

section
variable {p q r : Nat → Nat → Prop} [DecidableRel p] [DecidableRel q] [DecidableRel r]

theorem weightOf_congr (same : ∀ i j, j < i → (p i j ↔ q i j)) :
    weightOf weights p = weightOf weights q :=
  sum_congr fun i _ => sum_congr fun j _ => by have := same i j; grind

theorem weightOf_eq_zero (none : ∀ i j, ¬ p i j) : weightOf weights p = 0 :=
  sum_eq_zero fun i _ => sum_eq_zero fun j _ => by simp [none]

theorem weightOf_add (splits : ∀ i j, j < i → (r i j ↔ p i j ∨ q i j) ∧ ¬ (p i j ∧ q i j)) :
    weightOf weights p + weightOf weights q = weightOf weights r := by
  simp only [weightOf, ← sum_add]
  exact sum_congr fun i _ => sum_congr fun j _ => by have := splits i j; clear splits; grind

end

theorem everettTable_eq_weightOf (weights : Mat R L L) {high low : Nat} (le : low ≤ high)
    (bound : high ≤ L) : ((everettTable weights).getD high []).getD low 0 =
      weightOf weights fun i j => low ≤ j ∧ i < high := by
  rw [Scan.everettTable_entry weights bound (by omega)]
  exact sum_congr fun i _ => sum_congr fun j _ => by grind

/-- Each edge of the staircase has in `latest` the output that extending it to diagonal 0 gives. -/
structure Remembers (weights : Mat R L L) (on : Nat → Nat) (latest : Nat → R) : Prop where
  up : ∀ d, on (d + 1) = on d →
    latest (2 * on d + 1) = weightOf weights fun i j => j < on (i - j) ∧ j < on d
  left : ∀ d, 0 < d → on (d + 1) < on d →
    latest (2 * (on d + d)) = weightOf weights fun i j => j < on (i - j) ∨ i < on d + d

theorem Remembers.rise (remembers : Remembers weights on latest) (stairs : Staircase L last on)
    (rises : last ≤ key) : Remembers weights (clamp on key) fun place =>
      if place = 2 * ((key + 1) / 2) then weightOf weights fun i j => j < clamp on key (i - j)
      else latest place := by
  rw [funext (stairs.clamp_of_rise rises)]
  generalize (key + 1) / 2 = passed
  constructor <;> intro d <;> have next := stairs.slope d (d + 1) (by omega)
  · intro edge
    have ⟨same, old⟩ : max (on d) (passed - d) = on d ∧ on (d + 1) = on d := by omega
    clear edge
    rw [same, if_neg (by omega), remembers.up d old]
    refine weightOf_congr fun i j _ => ?_
    have := stairs.slope d (i - j); have := stairs.slope (i - j) d
    omega
  · intro positive edge
    split
    · exact weightOf_congr fun i j _ => by dsimp only; omega
    · have ⟨same, old⟩ : max (on d) (passed - d) = on d ∧ on (d + 1) < on d := by omega
      rw [same, remembers.left d positive old]
      exact weightOf_congr fun i j _ => by omega

theorem Remembers.fall (remembers : Remembers weights on latest) (stairs : Staircase L last on)
    (falls : key < last) : Remembers weights (clamp on key) fun place =>
      if place = 2 * (key / 2) + 1 then weightOf weights fun i j => j < clamp on key (i - j)
      else latest place := by
  have clamped (d) (positive : 0 < d) := stairs.clamp_of_fall falls positive
  constructor <;> intro d <;> have next := stairs.slope d (d + 1) (by omega)
  · intro edge
    have := clamped (d + 1) (by omega)
    split
    · exact weightOf_congr fun i j _ => by have := clamped (i - j); omega
    · have same : clamp on key d = on d := by
        have := clamped d; have : d = 0 → clamp on key d = (key + 1) / 2 := by unfold clamp; omega
        omega
      rw [same, remembers.up d (by omega)]
      exact weightOf_congr fun i j _ => by have := clamped (i - j); omega
  · intro positive edge
    rw [clamped _ positive, clamped _ (by omega)] at edge
    rw [if_neg (by omega), show clamp on key d = on d by rw [clamped _ positive]; omega,
      remembers.left d positive (by omega)]
    refine weightOf_congr fun i j _ => ?_
    have := clamped (i - j); have := stairs.slope d (i - j); have := stairs.slope (i - j) d
    omega

/-- The parent of a rise is the edge that goes up from the last diagonal reached. -/
theorem Remembers.output_of_rise (remembers : Remembers weights on latest)
    (stairs : Staircase L last on) (rises : last ≤ key) (bound : key ≤ 2 * L)
    (reached : ∀ d, d ≤ reach ↔ on d + d ≤ (key + 1) / 2) :
    latest (2 * ((key + 1) / 2 - reach) + 1) +
        ((everettTable weights).getD ((key + 1) / 2) []).getD ((key + 1) / 2 - reach) 0 =
      weightOf weights fun i j => j < clamp on key (i - j) := by
  have ⟨column, edge⟩ : (key + 1) / 2 = on reach + reach ∧ on (reach + 1) = on reach := by
    have := reached reach; have := reached (reach + 1); have := stairs.slope reach (reach + 1)
    omega
  rw [funext (stairs.clamp_of_rise rises), everettTable_eq_weightOf _ (by omega) (by omega), column,
    Nat.add_sub_cancel, remembers.up reach edge]
  refine weightOf_add fun i j _ => ?_
  have := stairs.slope reach (i - j); have := stairs.slope (i - j) reach
  dsimp only; omega

/-- The parent of a fall is the edge that goes left from the last diagonal reached. -/
theorem Remembers.output_of_fall (remembers : Remembers weights on latest)
    (stairs : Staircase L last on) (falls : key < last)
    (reached : ∀ d, d ≤ reach ↔ key / 2 ≤ on d) :
    latest (2 * (key / 2 + reach)) -
        ((everettTable weights).getD (key / 2 + reach) []).getD (key / 2) 0 =
      weightOf weights fun i j => j < clamp on key (i - j) := by
  have positive : 0 < reach := by
    have := reached 1; have := stairs.slope 0 1; have := stairs.foot
    omega
  have ⟨column, edge⟩ : key / 2 = on reach ∧ on (reach + 1) < on reach := by
    have := reached reach; have := reached (reach + 1); have := stairs.slope reach (reach + 1)
    omega
  have bound : on reach + reach ≤ L := by
    have := stairs.slope reach L; have := stairs.slope L reach; have := stairs.head
    omega
  rw [column, everettTable_eq_weightOf _ (by omega) bound, remembers.left reach positive edge,
    Lean.Grind.AddCommGroup.sub_eq_iff]
  refine (weightOf_add fun i j under => ?_).symm
  have := stairs.slope reach (i - j); have := stairs.slope (i - j) reach
  rw [stairs.clamp_of_fall falls (by omega), column]
  omega

end AttnProof.Preisach.Diagonals
