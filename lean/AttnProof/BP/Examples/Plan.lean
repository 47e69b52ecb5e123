import AttnProof.BP.Claims.Plan

/-! # A plan for two variables, and plans that the check must refuse -/
namespace AttnProof.BP.Examples.Plan

/-- A cause with two states, and an effect with three. -/
def graph : FactorGraph Rat :=
  ⟨[2, 3], [⟨[0], [1/4, 3/4]⟩, ⟨[0, 1], [1/2, 1/3, 1/6, 1/10, 1/5, 7/10]⟩]⟩

def seen : Evidence := [(1, 2)]

def plan : Plan where
  steps := [.factor 0, .factor 1, .evidence 0, .evidence 1, .multiply 0 2, .multiply 1 3,
    .sumOut 5 1, .multiply 4 6, .multiply 4 5, .sumOut 8 0, .sumOut 7 0]
  outputs := [7, 9]
  total := 10

/-- The tables of a plan, by evaluating every step as many times as there are steps. -/
def tablesOf (plan : Plan) : Nat → Assignment → Rat :=
  Nat.repeat (fun tables i x => (plan.steps[i]?.map (·.value graph seen tables x)).getD 0)
    plan.steps.length fun _ _ => 0

theorem plan_computes : plan.Computes graph seen (tablesOf plan) := by
  unfold Plan.Computes
  decide +kernel

theorem total_is_mass : tablesOf plan 10 [0, 0] = graph.mass seen :=
  plan_gives_mass (by decide +kernel) (by decide) plan_computes (by decide)

theorem output_is_marginal : tablesOf plan 7 [1, 0] = graph.mass ((0, 1) :: seen) :=
  plan_gives_marginal (v := 0) (by decide +kernel) (by decide) plan_computes (by decide) (by decide)

theorem marginal_value : tablesOf plan 7 [1, 0] = 21 / 40 := by decide +kernel

/-- This plan sums the cause out of its prior, although the effect's table still mentions it. -/
def hasty : Plan := { plan with steps := plan.steps ++ [.sumOut 4 0, .multiply 11 6], total := 12 }

theorem hasty_is_refused_and_wrong :
    hasty.check 2 [[0], [0, 1]] = false ∧ tablesOf hasty 12 [0, 0] ≠ graph.mass seen := by
  decide +kernel

/-- This plan counts the prior twice. -/
def doubling : Plan :=
  { plan with steps := plan.steps ++ [.multiply 0 7, .sumOut 11 0], total := 12 }

theorem doubling_is_refused_and_wrong :
    doubling.check 2 [[0], [0, 1]] = false ∧ tablesOf doubling 12 [0, 0] ≠ graph.mass seen := by
  decide +kernel

end AttnProof.BP.Examples.Plan
