import AttnProof.BP.Spec.FactorGraph

/-!
# Interventions, joint posteriors and explanations

As in `FactorGraph.lean`, each is a sum over all assignments, with no algorithm in it.
-/
namespace AttnProof.BP

variable {R : Type} [OrderedField R]

/-- Each variable is the last in the scope of exactly one table, and there are no other tables.
The rest of that scope, its parents, rank below it, so there is no cycle. Each row sums to 1. -/
structure FactorGraph.IsBayesian (graph : FactorGraph R) : Prop where
  oneEach : (graph.factors.map (·.scope.getLast?)).Perm ((List.range graph.sizes.length).map some)
  acyclic : ∃ rank : Nat → Nat, ∀ factor ∈ graph.factors,
    ∀ parent ∈ factor.scope.dropLast, rank parent < rank (factor.scope.getLastD 0)
  normalised : ∀ factor ∈ graph.factors,
    let width := graph.sizes.getD (factor.scope.getLastD 0) 0
    ∀ row < factor.entries.length / width,
      ∑ state ∈ List.range width, factor.entries.getD (row * width + state) 0 = 1

/-- A network, what is done to it, and what is seen afterwards. -/
structure Query (R : Type) where
  graph : FactorGraph R
  /-- Each is a variable, and the state that it is set to from outside. -/
  interventions : List (Nat × Nat)
  observations : Evidence
  /-- The soft evidence, by variable and state. A variable without any has 1 for each state. -/
  likelihoods : List (List R)

namespace Query
variable (query : Query R)

/-- Only a Bayesian network has causes to intervene on. -/
def WellFormed : Prop :=
  query.graph.WellFormed ∧ query.likelihoods.length = query.graph.sizes.length ∧
    (∀ row ∈ query.likelihoods, ∀ likelihood ∈ row, 0 ≤ likelihood) ∧
    (query.interventions ≠ [] → query.graph.IsBayesian)

/-- The truncated product: the variables that are set have their states, and their own tables are
left out. With no interventions, it is the product of all tables. -/
def priorWeight (x : Assignment) : R :=
  if ∀ set ∈ query.interventions, x[set.1]? = some set.2 then
    ∏ factor ∈ query.graph.factors,
      if ∃ set ∈ query.interventions, factor.scope.getLast? = some set.1 then 1
      else factor.value query.graph.sizes x
  else 0

/-- The weight of a full assignment, with the evidence. -/
def weight (x : Assignment) : R :=
  if ∀ seen ∈ query.observations, x[seen.1]? = some seen.2 then
    query.priorWeight x * (∏ v ∈ List.range query.graph.sizes.length,
      (query.likelihoods.getD v []).getD (x.getD v 0) 0)
  else 0

/-- The total weight before the evidence, which turns weights into probabilities. -/
def priorMass : R := ∑ x ∈ assignments query.graph.sizes, query.priorWeight x

/-- The total weight with the evidence. -/
def mass : R := ∑ x ∈ assignments query.graph.sizes, query.weight x

/-- Every way to give these variables states. The last of them runs fastest. -/
def jointStates (variables : List Nat) : List (List Nat) :=
  assignments (variables.map (query.graph.sizes.getD · 0))

/-- The total weight of the full assignments in which `variables` have these `states`. -/
def massOf (variables states : List Nat) : R :=
  ∑ x ∈ assignments query.graph.sizes,
    if variables.map (x.getD · 0) = states then query.weight x else 0

/-- The probability that `variables` have these `states`, given the evidence. -/
def posterior (variables states : List Nat) : R := query.massOf variables states / query.mass

end Query
end AttnProof.BP
