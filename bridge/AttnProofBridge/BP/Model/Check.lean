import AttnProofBridge.BP.Model.Internal.Logs
import AttnProofBridge.BP.Model.Internal.Prompt
import AttnProofBridge.BP.Weights.Check

/-! # Model certificates -/
namespace AttnProof.Check
open BP

/-- A network, and the weights and the prompt that were exported for it. -/
structure Model where
  graph : FactorGraph Rat
  weights : Weights
  circuit : Circuit
  /-- The token that is to hold the mass of the evidence. -/
  total : Nat
  /-- The float that each leaf holds as its logarithm. -/
  logs : List Rat
  tolerance : Rat

/-- With exact logarithms and hard attention, the exported weights and prompt give the network's
posteriors for all possible evidence. The exported logarithms are within the tolerance of the exact
ones. The pointers are in range, as the bound for softmax asks. -/
def Model.Valid (claim : Model) : Prop :=
  let circuit := claim.circuit
  claim.graph.WellFormed ∧ claim.weights.Valid ∧
  (∀ i < circuit.size, (circuit.wire i).Within circuit.size) ∧
  claim.logs.length = circuit.leaves.length ∧
  ∀ (R : Type) [ExpLogField R] (evidence : Evidence),
    let graph : FactorGraph R := claim.graph.embed
    let layer := claim.weights.layer R
    (0 < claim.graph.mass evidence →
      (∀ v state, state < claim.graph.sizes.getD v 0 →
        circuit.answer layer hardAttention graph evidence v state =
          ofRat (claim.graph.posterior evidence v state)) ∧
      readToken (layer.run hardAttention circuit.depth (circuit.prompt graph evidence))
        claim.total = ofRat (claim.graph.mass evidence)) ∧
    ∀ leaf stated, (leaf, stated) ∈ circuit.leaves.zip claim.logs →
      abs ((leaf.number graph evidence).log - ofRat stated) ≤ ofRat claim.tolerance

open Internal Internal.Wiring in
/-- Confirm that the prompt carries out the plan, entry by entry. The plan and the layout are hints:
both are checked, and `Valid` mentions neither. -/
def Model.check (claim : Model) (plan : Plan) (layout : Layout) : Bool :=
  let { graph, circuit, .. } := claim
  validInput graph [] && validPlan graph plan && layout.describes circuit &&
    layout.follows graph plan && layout.readsOut graph circuit claim.total plan &&
    validLogs graph circuit.leaves claim.logs claim.tolerance && claim.weights.check

open Internal Internal.Wiring FactorGraph in
/-- A model that the checker accepts is right for all evidence. -/
theorem Model.check_sound {claim : Model} {plan : Plan} {layout : Layout} :
    claim.check plan layout = true → claim.Valid := by
  simp only [check, Bool.and_eq_true]
  intro ⟨⟨⟨⟨⟨⟨input, checked⟩, described⟩, follows⟩, readsOut⟩, logs⟩, weights⟩
  have weights := Weights.check_sound weights
  refine ⟨(validInput_sound input).1, weights, (Layout.pointsBack described).within,
    validLogs_length logs, fun R _ evidence =>
    ⟨fun possible => ?_, fun _ _ => validLogs_sound logs evidence (_, _)⟩⟩
  have ⟨masses, total⟩ := Layout.holdsMasses (R := R) input checked described follows readsOut
    (declared_of_possible possible)
  rw [weights.2.2.2.2.2 R]
  exact ⟨fun _ _ inRange => (masses.answer inRange).trans embed_posterior, total.trans embed_mass⟩

end AttnProof.Check
