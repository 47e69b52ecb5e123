import AttnProof.Preisach.Proofs.Shift
import AttnProof.Preisach.Spec.BoundedMemory

/-!
# What a bounded stack forgets, no bin can see

Rounded down to their bins, the state and the whole input have the same stack. So the errors of
single steps do not add up: each side is within one rounding of the same value.
-/
namespace AttnProof.Preisach.BoundedMemory
open Extrema Swings Lean.Grind

variable {R : Type} [OrderedField R] {bin : R → Nat} {exact bins : Nat} {up : Bool}
  {width x y a : R} {s : List R}

theorem binOf_le (width x : R) (bins : Nat) : binOf width x bins ≤ bins - 1 := by
  induction bins with
  | zero => exact Nat.le_refl _
  | succ last ih => rw [binOf]; split <;> omega

theorem binOf_mono (order : x ≤ y) : binOf width x bins ≤ binOf width y bins := by
  induction bins with
  | zero => exact Nat.le_refl _
  | succ last ih =>
    have := binOf_le width x last
    rw [binOf, binOf]
    split
    next reached => rw [if_pos (Std.le_trans reached order)]; exact Nat.le_refl _
    · split <;> omega

theorem binOf_near (nonneg : 0 ≤ width) (low : 0 ≤ x) (high : x ≤ (bins : R) * width) :
    Near width x ((binOf width x bins : R) * width) := by
  induction bins with
  | zero => simp only [binOf, Near, Semiring.natCast_zero] at high ⊢; grind
  | succ last ih =>
    rw [binOf]
    split
    next reached =>
      rw [Semiring.natCast_succ] at high
      generalize (last : R) = m at high reached
      clear ih
      grind only [Near]
    next short => exact ih (Std.le_of_lt (Std.not_le.mp short))

/-- Each entry has outlasted all later ones. -/
def Kept (bin : R → Nat) (exact : Nat) (up : Bool) : List R → Prop
  | [] => True
  | entry :: later => (∀ y ∈ later, outlasts bin exact up entry y) ∧
    Kept bin (exact - 1) (!up) later

theorem mem_remember (mem : y ∈ remember bin x exact up s) : y = x ∨ y ∈ s := by
  induction s generalizing exact up <;> grind [remember]

theorem Kept.remember (kept : Kept bin exact up s) :
    Kept bin exact up (remember bin x exact up s) := by
  induction s generalizing exact up with
  | nil => exact ⟨nofun, trivial⟩
  | cons entry s ih =>
    rw [Preisach.remember]
    split
    next lasts => exact ⟨fun y mem => (mem_remember mem).elim (· ▸ lasts) (kept.1 y), ih kept.2⟩
    · exact ⟨nofun, trivial⟩

/-- The later entries all lie in different bins. -/
theorem Kept.length_bins {low high : Nat} (kept : Kept bin 0 up s)
    (inside : ∀ y ∈ s, low ≤ bin y ∧ bin y < high) : s.length ≤ high - low := by
  induction s generalizing up low high with
  | nil => exact Nat.zero_le _
  | cons entry s ih =>
    have own := inside entry (.head _)
    have later (y : R) (mem : y ∈ s) : Beyond up (bin entry) (bin y) :=
      of_decide_eq_true (kept.1 y mem)
    rw [List.length_cons]
    cases up
    · have := ih (low := bin entry + 1) kept.2 fun y mem =>
        ⟨later y mem, (inside y (.tail _ mem)).2⟩
      omega
    · have := ih (high := bin entry) kept.2 fun y mem => ⟨(inside y (.tail _ mem)).1, later y mem⟩
      omega

theorem Kept.length (kept : Kept bin exact up s) (small : ∀ y, bin y < bins) :
    s.length ≤ exact + bins := by
  induction exact generalizing up s with
  | zero => simpa using kept.length_bins (low := 0) fun y _ => ⟨Nat.zero_le _, small y⟩
  | succ exact ih =>
    cases s with
    | nil => exact Nat.zero_le _
    | cons entry s => have := ih kept.2; rw [List.length_cons]; omega

theorem kept_foldl (u : List R) :
    Kept bin exact true (u.foldl (fun state x => remember bin x exact true state) []) ∧
      ∀ y ∈ u.foldl (fun state x => remember bin x exact true state) [], y ∈ u :=
  List.foldlRecOn (motive := fun s => Kept bin exact true s ∧ ∀ y ∈ s, y ∈ u) u _ ⟨trivial, nofun⟩
    fun _ ⟨kept, seen⟩ _ new =>
      ⟨kept.remember, fun y mem => (mem_remember mem).elim (· ▸ new) (seen y)⟩

/-- Within its exact entries, the rule is the usual wiping. -/
theorem remember_exact (nested : Nested up s) (room : s.length ≤ exact) :
    remember bin x exact up s = extrema up (s ++ [x]) := by
  induction s generalizing exact up with
  | nil => simp [remember, extrema]
  | cons entry s ih =>
    rw [List.length_cons] at room
    rw [remember, outlasts, if_neg (show exact ≠ 0 by omega)]
    split
    next lasts =>
      rw [List.cons_append, extrema, if_pos (List.forall_mem_append.mpr
        ⟨nested.1, List.forall_mem_singleton.mpr (of_decide_eq_true lasts)⟩),
          ih nested.2 (by omega)]
    next lost =>
      refine (split (after := [])
        (List.forall_mem_cons.mpr ⟨mt decide_eq_true lost, fun y mem => ?_⟩) nofun).symm
      have := nested.1 y mem
      clear ih nested room
      cases up <;> grind [Beyond]

