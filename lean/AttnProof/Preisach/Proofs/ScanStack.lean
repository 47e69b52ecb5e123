import AttnProof.Preisach.Spec.Scan

/-! # The scan's stack stays strictly nested, and leaves every relay as the input does -/
namespace AttnProof.Preisach.Scan

variable {R : Type} {up : Bool} {key top : Nat} {entries : List (Nat × R)}

/-- `key` has left the top entry in the direction `up`. Only the bottom has nothing under it. -/
def Leaves (up : Bool) (key : Nat) : List (Nat × R) → Prop
  | [] => up = false ∧ key = 0
  | parent :: _ => Beyond up key parent.1

/-- `key` can be pushed: it also stops short of the second entry. -/
def Fits (up : Bool) (key : Nat) (entries : List (Nat × R)) : Prop :=
  Leaves up key entries ∧ ∀ extremum ∈ entries[1]?, Beyond up extremum.1 key

/-- Every entry fits on those under it, and no key is over `top`. -/
def Shaped (top : Nat) : Bool → List (Nat × R) → Prop
  | up, [] => up = true
  | up, entry :: rest => entry.1 ≤ top ∧ Fits up entry.1 rest ∧ Shaped top (!up) rest

/-- The relay after the keys of the stack, from the bottom up. -/
def isOn (relay : Relay Nat) : List (Nat × R) → Bool
  | [] => false
  | entry :: rest => relay.step (isOn relay rest) entry.1

/-- `key` can follow `kept`, with the same effect on every relay as after `entries`. -/
def Replaces (top : Nat) (up : Bool) (key : Nat) (kept entries : List (Nat × R)) : Prop :=
  Shaped top (!up) kept ∧ Leaves up key kept ∧ ∀ relay : Relay Nat, relay.β < relay.α →
    relay.step (isOn relay kept) key = relay.step (isOn relay entries) key

theorem wiped_le (up : Bool) (key : Nat) (entries : List (Nat × R)) :
    wiped up key entries ≤ entries.length := by
  fun_induction wiped up key entries <;> simp [*]

theorem wiped_stops (up : Bool) (key : Nat) (entries : List (Nat × R)) :
    ∀ extremum ∈ (entries.drop (wiped up key entries))[1]?, Beyond up extremum.1 key := by
  fun_induction wiped up key entries with
  | case1 => simpa
  | case2 _ _ _ _ ih => exact ih
  | case3 entries short =>
    match entries with
    | [] | [_] => simp
    | _ :: _ :: _ => exact (short _ _ _ rfl).elim

theorem Replaces.wipe {kept : List (Nat × R)} (replaces : Replaces top up key kept entries) :
    Replaces top up key (kept.drop (wiped up key kept)) entries := by
  fun_induction wiped up key kept with
  | case1 | case3 => exact replaces
  | case2 turn extremum rest reached ih =>
    have ⟨⟨_, turnFits, _, ⟨leaves, _⟩, shaped⟩, ahead, same⟩ := replaces
    refine ih ⟨by simpa using shaped, ?_, fun relay proper => .trans ?_ (same relay proper)⟩
    all_goals clear ih same replaces shaped
    · cases rest <;> cases up <;> simp [Leaves, Beyond] at leaves reached ⊢ <;> omega
    · cases rest <;> cases up <;> simp [Fits, Leaves, Beyond] at leaves reached turnFits ahead <;>
        simp only [isOn] <;> grind [Relay.step]

theorem replaces_top {entry : Nat × R} (shaped : Shaped top up (entry :: entries))
    (onwards : ¬ Beyond up entry.1 key) : Replaces top up key entries (entry :: entries) := by
  have ⟨_, ⟨leaves, _⟩, rest⟩ := shaped
  refine ⟨rest, ?_, fun relay proper => ?_⟩
  all_goals clear shaped rest
  · cases entries <;> cases up <;> simp [Leaves, Beyond] at leaves onwards ⊢ <;> omega
  · cases entries <;> cases up <;> simp [Leaves, Beyond] at leaves onwards <;>
      simp only [isOn] <;> grind [Relay.step]

/-- Each entry narrows the gap between the two on top. -/
theorem Shaped.length_add_gap {a b : Nat × R} (shaped : Shaped top up (a :: b :: entries)) :
    entries.length + (a.1 - b.1) + (b.1 - a.1) ≤ top := by
  induction entries generalizing up a b with
  | nil => simp [Shaped, Fits, Leaves] at shaped ⊢; omega
  | cons c entries ih =>
    have := ih shaped.2.2
    have fits := shaped.2.1
    cases up <;> simp [Fits, Leaves, Beyond] at fits ⊢ <;> omega

theorem Shaped.length_le (shaped : Shaped top up entries) : entries.length ≤ top + 1 := by
  match entries with
  | [] | [_] => simp
  | a :: b :: rest =>
    have := shaped.length_add_gap
    have leaves := shaped.2.1.1
    cases up <;> simp [Leaves, Beyond] at leaves ⊢ <;> omega

variable [OrderedField R]

/-- A push switches exactly the relays that lie between the key and its parent. -/
theorem Shaped.switches {entry : Nat × R} (shaped : Shaped top up (entry :: entries))
    {relay : Relay Nat} (proper : relay.β < relay.α) {parent : Nat}
    (isParent : parent = (entries.headD (0, 0)).1) :
    if min entry.1 parent ≤ relay.β ∧ relay.α ≤ max entry.1 parent then
      isOn relay entries = decide (entry.1 < parent) ∧
        isOn relay (entry :: entries) = !decide (entry.1 < parent)
    else isOn relay (entry :: entries) = isOn relay entries := by
  have ⟨_, fits, rest⟩ := shaped
  clear shaped
  match entries with
  | [] | [_] =>
    cases up <;> simp [Shaped, Fits, Leaves, Beyond] at fits rest isParent <;>
      simp only [isOn] <;> grind [Relay.step]
  | _ :: _ :: _ =>
    clear rest
    cases up <;> simp [Fits, Leaves, Beyond] at fits isParent <;>
      simp only [isOn] <;> grind [Relay.step]

end AttnProof.Preisach.Scan
