import AttnProof.Preisach.Proofs.DiagonalsMemory
import AttnProof.Preisach.Spec.Diagonals

/-! # The invariant of the scan with no stack -/
namespace AttnProof.Preisach.Diagonals

variable {R : Type} [OrderedField R] {L width key : Nat} {weights : Mat R L L} {on : Nat → Nat}
  {state : Diagonals R}

/-- The counts as the scan stores them. -/
def stored (width : Nat) (on : Nat → Nat) : List Int := (List.range' 1 width).map fun d => on d

theorem zipIdx_stored : (stored width on).zipIdx 1 =
    (List.range' 1 width).map fun d => ((on d : Int), d) :=
  List.ext_getElem (by simp [stored]) (by simp [stored])

theorem clamp_stored : ((stored width on).zipIdx 1).map (fun entry =>
    min (max entry.1 (((key + 1) / 2 : Nat) - entry.2 : Int)) (key / 2 : Nat)) =
      stored width (clamp on key) := by
  rw [zipIdx_stored, List.map_map]
  refine List.map_congr_left fun d mem => ?_
  have := (List.mem_range'_1.mp mem).1
  simp only [Function.comp, clamp]; omega

structure Invariant (weights : Mat R L L) (width : Nat) (on : Nat → Nat) (state : Diagonals R) :
    Prop where
  counts : state.on = stored width on
  stairs : Staircase L state.key on
  remembers : Remembers weights on state.latest
  output : state.output = weightOf weights fun i j => j < on (i - j)

theorem Invariant.start {stale : Nat → R} (zero : stale 1 = 0) :
    Invariant weights width (fun _ => 0) ⟨List.replicate width 0, 0, stale, 0⟩ where
  counts := by simp [stored, List.map_const']
  stairs := ⟨by omega, by simp, Nat.zero_le _, rfl⟩
  remembers := ⟨fun _ _ => zero.trans (weightOf_eq_zero (by omega)).symm, by omega⟩
  output := (weightOf_eq_zero (by omega)).symm

theorem Invariant.rise (holds : Invariant weights width on state) (wide : L ≤ width)
    (bound : key ≤ 2 * L) (rises : state.key ≤ key) :
    Invariant weights width (clamp on key) (state.step (everettTable weights) key) := by
  have reached := holds.stairs.reach_of_rise rises (width := width) (by omega)
  have output := holds.remembers.output_of_rise holds.stairs rises bound reached
  have within := Nat.le_of_add_left_le ((reached _).mp (Nat.le_refl _))
  simp only [step, holds.counts, clamp_stored, Nat.not_lt.mpr rises, false_and, if_false]
  simp only [zipIdx_stored, List.countP_map, Function.comp_def, Nat.sub_add_cancel within, output]
  exact ⟨rfl, holds.stairs.clamp bound, holds.remembers.rise holds.stairs rises, rfl⟩

theorem Invariant.fall (holds : Invariant weights width on state) (wide : L ≤ width)
    (bound : key ≤ 2 * L) (falls : key < state.key) (inside : 1 < key) :
    Invariant weights width (clamp on key) (state.step (everettTable weights) key) := by
  have output := holds.remembers.output_of_fall holds.stairs falls
    (holds.stairs.reach_of_fall falls inside wide)
  simp only [step, holds.counts, clamp_stored, falls, inside, and_self, if_true]
  simp only [zipIdx_stored, List.countP_map, Function.comp_def, output]
  exact ⟨rfl, holds.stairs.clamp bound, holds.remembers.fall holds.stairs falls, rfl⟩

/-- A key that turns all relays off acts as the first of a new sequence. -/
theorem Invariant.reset (holds : Invariant weights width on state) (wide : L ≤ width)
    (bound : key ≤ 2 * L) (under : key ≤ 1) :
    Invariant weights width (clamp on key) (state.step (everettTable weights) key) := by
  have zero : state.latest 1 = 0 := by
    have top := holds.remembers.up L (by
      have := holds.stairs.slope L (L + 1); have := holds.stairs.head; omega)
    rw [holds.stairs.head] at top
    exact top.trans (weightOf_eq_zero (by omega))
  have fresh := Invariant.start (weights := weights) (width := width) zero
  have same : clamp on key = clamp (fun _ => 0) key := funext fun d => by unfold clamp; omega
  have next := fresh.rise wide bound (Nat.zero_le _)
  rw [show List.replicate width 0 = stored width fun _ => 0 from fresh.counts] at next
  simpa only [step, holds.counts, clamp_stored, same, Nat.not_lt.mpr under, and_false] using next

theorem Invariant.step (holds : Invariant weights width on state) (wide : L ≤ width)
    (bound : key ≤ 2 * L) :
    Invariant weights width (clamp on key) (state.step (everettTable weights) key) := by
  obtain rises | under | ⟨falls, inside⟩ :
    state.key ≤ key ∨ key ≤ 1 ∨ key < state.key ∧ 1 < key := by omega
  · exact holds.rise wide bound rises
  · exact holds.reset wide bound under
  · exact holds.fall wide bound falls inside

theorem Invariant.foldl (holds : Invariant weights width on state) (wide : L ≤ width)
    {keys : List Nat} (bounds : ∀ key ∈ keys, key ≤ 2 * L) :
    Invariant weights width (keys.foldl clamp on)
      (keys.foldl (Diagonals.step (everettTable weights)) state) :=
  List.foldl_rel holds fun key mem _ _ holds => holds.step wide (bounds key mem)

theorem weightOf_counts (weights : Mat R L L) (keys : List Nat) :
    (weightOf weights fun i j => j < keys.foldl clamp (fun _ => 0) (i - j)) =
      pal (gridMeasure (Scan.oddLevels L) weights) keys := by
  rw [pal, Scan.sum_gridMeasure]
  refine sum_congr fun i _ => sum_congr fun j _ => ?_
  by_cases under : j < i
  · have state : Relay.state ⟨2 * i.val + 1, 2 * j.val + 1⟩ keys =
        (j.val < keys.foldl clamp (fun _ => 0) (i - j) : Bool) :=
      List.foldl_hom (fun on : Nat → Nat => decide (j.val < on (i - j))) (init := fun _ => 0)
        fun _ _ => relay_step_eq_clamp under
    simp [under, Scan.oddLevels, state]
  · simp [under]

end AttnProof.Preisach.Diagonals
