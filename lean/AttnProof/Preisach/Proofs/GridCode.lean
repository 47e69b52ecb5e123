import AttnProof.Preisach.Claims.Stack

/-! # On a finite grid, one head with weights 1, 2, 4, … tells all stacks apart -/
namespace AttnProof.Preisach.GridCode
open Lean.Grind

variable {R : Type} [OrderedField R] {u v : List R}

def binary : List (Relay R) → Measure R R
  | [] => []
  | relay :: rest => (relay, ((2 ^ rest.length : Nat) : R)) :: binary rest

def number (u : List R) : List (Relay R) → Nat
  | [] => 0
  | relay :: rest => (if relay.state u then 2 ^ rest.length else 0) + number u rest

theorem relays_binary (relays : List (Relay R)) : (binary relays).map (·.1) = relays := by
  induction relays <;> simp [binary, *]

theorem pal_binary (relays : List (Relay R)) : pal (binary relays) u = (number u relays : R) := by
  induction relays with
  | nil => exact Semiring.natCast_zero.symm
  | cons relay rest ih =>
    rw [binary, pal, sum_cons, ← pal, ih, number, Semiring.natCast_add]
    split <;> simp only [Semiring.natCast_zero]

theorem number_lt (u : List R) (relays : List (Relay R)) : number u relays < 2 ^ relays.length := by
  induction relays with
  | nil => exact Nat.one_pos
  | cons relay rest ih => rw [number, List.length_cons, Nat.pow_succ]; split <;> omega

theorem agree_of_number {relays : List (Relay R)} (same : number u relays = number v relays) :
    ∀ relay ∈ relays, relay.state u = relay.state v := by
  induction relays with
  | nil => nofun
  | cons relay rest ih =>
    have := number_lt u rest
    have := number_lt v rest
    rw [number, number] at same
    have both : relay.state u = relay.state v ∧ number u rest = number v rest := by
      cases hu : relay.state u <;> cases hv : relay.state v <;> simp [hu, hv] at same ⊢ <;> omega
    exact List.forall_mem_cons.mpr ⟨both.1, ih both.2⟩

/-- Of the points with a property, if there are any, one is the furthest in the direction `up`. -/
theorem exists_extreme (up : Bool) (P : R → Prop) (grid : List R) :
    (∀ x ∈ grid, ¬ P x) ∨ ∃ a ∈ grid, P a ∧ ∀ x ∈ grid, P x → ¬ Beyond up x a := by
  by_cases empty : ∀ x ∈ grid, ¬ P x
  · exact .inl empty
  open Classical in
  have ⟨before, a, after, parts, early, late⟩ :=
    Extrema.exists_last_extreme up (u := grid.filter (P ·)) (by simpa using empty)
  have mem (x : R) : x ∈ before ++ a :: after ↔ x ∈ grid ∧ P x := by simp [← parts]
  have ⟨inside, holds⟩ := (mem a).mp (by simp)
  refine .inr ⟨a, inside, holds, fun x h₁ h₂ => ?_⟩
  have place := (mem x).mpr ⟨h₁, h₂⟩
  have early := early x
  have late := late x
  clear mem parts empty
  cases up <;> grind [Beyond]

theorem exists_below (grid : List R) : ∃ bottom, ∀ x ∈ grid, bottom < x := by
  obtain empty | ⟨a, _, _, least⟩ := exists_extreme false (fun _ => True) grid
  · exact ⟨0, fun x mem => (empty x mem trivial).elim⟩
  · exact ⟨a - 1, fun x mem => by have := least x mem trivial; clear least; grind [Beyond]⟩

def gridRelays (bottom : R) (grid : List R) : List (Relay R) :=
  (grid.flatMap fun α => (bottom :: grid).map (Relay.mk α)).filter fun relay => relay.β < relay.α

theorem length_gridRelays (bottom : R) (grid : List R) :
    (gridRelays bottom grid).length ≤ grid.length * (grid.length + 1) :=
  Nat.le_trans (List.length_filter_le ..) (by simp [List.length_flatMap, List.map_const'])

theorem state_congr {a b : Relay R} (same : ∀ x ∈ u, ∀ on, a.step on x = b.step on x) :
    a.state u = b.state u := by
  unfold Relay.state
  generalize false = on
  induction u generalizing on with
  | nil => rfl
  | cons x u ih =>
    rw [List.foldl_cons, same x (.head _), ih fun y mem => same y (.tail _ mem), List.foldl_cons]

/-- On the grid, any relay is one of the grid's, or never turns on. -/
theorem same_stack {bottom : R} {grid : List R} (below : ∀ x ∈ grid, bottom < x)
    (hu : ∀ x ∈ u, x ∈ grid) (hv : ∀ x ∈ v, x ∈ grid)
    (agree : ∀ relay ∈ gridRelays bottom grid, relay.state u = relay.state v) :
    stack u = stack v := by
  refine (same_stack_iff_relays_agree fun x mem =>
    below x ((List.mem_append.mp mem).elim (hu x) (hv x))).mpr fun relay proper => ?_
  obtain never | ⟨α, onGrid, reaches, least⟩ := exists_extreme false (relay.α ≤ ·) grid
  · have off {w : List R} (hw : ∀ x ∈ w, x ∈ grid) : relay.state w = false :=
      Extrema.foldl_step_fixed fun x mem => by simp [Relay.step, never x (hw x mem)]
    rw [off hu, off hv]
  have ⟨β, listed, under, falls⟩ :
      ∃ β ∈ bottom :: grid, β < α ∧ ∀ x ∈ grid, x ≤ relay.β ↔ x ≤ β := by
    obtain never | ⟨β, mem, falls, most⟩ := exists_extreme true (· ≤ relay.β) grid
    · exact ⟨bottom, .head _, below α onGrid, fun x mem =>
        iff_of_false (never x mem) (Std.not_le.mpr (below x mem))⟩
    · exact ⟨β, .tail _ mem, Std.lt_of_le_of_lt falls (Std.lt_of_lt_of_le proper reaches),
        fun x mem => ⟨fun h => Std.not_lt.mp (most x mem h), (Std.le_trans · falls)⟩⟩
  have twin {w : List R} (hw : ∀ x ∈ w, x ∈ grid) : relay.state w = Relay.state ⟨α, β⟩ w :=
    state_congr fun x mem on => by
      have rises : relay.α ≤ x ↔ α ≤ x :=
        ⟨fun h => Std.not_lt.mp (least x (hw x mem) h), Std.le_trans reaches⟩
      simp only [Relay.step, rises, falls x (hw x mem)]
  rw [twin hu, twin hv]
  exact agree _ (List.mem_filter.mpr
    ⟨List.mem_flatMap.mpr ⟨α, onGrid, List.mem_map_of_mem listed⟩, decide_eq_true under⟩)

end AttnProof.Preisach.GridCode
