import AttnProof.Preisach.Spec.Stack

/-! # The shape of the extremum stack, and the samples that do not reach it -/
namespace AttnProof.Preisach.Extrema

variable {T : Type} [LT T] {up : Bool}

/-- Each entry is strictly beyond all later ones, in alternating directions. -/
def Nested : Bool → List T → Prop
  | _, [] => True
  | up, x :: later => (∀ y ∈ later, Beyond up x y) ∧ Nested (!up) later

theorem beyond_not {x y : T} : Beyond (!up) x y ↔ Beyond up y x := by cases up <;> rfl

section
variable [DecidableLT T]

theorem mem_of_mem {u : List T} {x : T} : x ∈ extrema up u → x ∈ u := by
  fun_induction extrema up u <;> grind

theorem nested (up : Bool) (u : List T) : Nested up (extrema up u) := by
  fun_induction extrema up u with
  | case1 => trivial
  | case2 up x later beyond ih => exact ⟨fun y mem => beyond y (mem_of_mem mem), ih⟩
  | case3 _ _ _ _ ih => exact ih

theorem skip {x y : T} {later : List T} (mem : y ∈ later) (reached : ¬ Beyond up x y) :
    extrema up (x :: later) = extrema up later := by
  rw [extrema, if_neg fun all => reached (all y mem)]

theorem split {before after : List T} {x : T} (early : ∀ y ∈ before, ¬ Beyond up y x)
    (late : ∀ y ∈ after, Beyond up x y) :
    extrema up (before ++ x :: after) = x :: extrema (!up) after := by
  induction before with
  | nil => rw [List.nil_append, extrema, if_pos late]
  | cons y before ih =>
    rw [List.cons_append, skip (y := x) (by simp) (early y (by simp)), ih (by grind)]

theorem append_congr {s t : List T} (same : ∀ up, extrema up s = extrema up t)
    (bounds : ∀ up x, (∀ y ∈ s, Beyond up x y) ↔ ∀ y ∈ t, Beyond up x y) (before : List T)
    (up : Bool) : extrema up (before ++ s) = extrema up (before ++ t) := by
  induction before generalizing up with
  | nil => exact same up
  | cons x before ih => simp only [List.cons_append, extrema, List.forall_mem_append, bounds, ih]

end

variable [LE T] [Std.IsLinearOrder T] [Std.LawfulOrderLT T]

theorem not_beyond_self (x : T) : ¬ Beyond up x x := by
  cases up <;> exact Std.not_lt.mpr (Std.le_refl x)

theorem exists_last_extreme (up : Bool) {u : List T} (nonempty : u ≠ []) :
    ∃ before x after, u = before ++ x :: after ∧ (∀ y ∈ before, ¬ Beyond up y x) ∧
      ∀ y ∈ after, Beyond up x y := by
  induction u with
  | nil => contradiction
  | cons a u ih =>
    by_cases beyond : ∀ y ∈ u, Beyond up a y
    · exact ⟨[], a, u, rfl, by simp, beyond⟩
    · obtain ⟨before, x, after, rfl, early, late⟩ := ih (by rintro rfl; simp at beyond)
      exact ⟨a :: before, x, after, rfl, by cases up <;> grind [Beyond], late⟩

variable [DecidableLT T]

theorem drop_repeat (before : List T) (x : T) (after : List T) :
    extrema up (before ++ x :: x :: after) = extrema up (before ++ x :: after) :=
  append_congr (fun _ => skip (by simp) (not_beyond_self x)) (by simp) before up

/-- A sample between the one before it and any later one leaves no trace. -/
theorem drop_between {a b d : T} {later : List T} (mem : d ∈ later) (between : Between a b d)
    (before : List T) :
    extrema up (before ++ a :: b :: later) = extrema up (before ++ a :: later) := by
  refine append_congr (fun up => ?_) (fun up x => ?_) before up
  · by_cases same : a = b
    · exact same ▸ skip (by simp) (not_beyond_self a)
    by_cases beyond : ∀ y ∈ later, Beyond up a y
    · have := beyond d mem
      have order : Beyond up a b ∧ ¬ Beyond (!up) b d := by cases up <;> grind [Beyond, Between]
      rw [extrema, if_pos (by simpa using ⟨order.1, beyond⟩), skip mem order.2, extrema,
        if_pos beyond]
    · have ⟨y, found, reached⟩ : ∃ y ∈ later, ¬ Beyond up a y := by simpa using beyond
      rw [skip (.tail _ found) reached, skip found reached]
      have : ¬ Beyond up b y ∨ ¬ Beyond up b d := by cases up <;> grind [Beyond, Between]
      exact this.elim (skip found) (skip mem)
  · simp only [List.forall_mem_cons]
    refine ⟨fun h => ⟨h.1, h.2.2⟩, fun ⟨first, rest⟩ => ⟨first, ?_, rest⟩⟩
    have := rest d mem
    cases up <;> grind [Beyond, Between]

end AttnProof.Preisach.Extrema
