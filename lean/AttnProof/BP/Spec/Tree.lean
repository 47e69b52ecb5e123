import AttnProof.BP.Spec.FactorGraph

/-! # Factor graphs as graphs: walks, forests and the diameter -/
namespace AttnProof.BP

inductive Node | variable (v : Nat) | factor (f : Nat)
  deriving DecidableEq

namespace FactorGraph

variable {R : Type}

/-- Factor number `f`. Past the last one it is empty, so it is adjacent to nothing. -/
def factorAt (graph : FactorGraph R) (f : Nat) : Factor R := graph.factors.getD f ⟨[], []⟩

def scopeOf (graph : FactorGraph R) (f : Nat) : List Nat := (graph.factorAt f).scope

def Adjacent (graph : FactorGraph R) : Node → Node → Prop
  | .variable v, .factor f | .factor f, .variable v => v ∈ graph.scopeOf f
  | _, _ => False

/-- Consecutive nodes are adjacent. -/
def IsWalk (graph : FactorGraph R) : List Node → Prop
  | a :: b :: rest => graph.Adjacent a b ∧ graph.IsWalk (b :: rest)
  | _ => True

/-- No variable twice in a scope, and no cycle. A tree is a connected forest. -/
def IsForest (graph : FactorGraph R) : Prop :=
  (∀ factor ∈ graph.factors, factor.scope.Nodup) ∧
  ¬ ∃ start rest, 2 ≤ rest.length ∧ (start :: rest).Nodup ∧ graph.IsWalk (start :: rest ++ [start])

/-- No path has more than `bound` edges. In a tree the least such bound is the diameter. -/
def DiameterAtMost (graph : FactorGraph R) (bound : Nat) : Prop :=
  ∀ path, path.Nodup → graph.IsWalk path → path.length ≤ bound + 1

end FactorGraph
end AttnProof.BP
