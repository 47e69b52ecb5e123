import AttnProofBridge.BP.Posterior.Check
import AttnProofBridge.BP.Query.Sums
import AttnProofBridge.BP.Shared.Tolerance

/-! # Certificates of the posteriors under an intervention -/
namespace AttnProof.Check
open BP

/-- What the certificate asserts. Both tables are indexed by variable, then by state. -/
structure Intervention where
  query : Query Rat
  evidenceMass : Rat
  marginals : List (List Rat)
  /-- The answer that was printed. -/
  floats : List (List Rat)
  tolerance : Rat

/-- The evidence has the stated positive mass, the marginals are those of the truncated product
summed over all assignments, and each float lies within the tolerance, which is narrow. -/
def Intervention.Valid (claim : Intervention) : Prop :=
  let query := claim.query
  query.WellFormed ∧ claim.evidenceMass = query.mass ∧ 0 < claim.evidenceMass ∧
  claim.tolerance ≤ widestTolerance ∧
  ∀ v state, state < query.graph.sizes.getD v 0 →
    let exact := query.posterior [v] [state]
    (claim.marginals.getD v []).getD state 0 = exact ∧
      abs ((claim.floats.getD v []).getD state 0 - exact) ≤ claim.tolerance

/-- The same answer, for the cut network in which the variables that are set are observed. -/
def Intervention.posterior (claim : Intervention) : Posterior :=
  { claim with graph := claim.query.seen, evidence := claim.query.fixed }

/-- Cut the network, and run the plan on it. The hints are checked, and `Valid` mentions neither. -/
def Intervention.check (claim : Intervention) (ranks : List Nat) (plan : Plan) : Bool :=
  Internal.validQuery claim.query ranks && claim.tolerance ≤ widestTolerance &&
    claim.posterior.check plan

/-- `bp.intervention-certificate` (not in the paper; bears on Theorem 1.2).
Posteriors that the checker accepts are those of the truncated product. -/
theorem Intervention.check_sound {claim : Intervention} {ranks : List Nat} {plan : Plan} :
    claim.check ranks plan = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, decide_eq_true_eq]
  intro ⟨⟨valid, narrow⟩, checked⟩
  have ⟨_, mass, positive, _, _, exact⟩ := Posterior.check_sound checked
  refine ⟨(Internal.validQuery_sound valid).1, mass.trans claim.query.mass_seen, positive, narrow,
    fun v state inRange => ?_⟩
  rw [← claim.query.posterior_seen (lt_length_of_lt_getD inRange)]
  exact exact v state inRange

end AttnProof.Check
