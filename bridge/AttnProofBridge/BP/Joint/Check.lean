import AttnProofBridge.BP.Query.Sums
import AttnProofBridge.BP.Shared.Tolerance

/-! # Certificates of a joint posterior -/
namespace AttnProof.Check
open BP

/-- What the certificate asserts. In both tables, the last of the `variables` runs fastest. -/
structure Joint where
  query : Query Rat
  variables : List Nat
  evidenceMass : Rat
  entries : List Rat
  /-- The answer that was printed. -/
  floats : List Rat
  tolerance : Rat

/-- The evidence has the stated positive mass, the entries are those of the sum over all
assignments, and each has a float within the tolerance, which is narrow. -/
def Joint.Valid (claim : Joint) : Prop :=
  let query := claim.query
  query.WellFormed ∧ claim.evidenceMass = query.mass ∧ 0 < claim.evidenceMass ∧
  claim.entries = (query.jointStates claim.variables).map (query.posterior claim.variables) ∧
  claim.tolerance ≤ widestTolerance ∧ claim.floats.length = claim.entries.length ∧
  ∀ pair ∈ claim.floats.zip claim.entries, abs (pair.1 - pair.2) ≤ claim.tolerance

open Internal in
/-- The mass of the evidence and the joint posterior, if `sums` has all the other variables. -/
def Internal.joint (query : Query Rat) (variables sums : List Nat) : Rat × List Rat :=
  let mass := totalMass query.seen query.fixed (sums ++ variables)
  let tables := summed query.seen query.fixed sums
  (mass, (query.jointStates variables).map fun states =>
    entryAt tables query.graph.sizes.length variables states / mass)

open Internal in
/-- Sum out the other variables in the order of `sums`, and compare. The hints are checked, and
`Valid` mentions neither. -/
def Joint.check (claim : Joint) (ranks sums : List Nat) : Bool :=
  validQuery claim.query ranks &&
    (claim.variables ++ sums).isPerm (List.range claim.query.graph.sizes.length) &&
    (claim.evidenceMass, claim.entries) == joint claim.query claim.variables sums &&
    0 < claim.evidenceMass && claim.tolerance ≤ widestTolerance &&
    claim.floats.length == claim.entries.length &&
    (claim.floats.zip claim.entries).all fun pair => abs (pair.1 - pair.2) ≤ claim.tolerance

open Internal in
/-- `bp.joint-certificate` (not in the paper; bears on Theorem 1.2).
A joint posterior that the checker accepts is true. -/
theorem Joint.check_sound {claim : Joint} {ranks sums : List Nat} :
    claim.check ranks sums = true → claim.Valid := by
  simp only [check, joint, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq, List.isPerm_iff,
    List.all_eq_true, Prod.mk.injEq, and_assoc]
  intro ⟨valid, all, mass, entries, positive, close⟩
  have ⟨wellFormed, _, seen⟩ := validQuery_sound valid
  rw [totalMass_eq seen (List.perm_append_comm.trans all), Query.observedWeight_seen]
    at mass entries
  exact ⟨wellFormed, mass, positive, entries.trans (List.map_congr_left fun _ joint =>
    congrArg (· / _) (entryAt_eq_massOf seen all joint)), close⟩

end AttnProof.Check
