import AttnProof.BP.Claims.Rounding

/-! # Real floats that round, and the bounds at the size of a real network -/
namespace AttnProof.BP.Examples.Rounding

/-- The sum is inexact, and so the theorem has something to say. -/
theorem tenths_round : floatValue (0.1 + 0.2) ≠ floatValue 0.1 + floatValue 0.2 ∧
    binary64.Rounds (floatValue 0.1 + floatValue 0.2) (floatValue (0.1 + 0.2)) :=
  ⟨by decide +kernel,
    (float_operations_round (by decide +kernel) (by decide +kernel)).1 (by decide +kernel)⟩

/-- Half the least subnormal number becomes 0, so the underflow error cannot be smaller. -/
theorem underflow_is_reached :
    floatValue (.ofBits 1) * floatValue 0.5 - floatValue (.ofBits 1 * 0.5) =
      binary64.underflow := by
  decide +kernel

def coin : FactorGraph Rat := ⟨[2], [⟨[0], [1 / 10, 2 / 10]⟩]⟩

def sides (state : Nat) : Expression Rat := .leaf ((state + 1) / 10) 1

def floats (state : Nat) : Rat := floatValue (if state = 0 then 0.1 else 0.2)

theorem coin_masses : coin.HasMasses (fun _ _ => 1) 0 sides 1 :=
  ⟨by decide, by simp only [sides, Expression.Nonneg]; decide +kernel, by decide +kernel⟩

theorem sides_enter : ∀ s < 2, (sides s).roundings ≤ 2 ∧
    (sides s).Yields binary64.inRange (floats s) ∧ (sides s).Yields binary64 (floats s) := by
  intro s inRange
  refine ⟨Nat.le_succ 1, .leaf ⟨_, rfl, ?_⟩, .leaf ⟨_, rfl, ?_⟩⟩ <;>
    (revert s; unfold Precision.Rounds; decide +kernel)

theorem coin_normalises {p : Precision Rat}
    (adds : p.Rounds (floats 1 + floats 0) (floatValue (0.1 + 0.2))) :
    Normalises p binary64 floats 2 0 (floatValue (0.1 + 0.2)) (floatValue (0.1 / (0.1 + 0.2))) :=
  ⟨⟨_, .join (.single _) (.single _) (.swap ..), .sum (.leaf rfl) (.leaf rfl) adds⟩,
    (float_operations_round (x := 0.1) (by decide +kernel) (by decide +kernel)).2.2
      (by decide +kernel) (by decide +kernel)⟩

theorem coin_is_close :
    abs (floatValue (0.1 / (0.1 + 0.2)) - coin.softPosterior (fun _ _ => 1) 0 0) ≤ 2e-15 :=
  Rat.le_trans (rounded_marginal_is_close (total := .sum (sides 0) (sides 1)) (count := 2)
    Ieee.binary64_nonneg coin_masses (by decide) (fun s mem => (sides_enter s mem).imp_right (·.2))
    ⟨⟨coin_masses.nonneg 0 (by decide), coin_masses.nonneg 1 (by decide)⟩, by decide +kernel,
      by decide, .sum (sides_enter 0 (by decide)).2.2 (sides_enter 1 (by decide)).2.2
        tenths_round.2⟩
    (coin_normalises (by unfold Precision.Rounds; decide +kernel)) (by decide +kernel)
    (by decide +kernel)).2 (by decide +kernel)

theorem coin_in_range_is_close :
    abs (floatValue (0.1 / (0.1 + 0.2)) - coin.softPosterior (fun _ _ => 1) 0 0) ≤ 2e-15 :=
  Rat.le_trans (marginal_in_range_is_close (count := 2) Ieee.binary64_nonneg coin_masses (by decide)
    (by decide +kernel) (fun s mem => (sides_enter s mem).imp_right (·.1))
    (coin_normalises (by unfold Precision.Rounds; decide +kernel)) (by decide +kernel))
    (by decide +kernel)

theorem three_terms_backwards :
    (Expression.sum (.sum (sides 2) (sides 1)) (sides 0)).roundings ≤ 1 + 2 :=
  (any_order_adds_few_roundings (terms := [sides 0, sides 1, sides 2])
    (.join (.join (.single _) (.single _) (.swap ..)) (.single _) List.perm_append_comm)
    (by simp [sides, Expression.roundings])).2

/-- What the engine assumes of `exp`, `log` and `log1p`: 4 units in the last place. -/
def library : Rat := 2 ^ (-50 : Int)

/-- 10,000 roundings and 100 states are more than alarm, andes or pigs needs. The engine keeps a
plain answer only if its total is at least 1e-290 times the sensitivity. -/
theorem plain_bound_at_size :
    let bound := roundingErrorBound binary64 10000 100 (binary64.underflow * 1e290)
    3.363975e-12 < bound ∧ bound < 3.363976e-12 := by decide +kernel

/-- The same in logarithms, with numbers as small as e^(−1000). -/
theorem log_bound_at_size :
    let bound := logRoundingErrorBound library 10000 100 1000
    2.157463e-7 < bound ∧ bound < 2.157464e-7 := by decide +kernel

end AttnProof.BP.Examples.Rounding
