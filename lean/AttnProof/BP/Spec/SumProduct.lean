import AttnProof.BP.Spec.CeilLog
import AttnProof.BP.Spec.Tree

/-!
# Sum-product, as in the textbooks

All messages are sent at once. In a round every variable writes to its factors, and then every
factor writes to its variables. Only the belief is normalised.
-/
namespace AttnProof.BP

/-- `messages f v state` is what factor `f` tells variable `v` about one of its states. -/
abbrev Messages (R : Type) := Nat → Nat → Nat → R

/-- Every way to give the listed variables a state each. All other variables stay in state 0. -/
def jointStates (sizes : List Nat) : List Nat → List Assignment
  | [] => [List.replicate sizes.length 0]
  | v :: rest =>
    (jointStates sizes rest).flatMap fun y => (List.range (sizes.getD v 0)).map (y.set v)

variable {R : Type} [OrderedField R]

/-- 1 if the evidence leaves this state of variable `v` open, and 0 if not. -/
def evidenceWeight (evidence : Evidence) (v state : Nat) : R :=
  if ∀ seen ∈ evidence, seen.1 = v → seen.2 = state then 1 else 0

namespace FactorGraph

/-- The factors whose scope has `v`. -/
def factorsOf (graph : FactorGraph R) (v : Nat) : List Nat :=
  (List.range graph.factors.length).filter (v ∈ graph.scopeOf ·)

variable (graph : FactorGraph R) (evidence : Evidence)

/-- A variable tells a factor its evidence, times what its *other* factors told it. -/
def toFactor (incoming : Messages R) (v f state : Nat) : R :=
  evidenceWeight evidence v state * (∏ g ∈ (graph.factorsOf v).filter (· ≠ f), incoming g v state)

/-- A factor multiplies its table by what its *other* variables tell it, and sums them out. -/
def toVariable (incoming : Messages R) : Messages R := fun f v state =>
  ∑ y ∈ (jointStates graph.sizes (graph.scopeOf f)).filter (·.getD v 0 = state),
    (graph.factorAt f).value graph.sizes y *
      (∏ u ∈ (graph.scopeOf f).filter (· ≠ v), graph.toFactor evidence incoming u f (y.getD u 0))

/-- The messages after this many rounds. They all start at 1. -/
def messages (rounds : Nat) : Messages R :=
  Nat.repeat (graph.toVariable evidence) rounds fun _ _ _ => 1

/-- A variable's evidence, times what all its factors told it. -/
def support (incoming : Messages R) (v state : Nat) : R :=
  evidenceWeight evidence v state * (∏ f ∈ graph.factorsOf v, incoming f v state)

def belief (rounds v state : Nat) : R :=
  graph.support evidence (graph.messages evidence rounds) v state /
    (∑ s ∈ List.range (graph.sizes.getD v 0),
      graph.support evidence (graph.messages evidence rounds) v s)

end FactorGraph

/-- ⌈log₂⌉ of the largest of the counts: the depth of a binary tree with that many leaves. -/
def balancedDepth (counts : List Nat) : Nat := ceilLog2 (counts.max?.getD 0)

/-- The layers to multiply a variable's evidence and messages, to multiply across a scope, and to
sum over a table. -/
def layersPerRound (shape : List Nat × List (List Nat)) : Nat :=
  let (sizes, scopes) := shape
  balancedDepth (scopes.flatten.map fun v => scopes.countP (v ∈ ·) + 1) +
  balancedDepth (scopes.map List.length) +
  balancedDepth (scopes.map fun scope => ∏ v ∈ scope, sizes.getD v 0)

end AttnProof.BP
