import AttnProof.BP.Proofs.Assignments
import AttnProof.BP.Spec.Build

/-! # Functions of a few variables, and the joint states of those variables -/
namespace AttnProof.BP

variable {R : Type} {sizes scope larger vs : List Nat} {x y : Assignment} {v states : Nat}

/-- `f` sees only the states of the variables in `scope`. -/
def DependsOn (f : Assignment → R) (scope : List Nat) : Prop :=
  ∀ x y : Assignment, x.length = y.length → (∀ v ∈ scope, x.getD v 0 = y.getD v 0) → f x = f y

variable {f g : Assignment → R}

theorem DependsOn.mono (depends : DependsOn f scope) (within : ∀ v ∈ scope, v ∈ larger) :
    DependsOn f larger := fun x y same agree => depends x y same fun v mem => agree v (within v mem)

theorem DependsOn.ignores (depends : DependsOn f scope) (absent : v ∉ scope) : Ignores f v :=
  fun x state => depends _ _ List.length_set fun u mem => by grind

theorem getD_set_self {state : Nat} (assigned : x ∈ assignments sizes)
    (declared : v < sizes.length) :
    (x.set v state).getD v 0 = state := by
  simp [length_of_mem_assignments assigned, declared]

theorem variations_assigned (assigned : x ∈ assignments sizes)
    (mem : y ∈ variations sizes vs x) : y ∈ assignments sizes := by
  induction vs generalizing x with
  | nil => exact List.mem_singleton.mp mem ▸ assigned
  | cons v vs ih =>
    obtain ⟨state, inRange, mem⟩ := List.mem_flatMap.mp mem
    exact ih (set_mem_assignments assigned (List.mem_range.mp inRange)) mem

theorem length_flatMap_le {α β : Type} {xs : List α} {f : α → List β} {each : Nat}
    (short : ∀ a ∈ xs, (f a).length ≤ each) : (xs.flatMap f).length ≤ xs.length * each := by
  induction xs with
  | nil => simp
  | cons a xs ih =>
    have := ih fun b mem => short b (.tail _ mem)
    have := short a (.head _)
    rw [List.flatMap_cons, List.length_append, List.length_cons, Nat.succ_mul]
    omega

theorem length_variations (few : ∀ v, sizes.getD v 0 ≤ states) :
    (variations sizes vs x).length ≤ states ^ vs.length := by
  induction vs generalizing x with
  | nil => exact Nat.le_refl _
  | cons v vs ih =>
    refine Nat.le_trans (length_flatMap_le fun _ _ => ih) ?_
    rw [List.length_range, List.length_cons, Nat.pow_succ']
    exact Nat.mul_le_mul_right _ (few v)

/-- `x`, with the variables `vs` in the states that `y` gives them. -/
def overwrite (vs : List Nat) (x y : Assignment) : Assignment :=
  vs.foldl (fun x v => x.set v (y.getD v 0)) x

theorem getD_overwrite (declared : v < x.length) :
    (overwrite vs x y).getD v 0 = if v ∈ vs then y.getD v 0 else x.getD v 0 := by
  induction vs generalizing x with
  | nil => rfl
  | cons u vs ih =>
    refine (ih (x := x.set u (y.getD u 0)) (by simpa using declared)).trans ?_
    clear ih
    grind

theorem overwrite_mem (assigned : y ∈ assignments sizes) (declared : ∀ v ∈ vs, v < sizes.length) :
    overwrite vs x y ∈ variations sizes vs x := by
  induction vs generalizing x with
  | nil => exact .head _
  | cons v vs ih =>
    exact List.mem_flatMap.mpr ⟨_,
      List.mem_range.mpr ((mem_assignments.mp assigned).2 v (declared v (.head _))),
      ih fun u mem => declared u (.tail _ mem)⟩

theorem DependsOn.overwrite (depends : DependsOn f vs) (start : x ∈ assignments sizes)
    (assigned : y ∈ assignments sizes) (declared : ∀ v ∈ vs, v < sizes.length) :
    f (overwrite vs x y) = f y := by
  refine depends _ _ ?_ fun v mem => ?_
  · rw [length_of_mem_assignments assigned,
      length_of_mem_assignments (variations_assigned start (overwrite_mem assigned declared))]
  · rw [getD_overwrite (length_of_mem_assignments start ▸ declared v mem), if_pos mem]

variable [OrderedField R]

theorem DependsOn.mul (left : DependsOn f scope) (right : DependsOn g scope) :
    DependsOn (fun x => f x * g x) scope := fun x y same agree => by
  simp only [left x y same agree, right x y same agree]

theorem DependsOn.sumVariables (depends : DependsOn f larger)
    (covered : ∀ v ∈ larger, v ∈ vs ∨ v ∈ scope) : DependsOn (sumVariables sizes vs f) scope := by
  induction vs generalizing scope with
  | nil => exact depends.mono (by simpa using covered)
  | cons v vs ih =>
    refine fun x y same agree => sum_congr fun state _ =>
      ih (scope := v :: scope) (by grind) _ _ (by simpa using same) fun u mem => ?_
    have := agree u
    clear ih agree covered depends
    grind

theorem sum_variations : sumOver (variations sizes vs x) f = sumVariables sizes vs f x := by
  induction vs generalizing x with
  | nil => exact Lean.Grind.Semiring.add_zero _
  | cons v vs ih => simp only [variations, sumVariables, sum_flatMap, ih]

end AttnProof.BP
