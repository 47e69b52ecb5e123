import AttnProof.Preisach.Proofs.Wiping
import AttnProof.Preisach.Spec.Smooth

/-! # Sums of swings, over stacks whose entries may have been rounded together -/
namespace AttnProof.Preisach.Swings
open Extrema Lean.Grind

variable {R : Type} [OrderedField R] {share : R → R → R} {f : R → R} {i j : Nat}

/-- After `previous`, a minimum if `up`, no entry passes an earlier one. -/
def Shrinks (up : Bool) (previous : R) : List R → Prop
  | [] => True
  | x :: later => (∀ y ∈ x :: later, ¬ Beyond up previous y) ∧ Shrinks (!up) x later

theorem not_beyond_map (mono : KeepsOrder f) {up : Bool} {x y : R} (h : ¬ Beyond up x y) :
    ¬ Beyond up (f x) (f y) := by
  cases up <;> exact Std.not_lt.mpr (mono _ _ (Std.not_lt.mp h))

theorem shrinks_of_nested (mono : KeepsOrder f) {up : Bool} {previous : R} {s : List R}
    (nested : Nested up s) (inside : ∀ y ∈ s, ¬ Beyond up previous (f y)) :
    Shrinks up previous (s.map f) := by
  induction s generalizing up previous with
  | nil => trivial
  | cons x s ih =>
    refine ⟨(List.forall_mem_map (l := x :: s)).mpr inside, ih nested.2 fun y mem =>
      not_beyond_map mono ?_⟩
    have := nested.1 y mem
    clear ih inside nested
    cases up <;> grind [Beyond]

theorem shrinks_stack (mono : KeepsOrder f) {u : List R} (nonneg : ∀ x ∈ u, 0 ≤ f x) :
    Shrinks true 0 ((stack u).map f) :=
  shrinks_of_nested mono (nested true u) fun y mem => Std.not_lt.mpr (nonneg y (mem_of_mem mem))

theorem stack_map (mono : KeepsOrder f) (u : List R) :
    stack (u.map f) = stack ((stack u).map f) := by
  have ⟨⟨_, between⟩, loops, first, firstLoop⟩ := stack_ignores (T := R)
  have keeps {a b c : R} (h : Between a b c) : Between (f a) (f b) (f c) :=
    h.imp (.imp (mono _ _) (mono _ _)) (.imp (mono _ _) (mono _ _))
  refine eq_stack (F := fun u => stack (u.map f)) (fun _ _ _ _ _ h => ?_)
    (fun _ _ _ _ _ _ hb hc => ?_)
    ⟨fun _ _ _ h => first _ _ _ (mono _ _ h),
      fun _ _ _ _ hb hc => firstLoop _ _ _ _ (mono _ _ hb) (mono _ _ hc)⟩ u
  all_goals simp only [List.map_append, List.map_cons]
  · exact between _ _ _ _ _ (keeps h)
  · exact loops _ _ _ _ _ _ (keeps hb) (keeps hc)

/-- A loop that returns exactly to its start adds nothing. -/
theorem swings_extrema (still : ∀ x, share x x = 0) {up : Bool} {previous : R} :
    ∀ {s : List R}, Shrinks up previous s →
      swings share up previous (extrema up s) = swings share up previous s
  | [], _ => rfl
  | a :: rest, ⟨inside, shrinks⟩ => by
    rw [extrema]
    split
    · rw [swings, swings, swings_extrema still shrinks]
    next reached =>
      match rest, shrinks, inside, reached with
      | [], _, _, reached => exact (reached nofun).elim
      | [b], ⟨under, _⟩, _, reached =>
        obtain rfl : b = a := by
          simp only [List.forall_mem_singleton] at under reached
          cases up <;> grind only [Beyond]
        cases up <;> simp [extrema, swings, still] <;> grind only
      | b :: c :: rest, ⟨under, over, tail⟩, inside, reached =>
        obtain rfl : c = a := by
          obtain ⟨y, mem, far⟩ : ∃ y ∈ b :: c :: rest, ¬ Beyond up a y := by
            simpa only [Classical.not_forall, _root_.exists_prop] using reached
          have h₁ := under c (.tail _ (.head _))
          have h₂ : ¬ Beyond up y c := by
            rcases List.mem_cons.mp mem with rfl | mem
            · simpa using over c (.head _)
            rcases List.mem_cons.mp mem with rfl | mem
            · cases up <;> exact Std.not_lt.mpr (Std.le_refl _)
            match rest, tail, mem with
            | _ :: _, tail, mem => simpa [beyond_not] using tail.1 y mem
          clear under over tail inside reached mem still
          cases up <;> grind [Beyond]
        rw [skip (.head _) (by simpa using over c (.head _)), swings_extrema still (s := c :: rest)
          ⟨fun y mem => inside y (.tail _ (.tail _ mem)), by simpa using tail⟩]
        clear under over tail inside reached still
        cases up <;> simp [swings] <;> grind only
