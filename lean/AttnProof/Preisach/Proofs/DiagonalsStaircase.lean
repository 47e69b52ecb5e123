import AttnProof.Preisach.Proofs.Keys

/-!
# The staircase between the relays that are on and those that are off

The relay in row i and column j is on if `j < on (i - j)`. So the staircase crosses diagonal d at
column `on d` and row `on d + d`, and goes from there either one row up or one column left.
-/
namespace AttnProof.Preisach.Diagonals

variable {L last key : Nat} {on : Nat → Nat}

/-- The counts after `key`. Diagonal 0 has no relays: counting it spares a case for reach 0. -/
def clamp (on : Nat → Nat) (key d : Nat) : Nat := max (min (on d) (key / 2)) ((key + 1) / 2 - d)

/-- The shape of the counts on `L` levels, when the last key is `last`. -/
structure Staircase (L last : Nat) (on : Nat → Nat) : Prop where
  slope : ∀ d e, d ≤ e → on e ≤ on d ∧ on d + d ≤ on e + e
  foot : on 0 = (last + 1) / 2
  first : on 1 ≤ last / 2
  head : on L = 0

theorem Staircase.clamp (stairs : Staircase L last on) (bound : key ≤ 2 * L) :
    Staircase L key (clamp on key) where
  slope d e le := by have := stairs.slope d e le; grind [Diagonals.clamp]
  foot := by unfold Diagonals.clamp; omega
  first := by unfold Diagonals.clamp; omega
  head := by have := stairs.head; unfold Diagonals.clamp; omega

theorem Staircase.clamp_of_rise (stairs : Staircase L last on) (rises : last ≤ key) (d : Nat) :
    Diagonals.clamp on key d = max (on d) ((key + 1) / 2 - d) := by
  have := stairs.slope 1 d; have := stairs.first; have := stairs.foot
  cases d <;> unfold Diagonals.clamp <;> omega

theorem Staircase.clamp_of_fall (stairs : Staircase L last on) (falls : key < last) {d : Nat}
    (positive : 0 < d) : Diagonals.clamp on key d = min (on d) (key / 2) := by
  have := stairs.slope 0 d; have := stairs.foot
  unfold Diagonals.clamp; omega

theorem relay_step_eq_clamp {i j : Nat} (under : j < i) :
    Relay.step ⟨2 * i + 1, 2 * j + 1⟩ (j < on (i - j)) key = (j < clamp on key (i - j) : Bool) := by
  grind [Relay.step, clamp]

theorem le_countP_range'_iff {p : Nat → Bool} (closed : ∀ d e, 0 < d → d ≤ e → p e → p d)
    (width : Nat) {d : Nat} (positive : 0 < d) :
    d ≤ (List.range' 1 width).countP p ↔ d ≤ width ∧ p d := by
  induction width generalizing d with
  | zero => simp; omega
  | succ width ih =>
    have bound : (List.range' 1 width).countP p ≤ width := by
      simpa using List.countP_le_length (p := p) (l := List.range' 1 width)
    rw [List.range'_1_concat, List.countP_append, List.countP_singleton, Nat.add_comm 1]
    have := @ih d; have := @ih width; have := closed d (width + 1); have := closed width (width + 1)
    clear ih closed
    grind

/-- A rise reaches the diagonals that the staircase crosses at or under its row. -/
theorem Staircase.reach_of_rise (stairs : Staircase L last on) (rises : last ≤ key) {width : Nat}
    (wide : key ≤ 2 * width) (d : Nat) :
    d ≤ (List.range' 1 width).countP
      (fun d => Diagonals.clamp on key d = (((key + 1) / 2 : Nat) - d : Int)) ↔
        on d + d ≤ (key + 1) / 2 := by
  obtain rfl | positive := d.eq_zero_or_pos
  · have := stairs.foot; omega
  rw [le_countP_range'_iff _ _ positive] <;> simp only [decide_eq_true_eq]
  · rw [stairs.clamp_of_rise rises]; omega
  · intro d e _ le
    have := stairs.slope d e le
    simp only [stairs.clamp_of_rise rises]; omega

/-- A fall reaches the diagonals that the staircase crosses at or right of its column. -/
theorem Staircase.reach_of_fall (stairs : Staircase L last on) (falls : key < last)
    (inside : 1 < key) {width : Nat} (wide : L ≤ width) (d : Nat) :
    d ≤ (List.range' 1 width).countP (fun d => Diagonals.clamp on key d = ((key / 2 : Nat) : Int)) ↔
      key / 2 ≤ on d := by
  obtain rfl | positive := d.eq_zero_or_pos
  · have := stairs.foot; omega
  rw [le_countP_range'_iff _ _ positive] <;> simp only [decide_eq_true_eq]
  · have := stairs.slope L d; have := stairs.head
    rw [stairs.clamp_of_fall falls positive]; omega
  · intro d e positive le
    have := stairs.slope d e le
    rw [stairs.clamp_of_fall falls positive, stairs.clamp_of_fall falls (by omega)]; omega

end AttnProof.Preisach.Diagonals
