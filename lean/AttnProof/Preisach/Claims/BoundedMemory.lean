import AttnProof.Preisach.Proofs.BoundedMemory

/-! # What it costs a smooth head to have a state of fixed size -/
namespace AttnProof.Preisach
open BoundedMemory Lean.Grind

variable {R : Type} [OrderedField R] {L bins : Nat}

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

After any input, the state has at most `bins + 3` entries. -/
theorem memory_is_bounded {top : R} {u state : List R} (reached : Memory top bins u state) :
    state.length ≤ bins + 3 := remembered_length reached

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

The rule is never stuck: a stack that is too long has a loop to forget, under its last two entries. -/
theorem memory_has_a_loop_to_forget (top : R) (some : 0 < bins) {u : List R}
    (long : bins + 3 < (stack u).length) :
    ∃ before a b c after, stack u = before ++ a :: b :: c :: after ∧
      binOf (top / (bins : R)) a bins = binOf (top / (bins : R)) c bins ∧ 2 ≤ after.length :=
  exists_loop (bin := (binOf (top / (bins : R)) · bins)) (low := 0) (high := bins)
    (fun _ _ => binOf_mono) (Extrema.nested true u)
    (fun y _ => ⟨Nat.zero_le _, by have := binOf_le (top / (bins : R)) y bins; omega⟩) long

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

After any input, the output is off by at most twice the width of a bin times the relays' total
absolute weight. -/
theorem memory_error (weights : Mat R L L) {top : R} (some : 0 < bins) (nonneg : 0 ≤ top)
    {u state : List R} (inside : ∀ x ∈ u, 0 ≤ x ∧ x ≤ top) (reached : Memory top bins u state) :
    abs (recall weights state - smoothPal weights u) ≤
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
    clear inside total width count mem reached; grind only
  rw [factor, abs_mul]
  exact mul_le_mul_left (relay_error (bin := (binOf (top / (bins : R)) · bins))
    (round := fun x => (binOf (top / (bins : R)) x bins : R) * (top / (bins : R)))
    (fun _ _ => binOf_mono) (fun _ _ h => mul_le_mul_right (Swings.cast_le.mpr h) width)
    (of_decide_eq_true (List.mem_filter.mp mem).2) width
    (fun x range => ⟨mul_nonneg OrderedRing.natCast_nonneg width,
      binOf_near width range.1 (total.symm ▸ range.2)⟩) inside reached) (abs_nonneg _)

/-- `preisach.bounded-memory` (not in the paper; bears on its cost of inference).

Nothing is lost while the true stack has always fitted. -/
theorem memory_is_exact_while_shallow {top : R} {u state : List R} (reached : Memory top bins u state)
    (shallow : ∀ t, t ≤ u.length → (stack (u.take t)).length ≤ bins + 3) : state = stack u := by
  have earlier {v : List R} {x : R} {n : Nat}
      (shallow : ∀ t, t ≤ (v ++ [x]).length → (stack ((v ++ [x]).take t)).length ≤ n) (t : Nat)
      (inside : t ≤ v.length) : (stack (v.take t)).length ≤ n :=
    List.take_append_of_le_length inside ▸ shallow t (by simp; omega)
  induction reached with
  | start => rfl
  | fits x _ _ ih => rw [ih (earlier shallow), ← stack_concat]
  | forgets x _ _ _ _ _ _ _ _ long _ _ ih =>
    have := shallow _ (Nat.le_refl _)
    rw [ih (earlier shallow), ← stack_concat] at long
    rw [List.take_length] at this
    omega

end AttnProof.Preisach
