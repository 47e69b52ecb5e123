import AttnProof.Foundation.Sum

/-! # A round of weighted belief propagation, with no mention of sigmoid, logit or attention -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

/-- A bundle of edges into a binary variable. Its message is the weighted mixture of what the
variables send, each a probability of `true`, and counts `power` times. -/
structure Bundle (R : Type) (n : Nat) where
  weight : Fin n → R
  sent : Fin n → R
  power : R

def Bundle.message (bundle : Bundle R n) (state : Bool) : R :=
  ∑ j < n, bundle.weight j * (if state then bundle.sent j else 1 - bundle.sent j)

/-- `n` binary variables, each with a potential of its own and its incoming bundles. -/
structure WeightedGraph (R : Type) (n : Nat) where
  potential : Fin n → Bool → R
  incoming : Fin n → List (Bundle R n)

/-- One round of weighted belief propagation: the normalised product of the powered messages. -/
def WeightedGraph.round (graph : WeightedGraph R n) (i : Fin n) : R :=
  let score (state : Bool) := graph.potential i state *
    (∏ bundle ∈ graph.incoming i, exp (bundle.power * log (bundle.message state)))
  score true / (score true + score false)

end AttnProof.BP
