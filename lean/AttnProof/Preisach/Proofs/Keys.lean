import AttnProof.Preisach.Proofs.Everett

/-! # The relays of a grid act on the samples as those of the odd numbers do on the keys -/
namespace AttnProof.Preisach.Scan

variable {T R : Type} [LE T] [DecidableLE T] [OrderedField R] {L : Nat}

def oddLevels (L : Nat) : Fin L → Nat := fun i => 2 * i.val + 1

omit [LE T] [DecidableLE T] in
theorem sum_gridMeasure (levels : Fin L → T) (weights : Mat R L L) (f : Relay T × R → R) :
    sumOver (gridMeasure levels weights) f =
      ∑ i < L, ∑ j < L, if j < i then f (⟨levels i, levels j⟩, weights i j) else 0 := by
  rw [gridMeasure, sum_flatMap]
  refine sum_congr fun i _ => ?_
  rw [sum_map]
  induction List.finRange L <;> grind [sumOver]

/-- `table` holds the weight of the relays of `μ` between any two keys up to `top`. -/
def Tabulates (table : List (List R)) (μ : Measure Nat R) (top : Nat) : Prop :=
  ∀ high low, high ≤ top → low ≤ top → (table.getD ((high + 1) / 2) []).getD (low / 2) 0 =
    ∑ entry ∈ μ, if low ≤ entry.1.β ∧ entry.1.α ≤ high then entry.2 else 0

theorem everettTable_tabulates (weights : Mat R L L) :
    Tabulates (everettTable weights) (gridMeasure (oddLevels L) weights) (2 * L) := by
  intro high low _ _
  rw [everettTable_entry weights (by omega) (by omega), sum_gridMeasure]
  exact sum_congr fun i _ => sum_congr fun j _ => by grind [oddLevels]

omit [OrderedField R] in
theorem oddLevels_proper (weights : Mat R L L) : (gridMeasure (oddLevels L) weights).Proper := by
  intro entry mem
  simp only [gridMeasure, List.mem_flatMap, List.mem_map, List.mem_filter] at mem
  obtain ⟨i, _, j, ⟨_, less⟩, rfl⟩ := mem
  grind [oddLevels]

theorem countP_finRange_le (p : Fin L → Bool) : (List.finRange L).countP p ≤ L := by
  simpa using List.countP_le_length (p := p) (l := List.finRange L)

theorem lt_countP_iff {p : Fin L → Bool} (closed : ∀ i j, i < j → p j → p i) (i : Fin L) :
    i.val < (List.finRange L).countP p ↔ p i := by
  induction L with
  | zero => exact i.elim0
  | succ L ih =>
    have ih := ih (p := p ∘ Fin.succ) fun i j less => closed _ _ (Fin.succ_lt_succ_iff.mpr less)
    rw [List.finRange_succ, List.countP_cons, List.countP_map]
    by_cases first : p 0
    · cases i using Fin.cases <;> simp [first, ih]
    · have none (j : Fin L) : ¬ p j.succ := fun h => first (closed _ _ j.succ_pos h)
      rw [(List.countP_eq_zero (p := p ∘ Fin.succ)).mpr fun j _ => none j]
      cases i using Fin.cases <;> simp [first, none]

variable [LT T] [DecidableLT T] {levels : Fin L → T}

theorem levelKey_le (levels : Fin L → T) (x : T) : levelKey levels x ≤ 2 * L :=
  Nat.two_mul L ▸ Nat.add_le_add (countP_finRange_le _) (countP_finRange_le _)

variable [Std.IsLinearOrder T] [Std.LawfulOrderLT T]

theorem levelKey_compare (increasing : IncreasingLevels levels) (x : T) (i : Fin L) :
    (oddLevels L i ≤ levelKey levels x ↔ levels i ≤ x) ∧
      (levelKey levels x ≤ oddLevels L i ↔ x ≤ levels i) := by
  have under := lt_countP_iff (p := (levels · < x)) fun i j h => by have := increasing i j h; grind
  have upTo := lt_countP_iff (p := (levels · ≤ x)) fun i j h => by have := increasing i j h; grind
  have bound := countP_finRange_le (levels · ≤ x)
  have mono : (List.finRange L).countP (levels · < x) ≤ (List.finRange L).countP (levels · ≤ x) :=
    List.countP_mono_left (by grind)
  simp only [decide_eq_true_eq] at under upTo
  rw [levelKey, oddLevels, ← upTo, ← Std.not_lt (a := levels i), ← under]
  generalize (List.finRange L).countP (levels · < x) = a at *
  generalize (List.finRange L).countP (levels · ≤ x) = b at *
  have : ¬ a + 1 < b := fun gap => Nat.lt_irrefl a <| (under ⟨a, by omega⟩).mpr <|
    Std.lt_of_lt_of_le (increasing _ ⟨a + 1, by omega⟩ (Nat.lt_succ_self a)) ((upTo _).mp gap)
  omega

theorem pal_keys (increasing : IncreasingLevels levels) (weights : Mat R L L) (u : List T) :
    pal (gridMeasure (oddLevels L) weights) (u.map (levelKey levels)) =
      pal (gridMeasure levels weights) u := by
  simp only [pal, sum_gridMeasure, Relay.state, List.foldl_map]
  unfold Relay.step
  simp only [levelKey_compare increasing]

end AttnProof.Preisach.Scan
