import AttnProofBridge.BP.Inference.Internal.Hints
import AttnProofBridge.BP.Posterior.Check
import AttnProofBridge.BP.Shared.Tolerance
import AttnProofBridge.BP.Weights.Check

/-! # One certificate, from the network and the evidence through the transformer to the answer -/
namespace AttnProof.Check
open BP

/-- What the certificate asserts. Its tables are indexed by variable, then by state. -/
structure Inference where
  graph : FactorGraph Rat
  /-- The evidence. An observation gives its state weight 1, and the others 0. -/
  likelihoods : List (List Rat)
  weights : Weights
  /-- The transformer's input, float by float: a row of 14 numbers for each token. -/
  prompt : Rows
  passes : Nat
  /-- The tokens that are read. -/
  outputs : List (List Nat)
  evidenceMass : Rat
  marginals : List (List Rat)
  /-- The answer that was printed. -/
  floats : List (List Rat)
  tolerance : Rat

def Inference.evidence (claim : Inference) : SoftEvidence Rat :=
  fun v state => (claim.likelihoods.getD v []).getD state 0

/-- Run the certificate's weights on its prompt, with real softmax, and normalise the outputs. -/
def Inference.answer (claim : Inference) (R : Type) [ExpLogField R] (v state : Nat) : R :=
  let final := (claim.weights.layer R).run (softAttention (ofRat claim.weights.sharpness))
    claim.passes (claim.prompt.matrix : Tokens R claim.prompt.length 14)
  let outputs := claim.outputs.getD v []
  readToken final (outputs.getD state claim.prompt.length) / (∑ i ∈ outputs, readToken final i)

/-- The marginals are those of the sum over all assignments. Each printed float is within the
tolerance both of its marginal and of what the transformer gives, and the tolerance is narrow. -/
def Inference.Valid (claim : Inference) : Prop :=
  claim.graph.WellFormed ∧ claim.evidence.Nonneg ∧ claim.weights.Valid ∧
  claim.evidenceMass = claim.graph.softMass claim.evidence ∧ 0 < claim.evidenceMass ∧
  claim.tolerance ≤ widestTolerance ∧
  ∀ v state, state < claim.graph.sizes.getD v 0 →
    let exact := claim.graph.softPosterior claim.evidence v state
    let printed := (claim.floats.getD v []).getD state 0
    (claim.marginals.getD v []).getD state 0 = exact ∧ abs (printed - exact) ≤ claim.tolerance ∧
    ∀ (R : Type) [ExpLogField R],
      abs (claim.answer R v state - ofRat printed) ≤ ofRat claim.tolerance

/-- What is asserted of the network alone, with the evidence as tables of its own. -/
def Inference.posterior (claim : Inference) (tolerance : Rat) : Posterior :=
  { claim with graph := claim.graph.withLikelihoods claim.likelihoods, evidence := [], tolerance }

open Internal in
/-- The prompt lays out a circuit that carries out a right plan, on leaves that hold the tables and
the evidence. The floats are so near the exact marginals that there is room for the drift.
All the hints are checked, and `Valid` mentions none. -/
def Inference.check (claim : Inference) (hints : Hints) : Bool :=
  claim.prompt = layOut hints.circuit hints.numbers &&
    (claim.passes == hints.circuit.depth && claim.outputs == hints.circuit.outputs &&
      claim.tolerance ≤ widestTolerance && 0 ≤ hints.drift &&
      claim.likelihoods.all (·.all (0 ≤ ·)) && claim.weights.check &&
      validInput claim.graph [] && validPlan claim.graph hints.plan &&
      hints.layout.describes hints.circuit && hints.layout.follows claim.graph hints.plan &&
      hints.layout.readsOut claim.graph hints.circuit hints.total hints.plan && hints.grows &&
      validLeaves claim.graph claim.likelihoods hints.circuit.leaves hints.numbers hints.gap &&
      (claim.posterior (claim.tolerance - hints.drift)).check
        (planWithLikelihoods claim.graph hints.plan))

private theorem entries_nonneg {rows : List (List Rat)} (all : rows.all (·.all (0 ≤ ·)))
    (v state : Nat) : 0 ≤ (rows.getD v []).getD state 0 := by
  simp only [List.all_eq_true, decide_eq_true_eq] at all
  simp only [List.getD_eq_getElem?_getD]
  cases row : rows[v]? with
  | none => exact Std.le_refl _
  | some found =>
    cases entry : found[state]? with
    | none => simp [entry]
    | some _ => simpa [entry] using all _ (List.mem_of_getElem? row) _ (List.mem_of_getElem? entry)

private theorem abs_sub_le_of_room {R : Type} [OrderedField R] {a b c drift tolerance : R}
    (first : abs (a - b) ≤ drift) (second : abs (c - b) ≤ tolerance - drift) :
    abs (a - c) ≤ tolerance := by
  grind [abs_le]

open Internal FactorGraph in
/-- A certificate that the checker accepts is true. -/
theorem Inference.check_sound {claim : Inference} {hints : Hints} :
    claim.check hints = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq, and_assoc]
  intro ⟨laidOut, passes, outputs, narrow, drift, nonneg, weights, input, checked, described,
    follows,
    readsOut, grows, leaves, posterior⟩
  have weights := Weights.check_sound weights
  have ⟨_, mass, positive, _, _, exact⟩ := Posterior.check_sound posterior
  refine ⟨(validInput_sound input).1, entries_nonneg nonneg, weights,
    mass.trans (mass_withLikelihoods _), positive, narrow, fun v state inRange => ?_⟩
  have ⟨stated, printed⟩ := exact v state inRange
  simp only [Inference.posterior, posterior_withLikelihoods] at stated printed
  refine ⟨stated, Std.le_trans printed (Rat.sub_right_le_iff_le_add.mpr ?_), fun R _ => ?_⟩
  · simpa only [Rat.add_zero] using (Rat.add_le_add_left (c := claim.tolerance)).mpr drift
  have printed := (ofRat_le_ofRat (R := R)).mpr printed
  rw [ofRat_abs, ofRat_sub, ofRat_sub] at printed
  refine abs_sub_le_of_room ?_ printed
  rw [answer, weights.2.2.2.2.2 R, weights.2.2.2.2.1, ofRat_natCast, modelSharpness,
    ← Lean.Grind.Semiring.ofNat_eq_natCast, laidOut, passes, outputs]
  exact Hints.answer_close input checked described follows readsOut grows leaves
    (entries_nonneg nonneg) inRange

end AttnProof.Check
