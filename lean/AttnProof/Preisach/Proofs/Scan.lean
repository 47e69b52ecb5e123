import AttnProof.Preisach.Proofs.Keys
import AttnProof.Preisach.Proofs.ScanStack

/-! # The invariant of the scan -/
namespace AttnProof.Preisach.Scan

variable {R : Type} [OrderedField R] {table : List (List R)} {μ : Measure Nat R} {top key : Nat}
  {state : Scan R} {keys : List Nat}

def weightOn (μ : Measure Nat R) (entries : List (Nat × R)) : R :=
  ∑ relay ∈ μ, if isOn relay.1 entries then relay.2 else 0

/-- Each entry holds the weight of the relays that the stack up to it leaves on. -/
def Summed (μ : Measure Nat R) (entries : List (Nat × R)) : Prop :=
  ∀ pops, ((entries.drop pops).headD (0, 0)).2 = weightOn μ (entries.drop pops)

theorem extend_eq (tabulates : Tabulates table μ top) (proper : μ.Proper) {up : Bool} {value : R}
    {kept : List (Nat × R)} (shaped : Shaped top up ((key, value) :: kept))
    (summed : (kept.headD (0, 0)).2 = weightOn μ kept) :
    extend table (kept.headD (0, 0)) key = weightOn μ ((key, value) :: kept) := by
  have bound : key ≤ top := shaped.1
  have parentBound : (kept.headD (0, 0)).1 ≤ top := by
    cases kept with
    | nil => exact Nat.zero_le _
    | cons => exact shaped.2.2.1
  have switches := fun relay mem => shaped.switches (proper relay mem) rfl
  rw [extend, tabulates _ _ (by omega) (by omega), summed, weightOn, ← sum_sub, ← sum_add]
  generalize (kept.headD (0, 0)).1 = parent at switches
  clear summed shaped tabulates proper bound parentBound
  split <;> exact sum_congr fun relay mem => by have := switches relay mem; clear switches; grind

theorem step_eq (table : List (List R)) (key : Nat) (nonempty : state.entries ≠ [])
    (shaped : Shaped top state.rising state.entries) :
    ∃ up pops, let kept := state.entries.drop pops
      state.step table key =
        ⟨(key, extend table (kept.headD (0, 0)) key) :: kept, up, state.operations + pops + 1⟩ ∧
      pops ≤ state.entries.length ∧ Fits up key kept ∧ Replaces top up key kept state.entries := by
  obtain ⟨_ | ⟨entry, rest⟩, rising, operations⟩ := state
  · contradiction
  refine ⟨if key = entry.1 then rising else entry.1 < key,
    let up := if key = entry.1 then rising else entry.1 < key
    let replaced := if up = rising then 1 else 0
    replaced + wiped up key ((entry :: rest).drop replaced), rfl, ?_⟩
  generalize direction : (if key = entry.1 then rising else decide (entry.1 < key)) = up
  simp only [← List.drop_drop] at shaped ⊢
  by_cases same : up = rising
  · subst same
    have replaces := (replaces_top (key := key) shaped (by cases up <;> grind [Beyond])).wipe
    rw [if_pos rfl]
    exact ⟨by have := wiped_le up key rest; simp; omega, ⟨replaces.2.1, wiped_stops _ _ _⟩,
      replaces⟩
  · obtain rfl : rising = !up := Bool.eq_not_of_ne (Ne.symm same)
    have replaces := Replaces.wipe (key := key) (entries := entry :: rest)
      ⟨shaped, by cases up <;> grind [Leaves, Beyond], fun _ _ => rfl⟩
    rw [if_neg same]
    exact ⟨by simpa using wiped_le up key (entry :: rest), ⟨replaces.2.1, wiped_stops _ _ _⟩,
      replaces⟩

structure Invariant (μ : Measure Nat R) (top : Nat) (keys : List Nat) (state : Scan R) : Prop where
  nonempty : state.entries ≠ []
  shaped : Shaped top state.rising state.entries
  summed : Summed μ state.entries
  relays : ∀ relay : Relay Nat, relay.β < relay.α → isOn relay state.entries = relay.state keys
  /-- An entry on the stack has been pushed, and not yet popped. -/
  cost : state.operations + state.entries.length = 2 * keys.length + 1

theorem Invariant.start (proper : μ.Proper) : Invariant μ top [] .start := by
  have off (relay : Relay Nat) (_ : relay.β < relay.α) : isOn relay [(0, (0 : R))] = false := by
    grind [isOn, Relay.step]
  refine ⟨nofun, by simp [Scan.start, Shaped, Fits, Leaves], fun pops => ?_, off, rfl⟩
  cases pops with
  | zero => exact (sum_eq_zero fun r mem => by simp [Scan.start, off _ (proper r mem)]).symm
  | succ => simpa [Scan.start, weightOn, isOn] using (sum_eq_zero fun _ _ => rfl).symm

theorem Invariant.step (holds : Invariant μ top keys state) (tabulates : Tabulates table μ top)
    (proper : μ.Proper) (bound : key ≤ top) :
    Invariant μ top (keys ++ [key]) (state.step table key) := by
  have ⟨up, pops, next, few, fits, shaped, _, same⟩ := step_eq table key holds.nonempty holds.shaped
  rw [next]
  refine ⟨nofun, ⟨bound, fits, shaped⟩, fun more => ?_, fun relay proper => ?_, ?_⟩
  · cases more with
    | zero => exact extend_eq tabulates proper ⟨bound, fits, shaped⟩ (holds.summed pops)
    | succ more => simpa only [List.drop_succ_cons, List.drop_drop] using holds.summed _
  · rw [isOn, same relay proper, holds.relays relay proper]
    simp [Relay.state]
  · have := holds.cost
    simp; omega

theorem Invariant.output (holds : Invariant μ top keys state) (proper : μ.Proper) :
    state.output = pal μ keys :=
  (holds.summed 0).trans <| sum_congr fun relay mem => by
    rw [List.drop_zero, holds.relays _ (proper relay mem)]

theorem invariant {T : Type} [LE T] [LT T] [DecidableLE T] [DecidableLT T] {L : Nat}
    (levels : Fin L → T) (weights : Mat R L L) (u : List T) :
    Invariant (gridMeasure (oddLevels L) weights) (2 * L) (u.map (levelKey levels))
      (scan levels weights u) := by
  rw [← u.reverse_reverse]
  induction u.reverse with
  | nil => exact .start (oddLevels_proper weights)
  | cons x u ih =>
    simpa only [scan, List.reverse_cons, List.map_append, List.foldl_append, List.map_cons,
      List.map_nil, List.foldl_cons, List.foldl_nil] using
      ih.step (everettTable_tabulates weights) (oddLevels_proper weights) (levelKey_le levels x)

end AttnProof.Preisach.Scan
