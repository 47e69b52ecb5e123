import AttnProof.Preisach.Claims.Stack

/-! # A history whose stack has lost a loop -/
namespace AttnProof.Preisach.Examples.Stack

def history : List Nat := [3, 9, 1, 9, 2, 6, 4, 7, 5]

/-- The second 9 is the one that counts, so the 1 is gone. The 7 has wiped 6 and 4. -/
theorem stack_history : stack history = [9, 2, 7, 5] := by decide

theorem starts_at_second_nine : stack history = 9 :: extrema false [2, 6, 4, 7, 5] :=
  extrema_start_at_last_extreme (up := true) (before := [3, 9, 1]) (by decide) (by decide)

theorem relay_is_on : Relay.state ⟨7, 4⟩ history = true :=
  (relay_state_from_stack (by decide) history).mpr ⟨1, 7, by decide⟩

theorem relays_agree (relay : Relay Nat) :
    relay.β < relay.α → relay.state history = relay.state [9, 2, 7, 5] :=
  (same_stack_iff_relays_agree (u := history) (v := [9, 2, 7, 5]) (bottom := 0) (by decide)).mp
    (by decide) relay

/-- The threshold below matters: no relay on the natural numbers can turn on at 0. -/
theorem bottom_is_needed : stack [0] ≠ stack ([] : List Nat) ∧
    ∀ relay : Relay Nat, relay.β < relay.α → relay.state [0] = relay.state [] :=
  ⟨by decide, fun _ _ => by simp [Relay.state, Relay.step]; omega⟩

theorem depth_ignores_loops : IgnoresInnerLoops fun u : List Nat => (stack u).length :=
  ((factors_through_stack_iff fun u : List Nat => (stack u).length).mp
    ⟨List.length, fun _ => rfl⟩).2.1

/-- The −∞ in front matters: the first sample passes the other tests, and is not on the stack. -/
theorem low_start_is_needed : RateIndependent (List.head? (α := Nat)) ∧
    IgnoresInnerLoops (List.head? (α := Nat)) ∧ ¬ FactorsThroughStack (List.head? (α := Nat)) := by
  refine ⟨by simp [RateIndependent, IgnoresRepeats, IgnoresInBetween],
    by simp [IgnoresInnerLoops], fun factors => ?_⟩
  simpa using ((factors_through_stack_iff _).mp factors).2.2.1 0 1 [] (by decide)

theorem variation_ignores_pauses : IgnoresRepeats (totalVariation (R := Rat)) :=
  total_variation_is_rate_independent.1

theorem variation_sees_loop : totalVariation ([0, 2, 0, 2] : List Rat) = 6 :=
  total_variation_sees_wiped_loop.2.2.2.1

theorem rationals_need_more : ¬ StackSufficesForAllFunctionals Rat :=
  stack_does_not_suffice_for_all_functionals

end AttnProof.Preisach.Examples.Stack
