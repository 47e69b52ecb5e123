import AttnProof.BP.Spec.Query

/-! # The query of the examples of explanations, joints and interventions -/
namespace AttnProof.Check.Examples

/-- A cause with two states, and an effect with three. Nothing is set or seen. The cause is likelier
to be in state 1, but the likeliest full assignment has it in state 0. -/
def causeAndEffect : BP.Query Rat where
  graph := ⟨[2, 3], [⟨[0], [2/5, 3/5]⟩, ⟨[0, 1], [1, 0, 0, 1/3, 1/3, 1/3]⟩]⟩
  interventions := []
  observations := []
  likelihoods := [[1, 1], [1, 1, 1]]

end AttnProof.Check.Examples
