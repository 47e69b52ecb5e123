import AttnProofBridge.BP.Shared.Infer

/-! # Posterior certificates -/
namespace AttnProof.Check
open BP

/-- What a posterior certificate asserts. Both tables are indexed by variable, then by state. -/
structure Posterior where
  graph : FactorGraph Rat
  evidence : Evidence
  evidenceMass : Rat
  marginals : List (List Rat)
  floats : List (List Rat)
  tolerance : Rat

/-- The evidence has the stated positive mass, the marginals are those of the sum over all
assignments, and each float lies within the tolerance of its marginal. -/
def Posterior.Valid (claim : Posterior) : Prop :=
  claim.graph.WellFormed ∧
  claim.evidenceMass = claim.graph.mass claim.evidence ∧ 0 < claim.evidenceMass ∧
  claim.marginals.map List.length = claim.graph.sizes ∧
  claim.floats.map List.length = claim.graph.sizes ∧
  ∀ v state, state < claim.graph.sizes.getD v 0 →
    let exact := claim.graph.posterior claim.evidence v state
    (claim.marginals.getD v []).getD state 0 = exact ∧
      abs ((claim.floats.getD v []).getD state 0 - exact) ≤ claim.tolerance

/-- Run the plan in exact arithmetic and compare. The plan is only a hint: it is checked too, and
`Valid` does not mention it. -/
def Posterior.check (claim : Posterior) (plan : Plan) : Bool :=
  Internal.infer claim.graph claim.evidence plan == some (claim.evidenceMass, claim.marginals) &&
    0 < claim.evidenceMass && Internal.within claim.tolerance claim.floats claim.marginals

/-- A certificate that the checker accepts is true. -/
theorem Posterior.check_sound {claim : Posterior} {plan : Plan} :
    claim.check plan = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq]
  intro ⟨⟨inferred, positive⟩, close⟩
  obtain ⟨wellFormed, mass, shape, exact⟩ := Internal.infer_sound inferred
  obtain ⟨sameShape, close⟩ := Internal.within_sound close
  exact ⟨wellFormed, mass, positive, shape, sameShape.trans shape, fun v state inRange =>
    ⟨exact v state inRange, exact v state inRange ▸ close v state (shape ▸ inRange)⟩⟩

end AttnProof.Check
