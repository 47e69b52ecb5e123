import AttnProof.Preisach.Proofs.Extrema

/-! # The deletions keep the stack, and reduce every history to it -/
namespace AttnProof.Preisach.Extrema

variable {T Y : Type} [LE T] [LT T] {F : List T → Y} {up : Bool} {P : T → Prop}

/-- `F` ignores the deletions, also against an unseen first sample. Those in `P` lie on its side
`up`. This covers both −∞ and a real sample, so that one induction does for both. -/
structure Forgets (up : Bool) (P : T → Prop) (F : List T → Y) : Prop where
  between : IgnoresInBetween F
  loops : IgnoresInnerLoops F
  first : ∀ b c after, P b → ¬ Beyond up b c → F (b :: c :: after) = F (c :: after)
  firstLoop : ∀ b c d after, P b → P c → ¬ Beyond up b d → ¬ Beyond up c d →
    F (b :: c :: d :: after) = F (d :: after)

variable [Std.IsLinearOrder T] [Std.LawfulOrderLT T]

theorem Forgets.after (forgets : Forgets up P F) (a : T) :
    Forgets (!up) (¬ Beyond up · a) fun u => F (a :: u) where
  between before := forgets.between (a :: before)
  loops before := forgets.loops (a :: before)
  first b c after _ _ := forgets.between [] a b c after (by cases up <;> grind [Beyond, Between])
  firstLoop b c d after _ _ _ _ := forgets.loops [] a b c d after
    (by cases up <;> grind [Beyond, Between]) (by cases up <;> grind [Beyond, Between])

/-- An excursion of any length is wiped: first down to its two extrema, and then as a loop. -/
theorem Forgets.wipe {F : List T → Y} {up : Bool} {P : T → Prop} (forgets : Forgets up P F)
    (middle : List T) (d : T) (after : List T) (inside : ∀ y ∈ middle, P y ∧ ¬ Beyond up y d) :
    F (middle ++ d :: after) = F (d :: after) := by
  by_cases empty : middle = []
  · rw [empty]; rfl
  have ⟨p, b, rest, parts, early, late⟩ := exists_last_extreme up empty
  have hb := inside b (by simp [parts])
  rw [parts, List.append_assoc, List.cons_append,
    forgets.wipe p b _ fun y mem => ⟨(inside y (by simp [parts, mem])).1, early y mem⟩]
  by_cases empty : rest = []
  · rw [empty]; exact forgets.first b d after hb.1 hb.2
  have ⟨q, c, r, parts', early', late'⟩ := exists_last_extreme (!up) empty
  have hc := inside c (by simp [parts, parts'])
  have second := (forgets.after b).wipe q c (r ++ d :: after) fun y mem =>
    ⟨by have := late y (by simp [parts', mem]); cases up <;> grind [Beyond], early' y mem⟩
  have third := ((forgets.after b).after c).wipe r d after fun y mem =>
    ⟨by have := late' y mem; cases up <;> grind [Beyond],
      by simpa using (inside y (by simp [parts, parts', mem])).2⟩
  rw [parts', List.append_assoc]
  exact second.trans (third.trans (forgets.firstLoop b c d after hb.1 hc.1 hb.2 hc.2))
termination_by middle.length
decreasing_by all_goals subst_vars; simp only [List.length_append, List.length_cons]; omega

variable [DecidableLT T]

theorem Forgets.eq_extrema {F : List T → Y} {up : Bool} {P : T → Prop} (forgets : Forgets up P F)
    (u : List T) (inside : ∀ y ∈ u, P y) : F u = F (extrema up u) := by
  by_cases empty : u = []
  · rw [empty]; rfl
  have ⟨before, x, after, parts, early, late⟩ := exists_last_extreme up empty
  rw [parts, split early late,
    forgets.wipe before x after fun y mem => ⟨inside y (by simp [parts, mem]), early y mem⟩]
  exact (forgets.after x).eq_extrema after fun y mem => by
    have := late y mem; cases up <;> grind [Beyond]
termination_by u.length
decreasing_by subst_vars; simp only [List.length_append, List.length_cons]; omega

theorem eq_stack (between : IgnoresInBetween F) (loops : IgnoresInnerLoops F)
    (start : IgnoresLowStart F) (u : List T) : F u = F (stack u) :=
  Forgets.eq_extrema (up := true) (P := fun _ => True)
    ⟨between, loops, fun b c after _ h => start.1 b c after (Std.not_lt.mp h),
      fun b c d after _ _ hb hc => start.2 b c d after (Std.not_lt.mp hb) (Std.not_lt.mp hc)⟩
    u fun _ _ => trivial

theorem stack_ignores : RateIndependent (stack (T := T)) ∧ IgnoresInnerLoops (stack (T := T)) ∧
    IgnoresLowStart (stack (T := T)) :=
  ⟨⟨drop_repeat, fun before _ _ _ _ between => drop_between (.head _) between before⟩,
    fun before _ _ _ _ _ hb hc =>
      (drop_between (.tail _ (.head _)) hb before).trans (drop_between (.head _) hc before),
    fun _ _ _ h => skip (.head _) (Std.not_lt.mpr h),
    fun _ _ _ _ hb hc =>
      (skip (up := true) (.tail _ (.head _)) (Std.not_lt.mpr hb)).trans
        (skip (.head _) (Std.not_lt.mpr hc))⟩

end AttnProof.Preisach.Extrema
