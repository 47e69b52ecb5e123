import AttnProof.Preisach.Proofs.Deletions
import AttnProof.Preisach.Spec.Relay

/-! # The stack gives the relays, and the relays give the stack -/
namespace AttnProof.Preisach.Extrema

variable {T : Type} [LE T] [DecidableLE T] {relay : Relay T}

theorem foldl_step_fixed {on : Bool} {u : List T} (fixed : ∀ x ∈ u, relay.step on x = on) :
    u.foldl relay.step on = on := by
  induction u <;> grind

variable [LT T] [Std.IsLinearOrder T] [Std.LawfulOrderLT T]

theorem state_stack [DecidableLT T] (relay : Relay T) (u : List T) :
    relay.state u = relay.state (stack u) := by
  refine eq_stack (fun _ _ _ _ _ _ => ?_) (fun _ _ _ _ _ _ _ _ => ?_)
    ⟨fun _ _ _ _ => ?_, fun _ _ _ _ _ _ => ?_⟩ u
  all_goals
    simp only [Relay.state, List.foldl_append, List.foldl_cons]
    congr 1
    grind [Relay.step, Between]

theorem state_of_nested (proper : relay.β < relay.α) : ∀ {s : List T}, Nested true s →
    (relay.state s = true ↔
      ∃ i, ∃ high ∈ s[2 * i]?, relay.α ≤ high ∧ ∀ low ∈ s[2 * i + 1]?, relay.β < low)
  | [], _ => by simp [Relay.state]
  | [high], _ => by
    rw [← Nat.or_exists_add_one]
    simp [Relay.state, Relay.step, Nat.mul_add]
  | high :: low :: rest, ⟨above, below, nested⟩ => by
    have ih := state_of_nested proper (s := rest) nested
    have order : low < high := above low (.head _)
    rw [← Nat.or_exists_add_one]
    show rest.foldl relay.step (relay.step (relay.step false high) low) = true ↔
      (∃ x ∈ some high, relay.α ≤ x ∧ ∀ y ∈ some low, relay.β < y) ∨
        ∃ i, ∃ high ∈ rest[2 * i]?, relay.α ≤ high ∧ ∀ low ∈ rest[2 * i + 1]?, relay.β < low
    rw [← ih]
    clear ih above
    by_cases on : relay.α ≤ high ∧ relay.β < low
    · rw [show relay.step (relay.step false high) low = true by grind [Relay.step],
        foldl_step_fixed fun x mem => by have : low < x := below x mem; grind [Relay.step]]
      simp [on]
    · rw [show relay.step (relay.step false high) low = false by grind [Relay.step]]
      simp [on, Relay.state]

/-- The relay that `x` sets to `up`, and that `a` sets back. -/
def probe (up : Bool) (a x : T) : Relay T := if up then ⟨x, a⟩ else ⟨a, x⟩

/-- After `before`, which ends at the extremum `a`, a relay shows how far the input goes next. -/
theorem reaches {up : Bool} {a x : T} {before s t : List T}
    (reset : ∀ x, Beyond up x a → (probe up a x).state before = !up)
    (inside : ∀ y ∈ x :: s, Beyond up y a)
    (agree : ∀ relay : Relay T, relay.β < relay.α →
      relay.state (before ++ x :: s) = relay.state (before ++ t)) :
    ¬ ∀ y ∈ t, Beyond up x y := by
  intro short
  have hx := inside x (.head _)
  have same := agree (probe up a x) (by cases up <;> exact hx)
  have start := reset x hx
  clear agree reset
  simp only [Relay.state, List.foldl_append, List.foldl_cons] at same start
  rw [start,
    show (probe up a x).step (!up) x = up by cases up <;> grind [probe, Relay.step, Beyond],
    foldl_step_fixed, foldl_step_fixed] at same
  · simp at same
  all_goals clear same start
  · intro y mem; have := short y mem; cases up <;> grind [probe, Relay.step, Beyond]
  · intro y mem; have := inside y (.tail _ mem); cases up <;> grind [probe, Relay.step, Beyond]

theorem eq_of_relays_agree {up : Bool} {a : T} {before s t : List T} (hs : Nested up s)
    (ht : Nested up t) (reset : ∀ x, Beyond up x a → (probe up a x).state before = !up)
    (sInside : ∀ y ∈ s, Beyond up y a) (tInside : ∀ y ∈ t, Beyond up y a)
    (agree : ∀ relay : Relay T, relay.β < relay.α →
      relay.state (before ++ s) = relay.state (before ++ t)) : s = t := by
  induction s generalizing up a before t with
  | nil =>
    cases t with
    | nil => rfl
    | cons y t => exact (reaches reset tInside (fun r h => (agree r h).symm) (by simp)).elim
  | cons x s ih =>
    have forth := reaches reset sInside agree
    cases t with
    | nil => simp at forth
    | cons y t =>
      have back := reaches reset tInside fun r h => (agree r h).symm
      obtain rfl : x = y := by
        have sBelow := hs.1
        have tBelow := ht.1
        clear ih agree reset sInside tInside hs ht
        cases up <;> grind [Beyond]
      refine congrArg _ (ih (a := x) (before := before ++ [x]) hs.2 ht.2 (fun z beyond => ?_)
        (fun y mem => beyond_not.mpr (hs.1 y mem)) (fun y mem => beyond_not.mpr (ht.1 y mem))
        (by simpa using agree))
      clear ih agree reset sInside tInside forth back
      simp only [Relay.state, List.foldl_append, List.foldl_cons, List.foldl_nil]
      cases up <;> grind [probe, Relay.step, Beyond]

end AttnProof.Preisach.Extrema
