import AttnProof.Preisach.Proofs.BoundedMemory

/-! # What it costs a smooth head to have a state of fixed size -/
namespace AttnProof.Preisach
open BoundedMemory Lean.Grind

variable {R : Type} [OrderedField R] {L bins : Nat}

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

After any input, the state has at most `exact + bins` entries. -/
theorem memory_is_bounded (top : R) (exact : Nat) (some : 0 < bins) (u : List R) :
    (memory top exact bins u).length ≤ exact + bins :=
  (kept_foldl u).1.length fun y => by have := binOf_le (top / (bins : R)) y bins; omega

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

After any input, the output is off by at most twice the width of a bin times the relays' total
absolute weight. -/
theorem memory_error (weights : Mat R L L) {top : R} (exact : Nat) (some : 0 < bins)
    (nonneg : 0 ≤ top) {u : List R} (inside : ∀ x ∈ u, 0 ≤ x ∧ x ≤ top) :
    abs (recall weights (memory top exact bins u) - smoothPal weights u) ≤
      overGrid (fun i j => abs (weights i j)) fun _ _ => 2 * (top / (bins : R)) := by
  have count := OrderedRing.pos_natCast_of_pos (R := R) _ some
  have width := div_nonneg nonneg (Std.le_of_lt count)
  have total : (bins : R) * (top / (bins : R)) = top := by
    rw [CommSemiring.mul_comm, Field.div_eq_mul_inv, Semiring.mul_assoc,
      Field.inv_mul_cancel (Std.ne_of_lt count).symm, Semiring.mul_one]
  simp only [recall, smoothPal, overGrid, ← sum_sub]
  refine Std.le_trans abs_sum_le (sum_le_sum fun i _ =>
    Std.le_trans abs_sum_le (sum_le_sum fun j mem => ?_))
  have factor (w a b : R) : w * a - w * b = w * (a - b) := by
    clear inside total width count mem; grind only
  rw [factor, abs_mul]
  exact mul_le_mul_left (relay_error (bin := (binOf (top / (bins : R)) · bins))
    (round := fun x => (binOf (top / (bins : R)) x bins : R) * (top / (bins : R)))
    (fun _ _ => binOf_mono) (fun _ _ h => mul_le_mul_right (Swings.cast_le.mpr h) width)
    (of_decide_eq_true (List.mem_filter.mp mem).2) width fun x mem =>
      ⟨mul_nonneg OrderedRing.natCast_nonneg width,
        binOf_near width (inside x mem).1 (total.symm ▸ (inside x mem).2)⟩) (abs_nonneg _)

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

Nothing is lost while the stack has never been deeper than `exact`. -/
theorem memory_is_exact_while_shallow (top : R) {exact : Nat} (bins : Nat) {u : List R}
    (shallow : ∀ t, t < u.length → (stack (u.take t)).length ≤ exact) :
    memory top exact bins u = stack u := by
  suffices ∀ t, t ≤ u.length → memory top exact bins (u.take t) = stack (u.take t) by
    simpa using this u.length (Nat.le_refl _)
  intro t inside
  induction t with
  | zero => rfl
  | succ t ih =>
    rw [List.take_succ_eq_append_getElem inside, memory, List.foldl_append, ← memory,
      ih (Nat.le_of_lt inside), stack_concat]
    exact remember_exact (Extrema.nested true _) (shallow t inside)

end AttnProof.Preisach
