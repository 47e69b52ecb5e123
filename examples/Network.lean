import AttnProof
open AttnProof AttnProof.BP

/-- Variable 0 is whether it rained, and variable 1 whether the grass is wet. State 1 is yes. -/
def garden : FactorGraph Rat where
  sizes := [2, 2]
  factors := [
    { scope := [0], entries := [4 / 5, 1 / 5] },
    { scope := [0, 1], entries := [9 / 10, 1 / 10, 1 / 10, 9 / 10] }]

def wetGrass : Evidence := [(1, 1)]

-- The chance of rain, given wet grass, by the sum over all assignments.
#eval garden.posterior wetGrass 0 1

/-- On one circuit, the transformer gives the chance of rain both with and without the evidence. -/
theorem transformer_infers_rain : ∃ circuit : Circuit,
    circuit.answer gateLayer hardAttention garden.embed wetGrass 0 1 = (ofRat (9 / 13) : Real) ∧
    circuit.answer gateLayer hardAttention garden.embed [] 0 1 = (ofRat (1 / 5) : Real) := by
  have ⟨circuit, answers⟩ := layer_computes_rational_posteriors Real garden (by decide +kernel)
  exact ⟨circuit, answers _ _ _ _ (by decide +kernel), answers _ _ _ _ (by decide +kernel)⟩

#print axioms transformer_infers_rain
