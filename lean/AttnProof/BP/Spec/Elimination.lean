import AttnProof.BP.Spec.FactorGraph

/-! # Variable elimination, as in the textbooks -/
namespace AttnProof.BP

/-- A function of the assignment, with the variables that it is declared to depend on. -/
structure Potential (R : Type) where
  scope : List Nat
  value : Assignment → R

variable {R : Type} [OrderedField R]

/-- One potential for each table, and an indicator for each observation. -/
def FactorGraph.potentials (graph : FactorGraph R) (evidence : Evidence) : List (Potential R) :=
  graph.factors.map (fun factor => ⟨factor.scope, factor.value graph.sizes⟩) ++
    evidence.map fun seen => ⟨[seen.1], fun x => if x[seen.1]? = some seen.2 then 1 else 0⟩

/-- Multiply the potentials that mention `v`, sum `v` out of them, and leave the others alone. -/
def eliminate (sizes : List Nat) (potentials : List (Potential R)) (v : Nat) : List (Potential R) :=
  let bucket := potentials.filter (v ∈ ·.scope)
  { scope := (bucket.flatMap (·.scope)).filter (· ≠ v)
    value := fun x => ∑ state ∈ List.range (sizes.getD v 0), ∏ p ∈ bucket, p.value (x.set v state) }
    :: potentials.filter (v ∉ ·.scope)

/-- Eliminate the variables of `order`, first to last, and multiply what is left. -/
def FactorGraph.eliminateAll (graph : FactorGraph R) (evidence : Evidence) (order : List Nat)
    (x : Assignment) : R :=
  ∏ p ∈ order.foldl (eliminate graph.sizes) (graph.potentials evidence), p.value x

end AttnProof.BP
