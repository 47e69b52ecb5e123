import AttnProof.Preisach.Proofs.Shift
import AttnProof.Preisach.Spec.BoundedMemory

/-!
# What a bounded stack forgets, no bin can see

Rounded down to their bins, the state and the whole input have the same stack. So the errors of
single steps do not add up: each side is within one rounding of the same value.
-/
namespace AttnProof.Preisach.BoundedMemory
open Extrema Swings Lean.Grind

variable {R : Type} [OrderedField R] {bin : R → Nat} {size bins : Nat} {up : Bool}
  {width x y a : R} {u s : List R}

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

theorem length_extrema (up : Bool) (u : List R) : (extrema up u).length ≤ u.length := by
  fun_induction extrema up u <;> simp <;> omega

theorem nested_stack (u : List R) : Nested true (stack u) := nested true u

theorem nested_merge {before after : List R} {b c m : R}
    (nested : Nested up (before ++ a :: b :: c :: after)) (between : Between a m c) :
    Nested up (before ++ m :: after) := by
  induction before generalizing up with
  | nil =>
    have ⟨first, _, third, rest⟩ := nested
    rw [Bool.not_not] at third rest
    refine ⟨fun y mem => ?_, rest⟩
    have ha := first y (by simp [mem])
    have hc := third y mem
    clear nested first third rest
    cases up <;> grind only [Beyond, Between]
  | cons entry before ih =>
    refine ⟨fun y mem => ?_, ih nested.2⟩
    have beyond : ∀ y ∈ before ++ a :: b :: c :: after, Beyond up entry y := nested.1
    by_cases same : y = m
    · have ha := beyond a (by simp)
      have hc := beyond c (by simp)
      clear ih nested beyond mem
      cases up <;> grind only [Beyond, Between]
    · replace mem : y ∈ before ++ m :: after := mem
      exact beyond y (by simp [same] at mem; rcases mem with mem | mem <;> simp [mem])

theorem remembered_nested (state : Remembers bin size u s) : Nested true s := by
  cases state with
  | start => trivial
  | fits => exact nested true _
  | forgets _ _ _ _ _ _ _ _ parts _ _ between => exact nested_merge (parts ▸ nested_stack _) between

theorem remembered_length (state : Remembers bin size u s) : s.length ≤ size := by
  induction state with
  | start => exact Nat.zero_le _
  | fits _ _ room => exact room
  | @forgets _ earlier x _ _ _ _ _ _ _ parts _ _ _ ih =>
    have grown : (stack (earlier ++ [x])).length ≤ _ := length_extrema true _
    simp only [parts, List.length_append, List.length_cons, List.length_nil] at grown ⊢
    omega

theorem remembered_inside {top : R} (state : Remembers bin size u s)
    (inside : ∀ x ∈ u, 0 ≤ x ∧ x ≤ top) : ∀ y ∈ s, 0 ≤ y ∧ y ≤ top := by
  induction state with
  | start => nofun
  | fits x _ _ ih =>
    rw [List.forall_mem_append] at inside
    exact fun y mem => List.forall_mem_append.mpr ⟨ih inside.1, inside.2⟩ y (mem_of_mem mem)
  | @forgets _ earlier x before a b c m after _ parts _ _ between ih =>
    rw [List.forall_mem_append] at inside
    have grown : ∀ y ∈ stack (earlier ++ [x]), 0 ≤ y ∧ y ≤ top :=
      fun y mem => List.forall_mem_append.mpr ⟨ih inside.1, inside.2⟩ y (mem_of_mem mem)
    simp only [parts, List.forall_mem_append, List.forall_mem_cons] at grown ⊢
    obtain ⟨early, ha, _, hc, late⟩ := grown
    refine ⟨early, ?_, late⟩
    clear early late ih inside parts
    grind only [Between]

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

/-- Until two entries of one kind share a bin, each leaves one bin fewer for the later ones. -/
theorem exists_loop {low high : Nat} (nested : Nested up s)
    (inside : ∀ y ∈ s, low ≤ bin y ∧ bin y < high) (long : high - low + 4 ≤ s.length) :
    ∃ before a b c after, s = before ++ a :: b :: c :: after ∧ bin a = bin c ∧ 2 ≤ after.length := by
  induction s generalizing up low high with
  | nil => simp at long
  | cons a s ih =>
    have own := inside a (.head _)
    rcases s with _ | ⟨b, _ | ⟨c, after⟩⟩
    · simp at long
    · simp at long
    · simp only [List.length_cons] at long ih
      by_cases same : bin a = bin c
      · exact ⟨[], a, b, c, after, rfl, same, by omega⟩
      have ⟨first, second, third, _⟩ := nested
      rw [Bool.not_not] at third
      have later : ∀ y ∈ b :: c :: after, y = c ∨ Beyond up c y := by
        simp only [List.forall_mem_cons, true_or, true_and]
        exact ⟨.inr (beyond_not.mp (second c (.head _))), fun y mem => .inr (third y mem)⟩
      have inner := inside c (by simp)
      have ⟨before, p, q, r, rest, parts, found⟩ : ∃ before p q r rest,
          b :: c :: after = before ++ p :: q :: r :: rest ∧ bin p = bin r ∧ 2 ≤ rest.length := by
        cases up
        · have := mono _ _ (Std.le_of_lt (first c (by simp)))
          refine ih (low := low + 1) (high := high) nested.2 (fun y mem => ?_) (by omega)
          have := mono c y ((later y mem).elim (Std.le_of_eq ·.symm) Std.le_of_lt)
          exact ⟨by omega, (inside y (.tail _ mem)).2⟩
        · have := mono _ _ (Std.le_of_lt (first c (by simp)))
          refine ih (low := low) (high := high - 1) nested.2 (fun y mem => ?_) (by omega)
          have := mono y c ((later y mem).elim Std.le_of_eq Std.le_of_lt)
          exact ⟨(inside y (.tail _ mem)).1, by omega⟩
      exact ⟨a :: before, p, q, r, rest, by rw [parts]; rfl, found⟩

