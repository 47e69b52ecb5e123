import AttnProof.BP.Spec.FactorGraph
import AttnProof.BP.Spec.Update

/-!
# The paper's round, on a path

The round reads no table, so it is given the one model that needs none: neighbours are equal, and
there is soft evidence at the two ends. Nodes 1 to `inner` are unobserved.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- Each node that has two neighbours takes U of their beliefs. The others are clamped. -/
def beliefRound (neighbours : Nat → Option (Nat × Nat)) (beliefs : Nat → R) (v : Nat) : R :=
  match neighbours v with
  | some (left, right) => update (beliefs left) (beliefs right)
  | none => beliefs v

/-- The beliefs after some rounds, with the ends clamped to `a` and `b`, starting from 1/2. -/
def pathBeliefs (inner : Nat) (a b : R) (rounds : Nat) : Nat → R :=
  Nat.repeat (beliefRound fun v => if 1 ≤ v ∧ v ≤ inner then some (v - 1, v + 1) else none) rounds
    fun v => if v = 0 then a else if v = inner + 1 then b else 1 / 2

/-- The same path as a factor graph: a table at each end, and an equality table on each edge. -/
def pathGraph (inner : Nat) (a b : R) : FactorGraph R where
  sizes := List.replicate (inner + 2) 2
  factors := ⟨[0], [1 - a, a]⟩ :: ⟨[inner + 1], [1 - b, b]⟩ ::
    (List.range (inner + 1)).map fun v => ⟨[v, v + 1], [1, 0, 0, 1]⟩

end AttnProof.BP
