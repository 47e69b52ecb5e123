import AttnProof.BP.Proofs.SoftPosterior
import AttnProof.BP.Proofs.StableBound
import AttnProofBridge.BP.Inference.Internal.Leaves
import AttnProofBridge.BP.Model.Internal.Prompt

/-! # What tells the checker why a prompt is right, and how near its answers then are -/
namespace AttnProof.Check.Internal
open BP Wiring Lean.Grind

structure Hints where
  circuit : Circuit
  /-- What each leaf holds. -/
  numbers : List (LogNumber Rat)
  /-- The most that a leaf's logarithm is off. -/
  gap : Rat
  total : Nat
  plan : Plan
  layout : Layout
  /-- The growth of each token, and the largest. -/
  growths : Nat → Nat
  growth : Nat

/-- The same plan for `FactorGraph.withLikelihoods`. It is checked like any other. -/
def planWithLikelihoods (graph : FactorGraph Rat) (plan : Plan) : Plan :=
  let shift := 2 * graph.sizes.length
  let factors := graph.factors.length
  { steps := (List.range graph.sizes.length).flatMap (fun v =>
      [.evidence v, .factor (factors + v)]) ++
      plan.steps.map fun
        | .factor i => .factor i
        | .evidence v => .multiply (2 * v) (2 * v + 1)
        | .multiply a b => .multiply (a + shift) (b + shift)
        | .sumOut a v => .sumOut (a + shift) v
    outputs := plan.outputs.map (· + shift)
    total := plan.total + shift }

namespace Hints

def grows (hints : Hints) : Bool :=
  let growths := hints.growths
  allBelow (fun i => Nat.ble 1 (growths i) && (growths i).ble hints.growth) hints.layout.size &&
    allFrom (fun i (operation, a, b) => (operation.grow (growths a) (growths b)).ble (growths i))
      hints.circuit.leaves.length hints.circuit.gates

/-- How far softmax and the rounded logarithms can move an answer. -/
def drift (hints : Hints) : Rat :=
  shippedErrorBound hints.circuit.size hints.growth largestLog + 2 * (hints.growth * hints.gap)

variable {R : Type} [ExpLogField R] {hints : Hints} {graph : FactorGraph Rat}
  {likelihoods : List (List Rat)}

theorem growthAtMost (grows : hints.grows) (described : hints.layout.describes hints.circuit) :
    hints.circuit.GrowthAtMost hints.growth := by
  simp only [Hints.grows, Bool.and_eq_true, Layout.size_eq described] at grows
  have between {i} (inRange : i < hints.circuit.size) :
      1 ≤ hints.growths i ∧ hints.growths i ≤ hints.growth := by
    simpa using allBelow_sound grows.1 inRange
  refine fun i inRange => Circuit.Grows.mono ?_ (between inRange).2
  induction i using Nat.strongRecOn with | _ i ih
  cases wired : hints.circuit.wire i with
  | leaf => exact .leaf ((Circuit.wire_eq_leaf inRange).mp wired) (between inRange).1
  | gate operation a b =>
    have ⟨left, right⟩ := Layout.pointsBack described _ _ _ _ wired
    have ⟨late, found⟩ := Circuit.wire_eq_gate.mp wired
    exact .gate wired (ih a left (by omega)) (ih b right (by omega))
      (by simpa [Nat.add_sub_cancel' late] using allFrom_sound grows.2 found)

theorem answer_close (input : validInput graph []) (checked : validPlan graph hints.plan)
    (described : hints.layout.describes hints.circuit) (follows :
    hints.layout.follows graph hints.plan)
    (readsOut : hints.layout.readsOut graph hints.circuit hints.total hints.plan)
    (grows : hints.grows)
    (leaves : validLeaves graph likelihoods hints.circuit.leaves hints.numbers hints.gap)
    (nonneg : ∀ v state, 0 ≤ (likelihoods.getD v []).getD state 0) {v state : Nat}
    (inRange : state < graph.sizes.getD v 0) :
    let prompt := layOut hints.circuit hints.numbers
    abs (readShare (gateLayer.run (softAttention 1024) hints.circuit.depth
        (prompt.matrix : Tokens R prompt.length 14)) (hints.circuit.outputs.getD v []) state -
      ofRat (graph.softPosterior (fun v state => (likelihoods.getD v []).getD state 0) v state)) ≤
        ofRat hints.drift := by
  have ⟨each, leaves⟩ := validLeaves_sound (R := R) leaves
  have masses := (Layout.holdsSoftMasses (soft := fun v state =>
      (ofRat (scaled likelihoods v state) : R))
    input checked described follows readsOut fun v state =>
      ofRat_nonneg.mpr (mul_nonneg (nonneg v state) (Std.le_of_lt (unitScale_pos _)))).1 v
  have exact := Circuit.softAnswer_of_masses masses inRange
  rw [FactorGraph.embed_softPosterior] at exact
  unfold scaled at exact
  rw [FactorGraph.softPosterior_rescale fun _ => unitScale_pos _] at exact
  simp only
  rw [← exact, length_layOut each, matrix_layOut each, drift, ofRat_add, ofRat_mul, ofRat_mul,
    ofRat_ofNat, ofRat_natCast]
  refine Std.le_trans (Circuit.readShare_rounded (largestLog := (largestLog : R))
    (growthAtMost grows described) (fun i => (leaves i).2) (fun i => ?_)
    (Semiring.ofNat_eq_natCast (α := R) 1024 ▸ OrderedRing.natCast_nonneg) _ _)
    ((OrderedAdd.add_le_left_iff _).mp (stableErrorBound_le_shipped _ _ _))
  have small := (ofRat_le_ofRat (R := R)).mpr (leaves i).1
  rw [ofRat_abs, ofRat_natCast] at small
  rw [Semiring.add_comm 1]
  exact (OrderedAdd.add_le_left_iff _).mp small

end Hints
end AttnProof.Check.Internal
