import AttnProof.Foundation.Matrix

/-!
# Weighted belief propagation on a given graph

The graph holds no beliefs. A round takes beliefs to beliefs, and mentions no sigmoid, logit or
attention.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

/-- Weighted edges into a binary variable. Together they bring one message, which counts `power`
times. -/
structure Edges (R : Type) (n : Nat) where
  weight : Vec R n
  power : R

/-- The weighted mixture of what the variables believe of `state`. -/
def Edges.message (edges : Edges R n) (beliefs : Vec R n) (state : Bool) : R :=
  ∑ j < n, edges.weight j * (if state then beliefs j else 1 - beliefs j)

/-- `n` binary variables, each with a potential of its own and any number of incoming messages. -/
structure BeliefGraph (R : Type) (n : Nat) where
  potential : Fin n → Bool → R
  incoming : Fin n → List (Edges R n)

/-- One round: each variable's potential times its powered messages, normalised. -/
def BeliefGraph.round (graph : BeliefGraph R n) (beliefs : Vec R n) : Vec R n := fun i =>
  let score (state : Bool) := graph.potential i state *
    (∏ edges ∈ graph.incoming i, exp (edges.power * log (edges.message beliefs state)))
  score true / (score true + score false)

end AttnProof.BP