theorem stack_concat (u : List R) (x : R) : stack (u ++ [x]) = stack (stack u ++ [x]) := by
  have ⟨⟨_, between⟩, loops, first, firstLoop⟩ := stack_ignores (T := R)
  refine eq_stack (F := fun u => stack (u ++ [x])) (fun _ _ _ _ _ h => ?_)
    (fun _ _ _ _ _ _ hb hc => ?_)
    ⟨fun _ _ _ => first _ _ _, fun _ _ _ _ => firstLoop _ _ _ _⟩ u
  all_goals simp only [List.append_assoc, List.cons_append]
  · exact between _ _ _ _ _ h
  · exact loops _ _ _ _ _ _ hb hc

variable (mono : ∀ x y, x ≤ y → bin x ≤ bin y)
include mono

theorem beyond_of_outlasts (lasts : outlasts bin exact up a x) : Beyond up a x := by
  unfold outlasts at lasts
  split at lasts
  · cases up <;> exact Std.not_le.mp fun h => Nat.not_le.mpr (of_decide_eq_true lasts) (mono _ _ h)
  · exact of_decide_eq_true lasts

theorem Kept.nested (kept : Kept bin exact up s) : Nested up s := by
  induction s generalizing exact up with
  | nil => trivial
  | cons entry s ih => exact ⟨fun y mem => beyond_of_outlasts mono (kept.1 y mem), ih kept.2⟩

variable {round : R → R} (byBin : ∀ x y, bin x ≤ bin y → round x ≤ round y)
include byBin

theorem rounded_step {F : List R → List R} {P : R → Prop} (forgets : Forgets up P F)
    (kept : Kept bin exact up s) (inside : ∀ y ∈ s, P (round y)) (after : List R) :
    F ((remember bin x exact up s).map round ++ after) = F (s.map round ++ round x :: after) := by
  have rounds : KeepsOrder round := fun x y h => byBin x y (mono x y h)
  induction s generalizing exact up F P with
  | nil => rfl
  | cons entry s ih =>
    have under (y : R) (mem : y ∈ s) : ¬ Beyond up (round y) (round entry) :=
      not_beyond_map rounds (by
        have := beyond_of_outlasts mono (kept.1 y mem)
        cases up <;> exact Std.not_lt.mpr (Std.le_of_lt this))
    rw [remember]
    split
    · exact ih (forgets.after (round entry)) kept.2 under
    next lost =>
      have reached : ¬ Beyond up (round entry) (round x) := by
        unfold outlasts at lost
        split at lost
        · cases up <;> exact Std.not_lt.mpr (byBin _ _ (Nat.le_of_not_lt (mt decide_eq_true lost)))
        · exact not_beyond_map rounds (mt decide_eq_true lost)
      refine (forgets.wipe _ _ after (List.forall_mem_map.mpr fun y mem => ⟨inside y mem, ?_⟩)).symm
      rcases List.mem_cons.mp mem with rfl | mem
      · exact reached
      · have := under y mem
        clear ih under inside mono byBin lost kept
        cases up <;> grind only [Beyond]

theorem rounded_run (u : List R) (kept : Kept bin exact true s) :
    stack ((u.foldl (fun state x => remember bin x exact true state) s).map round) =
      stack (s.map round ++ u.map round) := by
  have ⟨⟨_, between⟩, loops, first, firstLoop⟩ := stack_ignores (T := R)
  have forgets : Forgets true (fun _ => True) (stack (T := R)) :=
    ⟨between, loops, fun b c after _ h => first b c after (Std.not_lt.mp h),
      fun b c d after _ _ hb hc => firstLoop b c d after (Std.not_lt.mp hb) (Std.not_lt.mp hc)⟩
  induction u generalizing s with
  | nil => simp
  | cons x u ih =>
    exact (ih kept.remember).trans (rounded_step mono byBin forgets kept (fun _ _ => trivial) _)

theorem relay_error {i j : Nat} (proper : j < i) {u : List R} (nonneg : 0 ≤ width)
    (near : ∀ x ∈ u, 0 ≤ round x ∧ Near width x (round x)) :
    abs (swings (enclosed i j) true 0
      (u.foldl (fun state x => remember bin x exact true state) []) - smoothRelay i j u) ≤
      2 * width := by
  have rounds : KeepsOrder round := fun x y h => byBin x y (mono x y h)
  have close {s : List R} (nested : Nested true s) (seen : ∀ y ∈ s, y ∈ u) :
      Near (2 * width) (swings (enclosed i j) true 0 s)
        (swings (enclosed i j) true 0 (stack (s.map round))) := by
    have rounded := shrinks_of_nested (previous := 0) rounds nested fun y mem =>
      Std.not_lt.mpr (near y (seen y mem)).1
    have plain := shrinks_of_nested (f := id) (previous := 0) (fun _ _ => id) nested fun y mem => by
      have := near y (seen y mem)
      clear near seen mono byBin
      grind only [Near, Beyond, id]
    rw [stack, swings_extrema (enclosed_self proper) rounded]
    simpa only [List.map_id] using shift i j plain rounded nonneg fun y mem =>
      (near y (seen y mem)).2
  have ⟨kept, seen⟩ := kept_foldl (bin := bin) (exact := exact) u
  have remembered := close (kept.nested mono) seen
  have whole := close (s := stack u) (nested true u) fun _ => mem_of_mem
  rw [rounded_run mono byBin u (s := []) trivial, List.map_nil, List.nil_append, stack_map rounds]
    at remembered
  rw [smoothRelay, abs_le]
  clear close kept seen near mono byBin
  grind only [Near]

end AttnProof.Preisach.BoundedMemory