variable {round : R → R} (byBin : ∀ x y, bin x ≤ bin y → round x ≤ round y)
include byBin

theorem rounded_merge {F : List R → List R} {P : R → Prop} {before after : List R} {b c m : R}
    (forgets : Forgets up P F) (nested : Nested up (before ++ a :: b :: c :: after))
    (inside : ∀ y ∈ before ++ a :: b :: c :: after, P (round y)) (same : bin a = bin c)
    (between : Between a m c) :
    F ((before ++ m :: after).map round) = F ((before ++ a :: b :: c :: after).map round) := by
  have rounds : KeepsOrder round := fun x y h => byBin x y (mono x y h)
  have under {up : Bool} {x y : R} (beyond : Beyond up x y) : ¬ Beyond up (round y) (round x) :=
    not_beyond_map rounds (by cases up <;> exact Std.not_lt.mpr (Std.le_of_lt beyond))
  induction before generalizing up F P with
  | nil =>
    have alike {x y : R} (same : bin x = bin y) : round x = round y :=
      Std.le_antisymm (byBin _ _ (Nat.le_of_eq same)) (byBin _ _ (Nat.le_of_eq same.symm))
    have merged : bin m = bin c := by
      rcases between with ⟨low, high⟩ | ⟨low, high⟩ <;>
        have := mono _ _ low <;> have := mono _ _ high <;> omega
    simp only [List.nil_append, List.map_cons, alike merged]
    refine (forgets.wipe [round a, round b] _ _ ?_).symm
    simp only [List.forall_mem_cons, ← alike same]
    exact ⟨⟨inside a (.head _), by cases up <;> exact Std.lt_irrefl⟩,
      ⟨inside b (by simp), under (nested.1 b (.head _))⟩, nofun⟩
  | cons entry before ih =>
    exact ih (forgets.after (round entry)) nested.2 fun y mem => under (nested.1 y mem)

theorem rounded_run (state : Remembers bin size u s) : stack (s.map round) = stack (u.map round) := by
  have rounds : KeepsOrder round := fun x y h => byBin x y (mono x y h)
  have ⟨⟨_, between⟩, loops, first, firstLoop⟩ := stack_ignores (T := R)
  have forgets : Forgets true (fun _ => True) (stack (T := R)) :=
    ⟨between, loops, fun b c after _ h => first b c after (Std.not_lt.mp h),
      fun b c d after _ _ hb hc => firstLoop b c d after (Std.not_lt.mp hb) (Std.not_lt.mp hc)⟩
  have grow {u s : List R} (x : R) (same : stack (s.map round) = stack (u.map round)) :
      stack ((stack (s ++ [x])).map round) = stack ((u ++ [x]).map round) := by
    rw [← stack_map rounds, List.map_append, List.map_append, List.map_singleton,
      stack_concat (s.map round), same, ← stack_concat]
  induction state with
  | start => rfl
  | fits x _ _ ih => exact grow x ih
  | forgets x _ _ _ _ _ _ _ parts _ same near ih =>
    rw [rounded_merge mono byBin forgets (parts ▸ nested_stack _) (fun _ _ => trivial) same near,
      ← parts, grow x ih]

theorem relay_error {i j : Nat} (proper : j < i) {top : R} (nonneg : 0 ≤ width)
    (near : ∀ x, 0 ≤ x ∧ x ≤ top → 0 ≤ round x ∧ Near width x (round x))
    (inside : ∀ x ∈ u, 0 ≤ x ∧ x ≤ top) (state : Remembers bin size u s) :
    abs (swings (enclosed i j) true 0 s - smoothRelay i j u) ≤ 2 * width := by
  have rounds : KeepsOrder round := fun x y h => byBin x y (mono x y h)
  have close {s : List R} (nested : Nested true s) (seen : ∀ y ∈ s, 0 ≤ y ∧ y ≤ top) :
      Near (2 * width) (swings (enclosed i j) true 0 s)
        (swings (enclosed i j) true 0 (stack (s.map round))) := by
    have rounded := shrinks_of_nested (previous := 0) rounds nested fun y mem =>
      Std.not_lt.mpr (near y (seen y mem)).1
    have plain := shrinks_of_nested (f := id) (previous := 0) (fun _ _ => id) nested fun y mem =>
      Std.not_lt.mpr (seen y mem).1
    rw [stack, swings_extrema (enclosed_self proper) rounded]
    simpa only [List.map_id] using shift i j plain rounded nonneg fun y mem =>
      (near y (seen y mem)).2
  have remembered := close (remembered_nested state) (remembered_inside state inside)
  have whole := close (s := stack u) (nested true u) fun y mem => inside y (mem_of_mem mem)
  rw [rounded_run mono byBin state, stack_map rounds] at remembered
  rw [smoothRelay, abs_le]
  clear close near mono byBin inside state
  grind only [Near]

end AttnProof.Preisach.BoundedMemory
