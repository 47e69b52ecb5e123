import AttnProof.Foundation.Sum

/-! # Events in a finite probability space -/
namespace AttnProof.BP

/-- A probability for each of `outcomes` outcomes. -/
structure ProbabilitySpace (R : Type) [OrderedField R] (outcomes : Nat) where
  weight : Fin outcomes → R
  nonneg : ∀ ω, 0 ≤ weight ω
  total : ∑ ω < outcomes, weight ω = 1

namespace ProbabilitySpace
variable {R : Type} [OrderedField R] {outcomes : Nat}

def chance (space : ProbabilitySpace R outcomes) (event : Fin outcomes → Bool) : R :=
  ∑ ω < outcomes, if event ω then space.weight ω else 0

def Independent (space : ProbabilitySpace R outcomes) (A B : Fin outcomes → Bool) : Prop :=
  space.chance (fun ω => A ω && B ω) = space.chance A * space.chance B

end ProbabilitySpace
end AttnProof.BP