termination_by s => s.length

theorem cast_succ_le {a b : Nat} (h : a < b) : (a : R) + 1 ≤ (b : R) :=
  Semiring.natCast_succ (α := R) a ▸ OrderedRing.natCast_le_natCast_of_le _ _ h

theorem enclosed_self (proper : j < i) (x : R) : enclosed i j x x = 0 := by
  unfold enclosed
  split
  · generalize ramp j x = a; grind
  · have apart := cast_succ_le (R := R) (show j < i - 1 by omega)
    simp only [ramp]
    generalize (j : R) = a, ((i - 1 : Nat) : R) = b at apart
    by_cases low : x ≤ b
    · rw [if_pos low, Semiring.zero_mul]
    · rw [if_neg (show ¬ x ≤ a by grind), if_neg (show ¬ x ≤ a + 1 by grind), Ring.sub_eq_add_neg 1,
        AddCommGroup.add_neg_cancel, Semiring.mul_zero]

theorem cast_le {a b : Nat} : (a : R) ≤ (b : R) ↔ a ≤ b :=
  ⟨OrderedRing.le_of_natCast_le_natCast _ _, OrderedRing.natCast_le_natCast_of_le _ _⟩

theorem ramp_level (j m : Nat) : ramp j (m : R) = if m ≤ j then 0 else 1 := by
  simp only [ramp, cast_le]
  split
  · rfl
  · have := cast_succ_le (R := R) (show j < m by omega)
    generalize (j : R) = a, (m : R) = b at this
    grind

theorem enclosed_levels (proper : j < i) {high low : R} (onHigh : OnLevel high)
    (onLow : OnLevel low) (order : low ≤ high) :
    enclosed i j high low = if (i : R) ≤ high ∧ low ≤ (j : R) then 1 else 0 := by
  obtain ⟨h, rfl⟩ := onHigh
  obtain ⟨l, rfl⟩ := onLow
  simp only [enclosed, ramp_level, cast_le] at order ⊢
  repeat' split
  all_goals first | omega | grind

/-- On levels, the swings add up to the hard relay. -/
theorem swings_levels (proper : j < i) {previous : R} : ∀ {s : List R}, Shrinks true previous s →
    (∀ y ∈ previous :: s, OnLevel y) →
      swings (enclosed i j) true previous s = if previous ≤ (j : R) then hardRelay i j s else 0
  | [], _, _ => by simp [swings, hardRelay, Relay.state]
  | [high], ⟨over, _⟩, on => by
    simp only [swings, if_true, hardRelay, Relay.state, List.foldl, Relay.step,
      enclosed_levels proper (on high (by simp)) (on _ (.head _))
        (Std.not_lt.mp (over high (.head _)))]
    generalize (i : R) = α, (j : R) = β
    clear on over
    grind
  | high :: low :: rest, ⟨over, under, shrinks⟩, on => by
    have apart := cast_succ_le (R := R) proper
    have rise : previous ≤ low := Std.not_lt.mp (over low (by simp))
    have fall : low ≤ high := Std.not_lt.mp (under low (.head _))
    have held (h : ¬ low ≤ (j : R)) : rest.foldl (Relay.step ⟨(i : R), (j : R)⟩) ((i : R) ≤ high) =
        decide ((i : R) ≤ high) := foldl_step_fixed fun y mem => by
      have h₁ : y ≤ high := Std.not_lt.mp (under y (.tail _ mem))
      have h₂ : low ≤ y := match rest, shrinks, mem with
        | _ :: _, shrinks, mem => Std.not_lt.mp (shrinks.1 y mem)
      generalize (i : R) = α, (j : R) = β at h
      clear on over under shrinks apart mem
      grind [Relay.step]
    have turned : Relay.step ⟨(i : R), (j : R)⟩ (Relay.step ⟨(i : R), (j : R)⟩ false high) low =
        if low ≤ (j : R) then false else decide ((i : R) ≤ high) := by
      generalize (i : R) = α, (j : R) = β at apart
      clear on over under shrinks held
      grind [Relay.step]
    simp only [swings, Bool.not_true, Bool.not_false, if_true, Bool.false_eq_true, if_false,
      swings_levels proper shrinks fun y mem => on y (.tail _ (.tail _ mem)),
      enclosed_levels proper (on high (by simp)) (on _ (.head _)) (Std.le_trans rise fall),
      enclosed_levels proper (on high (by simp)) (on low (by simp)) fall,
      hardRelay, Relay.state, List.foldl_cons, turned]
    clear on over under shrinks turned apart
    by_cases off : low ≤ (j : R)
    · simp only [off, Std.le_trans rise off, if_true, and_true]
      clear held rise fall off
      grind
    · simp only [off, held off, if_false, and_false, decide_eq_true_eq]
      clear held rise fall off
      grind

end AttnProof.Preisach.Swings
