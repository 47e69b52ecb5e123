import AttnProof.Preisach.Spec.Scan

/-! # The two cumulative sums give the weight of a triangle of relays -/
namespace AttnProof.Preisach.Scan

variable {R : Type} [OrderedField R] {L : Nat}

theorem sum_take (f : Fin L → R) (h : Nat) :
    sumOver ((List.finRange L).take h) f = ∑ i < L, if i.val < h then f i else 0 := by
  induction L generalizing h with
  | zero => simp
  | succ L ih =>
    cases h with
    | zero => exact (sum_eq_zero (by simp)).symm
    | succ h => simp [List.finRange_succ, ← List.map_take, sum_map, ih]

theorem sum_drop (f : Fin L → R) (l : Nat) :
    sumOver ((List.finRange L).drop l) f = ∑ j < L, if l ≤ j.val then f j else 0 := by
  induction L generalizing l with
  | zero => simp
  | succ L ih =>
    cases l with
    | zero => simp
    | succ l => simp [List.finRange_succ, ← List.map_drop, sum_map, ih]; grind

theorem getD_scanr (row : List R) (l : Nat) :
    (row.scanr (· + ·) 0).getD l 0 = ∑ x ∈ row.drop l, x := by
  have sum (xs : List R) : xs.foldr (· + ·) 0 = ∑ x ∈ xs, x := by induction xs <;> simp [*]
  rw [List.getD_eq_getElem?_getD, List.getElem?_scanr]
  split
  · exact sum _
  · rw [List.drop_of_length_le (by omega)]; rfl

theorem getD_foldl_zipWith {rows : List (List R)} {first : List R} {l n : Nat} (inRange : l < n)
    (length : first.length = n) (lengths : ∀ row ∈ rows, row.length = n) :
    (rows.foldl (List.zipWith (· + ·)) first).getD l 0 =
      first.getD l 0 + ∑ row ∈ rows, row.getD l 0 := by
  induction rows generalizing first with
  | nil => exact (Lean.Grind.Semiring.add_zero _).symm
  | cons row rows ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp lengths
    rw [List.foldl_cons, ih (by simp [head, length]) tail]
    simp [head, length, inRange, Lean.Grind.Semiring.add_assoc]

theorem everettTable_entry (weights : Mat R L L) {h l : Nat} (hh : h ≤ L) (hl : l ≤ L) :
    ((everettTable weights).getD h []).getD l 0 =
      ∑ i < L, ∑ j < L, if l ≤ j.val ∧ j < i ∧ i.val < h then weights i j else 0 := by
  rw [everettTable, List.getD_eq_getElem?_getD (i := h), List.getElem?_scanl,
    if_pos (by simpa using hh), Option.getD_some, ← List.map_take,
    getD_foldl_zipWith (Nat.lt_succ_of_le hl) (by simp) (List.forall_mem_map.mpr (by simp)),
    show (List.replicate (L + 1) (0 : R)).getD l 0 = 0 by simp [Nat.lt_succ_of_le hl],
    Lean.Grind.AddCommMonoid.zero_add]
  simp only [sum_map, getD_scanr, ← List.map_drop, sum_take, sum_drop]
  refine sum_congr fun i _ => ?_
  split
  · exact sum_congr fun j _ => by grind
  · exact (sum_eq_zero fun j _ => by grind).symm

end AttnProof.Preisach.Scan
