import AttnProof.Foundation.Sum

/-!
# Factor graphs and their posteriors

The specification of inference: a sum over all assignments, with no algorithm in it.
A Bayesian network is the factor graph that has one factor for each conditional table.
-/
namespace AttnProof.BP

/-- A state for each variable. Variables and states are numbered from 0. -/
abbrev Assignment := List Nat

/-- Observations, each a variable and its state. -/
abbrev Evidence := List (Nat × Nat)

/-- A table over the variables of `scope`. The last of them runs fastest through `entries`. -/
structure Factor (R : Type) where
  scope : List Nat
  entries : List R

/-- Variable `v` has `sizes[v]` states. -/
structure FactorGraph (R : Type) where
  sizes : List Nat
  factors : List (Factor R)

/-- Every way to give each variable one of its states. -/
def assignments : List Nat → List Assignment
  | [] => [[]]
  | size :: rest => (List.range size).flatMap fun state => (assignments rest).map (state :: ·)

/-- Where a table over `scope` keeps its entry for the assignment `x`. -/
def entryIndex (sizes scope : List Nat) (x : Assignment) : Nat :=
  scope.foldl (fun index v => index * sizes.getD v 0 + x.getD v 0) 0

variable {R : Type} [OrderedField R]

def Factor.value (factor : Factor R) (sizes : List Nat) (x : Assignment) : R :=
  factor.entries.getD (entryIndex sizes factor.scope x) 0

namespace FactorGraph

/-- Each table is over declared variables, has one entry for each of their joint states, and has
no negative entry. -/
def WellFormed (graph : FactorGraph R) : Prop :=
  ∀ factor ∈ graph.factors, (∀ v ∈ factor.scope, v < graph.sizes.length) ∧
    factor.entries.length = (∏ v ∈ factor.scope, graph.sizes.getD v 0) ∧
    ∀ entry ∈ factor.entries, 0 ≤ entry

/-- The unnormalised probability of a full assignment. -/
def weight (graph : FactorGraph R) (x : Assignment) : R :=
  ∏ factor ∈ graph.factors, factor.value graph.sizes x

/-- The total weight of the assignments that agree with the evidence. -/
def mass (graph : FactorGraph R) (evidence : Evidence) : R :=
  ∑ x ∈ assignments graph.sizes,
    if ∀ seen ∈ evidence, x[seen.1]? = some seen.2 then graph.weight x else 0

/-- The probability that variable `v` is in `state`, given the evidence. -/
def posterior (graph : FactorGraph R) (evidence : Evidence) (v state : Nat) : R :=
  graph.mass ((v, state) :: evidence) / graph.mass evidence

end FactorGraph
end AttnProof.BP
