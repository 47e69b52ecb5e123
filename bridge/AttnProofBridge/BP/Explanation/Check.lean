import AttnProofBridge.BP.Query.Sums

/-! # Certificates of a most probable explanation -/
namespace AttnProof.Check
open BP

/-- What the certificate asserts: that the `variables` are likeliest to have these `states`. -/
structure Explanation where
  query : Query Rat
  variables : List Nat
  states : List Nat
  weight : Rat
  /-- Of these states together with the evidence. -/
  probability : Rat

/-- With all other variables summed out, the states have exactly the stated weight and probability,
both positive, and no states of the same variables weigh more. -/
def Explanation.Valid (claim : Explanation) : Prop :=
  let query := claim.query
  query.WellFormed ∧ claim.states ∈ query.jointStates claim.variables ∧
  claim.weight = query.massOf claim.variables claim.states ∧ 0 < claim.weight ∧
  claim.probability = claim.weight / query.priorMass ∧ 0 < claim.probability ∧
  ∀ other ∈ query.jointStates claim.variables, query.massOf claim.variables other ≤ claim.weight

open Internal in
/-- Sum out the variables of `sums`, which must be all that are not chosen. Only then maximise over
those of `maxima`, which must leave a number. `prior` is an order in which to sum without the
evidence. The hints are checked, and `Valid` mentions none. -/
def Explanation.check (claim : Explanation) (ranks sums maxima prior : List Nat) : Bool :=
  let { query, variables, states, weight, probability } := claim
  let count := query.graph.sizes.length
  validQuery query ranks && (variables ++ sums).isPerm (List.range count) &&
    prior.isPerm (List.range count) && states.length == variables.length &&
    (List.range variables.length).all (fun i =>
      states.getD i 0 < (variables.map (query.graph.sizes.getD · 0)).getD i 0) &&
    let tables := summed query.seen query.fixed sums
    let largest := maxAll maxima tables
    weight == entryAt tables count variables states && 0 < weight &&
      probability == weight / totalMass query.cut query.interventions prior &&
      0 < probability && largest.all (·.scope.isEmpty) && productOf largest (fun _ => 0) ≤ weight

open Internal in
/-- `bp.explanation-certificate` (not in the paper; bears on Theorem 1.2).
An explanation that the checker accepts is a most probable one. -/
theorem Explanation.check_sound {claim : Explanation} {ranks sums maxima prior : List Nat} :
    claim.check ranks sums maxima prior = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq, List.isPerm_iff,
    List.all_eq_true, List.mem_range, List.isEmpty_iff, and_assoc]
  intro ⟨valid, all, whole, length, inRange, weight, positive, probability, possible, numbers,
    bounded⟩
  have ⟨wellFormed, cut, seen⟩ := validQuery_sound valid
  have joint : claim.states ∈ claim.query.jointStates claim.variables :=
    mem_assignments.mpr (by rw [List.length_map]; exact ⟨length, inRange⟩)
  rw [totalMass_eq cut whole, Query.observedWeight_cut] at probability
  refine ⟨wellFormed, joint, weight.trans (entryAt_eq_massOf seen all joint), positive, probability,
    possible, fun other joint => ?_⟩
  rw [← entryAt_eq_massOf seen all joint]
  refine Std.le_trans (productOf_le_maxAll (order := maxima)) ?_
  rwa [productOf_congr (y := fun _ => 0) fun table mem => by simp [numbers table mem]]

end AttnProof.Check
