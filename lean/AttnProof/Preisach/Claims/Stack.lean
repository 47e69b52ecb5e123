import AttnProof.Preisach.Proofs.Variation
import AttnProof.Preisach.Proofs.Wiping

/-! # What the extremum stack determines, and what it does not -/
namespace AttnProof.Preisach
open Extrema

/-- `preisach.wiping` (summary, on the wiping property).

`extrema` is what its name says: the last maximum, or the last minimum, and then the extrema of
the samples after it, from the other kind. -/
theorem extrema_start_at_last_extreme {T : Type} [LT T] [DecidableLT T] {up : Bool}
    {before after : List T} {x : T} (early : ∀ y ∈ before, ¬ Beyond up y x)
    (late : ∀ y ∈ after, Beyond up x y) :
    extrema up (before ++ x :: after) = x :: extrema (!up) after :=
  split early late

section Order
variable {T Y : Type} [LE T] [LT T] [Std.IsLinearOrder T] [Std.LawfulOrderLT T] [DecidableLT T]

/-- `preisach.wiping` (summary, on the wiping property).

A relay is on exactly when some maximum of the stack reaches `α`, and the minimum after it, if
there is one, stays above `β`. The maxima are the entries at even places. -/
theorem relay_state_from_stack [DecidableLE T] {relay : Relay T} (proper : relay.β < relay.α)
    (u : List T) : relay.state u = true ↔
      ∃ i, ∃ high ∈ (stack u)[2 * i]?, relay.α ≤ high ∧
        ∀ low ∈ (stack u)[2 * i + 1]?, relay.β < low := by
  rw [state_stack]
  exact state_of_nested proper (nested true u)

/-- `preisach.minimal` (summary, on the minimal sufficient statistic).

Given a threshold below all their samples, two histories have the same stack exactly when they
leave every relay in the same state. -/
theorem same_stack_iff_relays_agree [DecidableLE T] {u v : List T} {bottom : T}
    (below : ∀ x ∈ u ++ v, bottom < x) :
    stack u = stack v ↔ ∀ relay : Relay T, relay.β < relay.α → relay.state u = relay.state v := by
  refine ⟨fun same relay _ => by rw [state_stack, same, ← state_stack], fun agree => ?_⟩
  exact eq_of_relays_agree (a := bottom) (before := []) (nested true u) (nested true v)
    (fun _ _ => rfl) (fun x mem => below x (List.mem_append_left _ (mem_of_mem mem)))
    (fun x mem => below x (List.mem_append_right _ (mem_of_mem mem)))
    fun relay proper => (state_stack relay u).symm.trans
      ((agree relay proper).trans (state_stack relay v))

/-- `preisach.minimal` (summary, on the minimal sufficient statistic).

The functionals of the stack are the rate-independent ones that also ignore closed inner loops,
with −∞ put in front of the history. -/
theorem factors_through_stack_iff (F : List T → Y) :
    FactorsThroughStack F ↔ RateIndependent F ∧ IgnoresInnerLoops F ∧ IgnoresLowStart F := by
  refine ⟨fun ⟨G, factors⟩ => ?_, fun ⟨rate, loops, start⟩ => ⟨F, eq_stack rate.2 loops start⟩⟩
  obtain rfl := funext factors
  have ⟨⟨repeats, between⟩, loops, first, firstLoop⟩ := stack_ignores (T := T)
  exact ⟨⟨fun _ _ _ => congrArg G (repeats ..),
      fun _ _ _ _ _ h => congrArg G (between _ _ _ _ _ h)⟩,
    fun _ _ _ _ _ _ hb hc => congrArg G (loops _ _ _ _ _ _ hb hc),
    fun _ _ _ h => congrArg G (first _ _ _ h),
    fun _ _ _ _ hb hc => congrArg G (firstLoop _ _ _ _ hb hc)⟩

end Order

/-- The extremum stack is a sufficient statistic for every rate-independent functional. -/
def StackSufficesForAllFunctionals (R : Type) [OrderedField R] : Prop :=
  ∀ F : List R → R, RateIndependent F → FactorsThroughStack F

variable {R : Type} [OrderedField R]

/-- `preisach.all-functionals` (summary, on the minimal sufficient statistic).

Total variation ignores repeats and in-between samples. -/
theorem total_variation_is_rate_independent : RateIndependent (totalVariation (R := R)) := by
  refine ⟨fun before _ _ => totalVariation_congr ?_ before,
    fun before _ _ _ _ between => totalVariation_congr ?_ before⟩
  all_goals simp only [totalVariation]; grind [abs, Between]

/-- `preisach.all-functionals` (summary, on the minimal sufficient statistic).

Two histories with the same first sample, the same stack and the same state in every relay,
whether it starts on or off, but with total variations 6 and 2. So it would not help to keep the
first sample, or to start the relays otherwise. -/
theorem total_variation_sees_wiped_loop :
    let u : List R := [0, 2, 0, 2]
    let v : List R := [0, 1, 1, 2]
    u.head? = v.head? ∧ stack u = stack v ∧
      (∀ (relay : Relay R) (on : Bool), u.foldl relay.step on = v.foldl relay.step on) ∧
      totalVariation u = 6 ∧ totalVariation v = 2 := by
  have top (before : List R) (low : ∀ y ∈ before, ¬ 2 < y) : stack (before ++ [2]) = [2] :=
    split low (by simp)
  refine ⟨rfl, (top [0, 2, 0] (by grind)).trans (top [0, 1, 1] (by grind)).symm, fun _ _ => ?_, ?_⟩
  · simp only [List.foldl]; grind [Relay.step]
  · simp only [totalVariation]; grind [abs]

/-- `preisach.all-functionals` (summary, on the minimal sufficient statistic).

Total variation is rate-independent, and no function of the stack. -/
theorem stack_does_not_suffice_for_all_functionals : ¬ StackSufficesForAllFunctionals R := by
  intro claim
  have ⟨G, factors⟩ := claim _ total_variation_is_rate_independent
  have ⟨_, same, _, six, two⟩ := total_variation_sees_wiped_loop (R := R)
  have : (6 : R) = 2 := by rw [← six, factors, same, ← factors, two]
  exact Std.ne_of_lt (show (2 : R) < 6 by clear this six two same; grind) this.symm

end AttnProof.Preisach
