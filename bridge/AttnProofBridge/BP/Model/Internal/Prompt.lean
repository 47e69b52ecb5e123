import AttnProof.BP.Proofs.Readout
import AttnProofBridge.BP.Model.Internal.Steps
import AttnProofBridge.BP.Shared.Infer

/-! # A prompt that follows a valid plan holds the masses at its outputs -/
namespace AttnProof.Check.Internal.Wiring
open BP

/-- For each variable, the tokens of its output table. -/
def outputTokens (table : Nat → NodeTable) (graph : FactorGraph Rat) (plan : Plan) :
    List (List Nat) :=
  (plan.outputs.zip graph.sizes).zipIdx.map fun ((output, states), v) =>
    (List.range states).map fun state => (table output).read fun w => if w = v then state else 0

def Layout.readsOut (layout : Layout) (graph : FactorGraph Rat) (circuit : Circuit) (total : Nat)
    (plan : Plan) : Bool :=
  let size := circuit.size
  circuit.outputs == outputTokens layout.table graph plan &&
    total == (layout.table plan.total).read (fun _ => 0) &&
    circuit.outputs.all (·.all (· < size)) && total < size

variable {R : Type} [ExpLogField R] {graph : FactorGraph Rat} {evidence : Evidence}
  {circuit : Circuit} {total : Nat} {plan : Plan} {layout : Layout}

theorem Layout.holdsSoftMasses {soft : SoftEvidence R} (input : validInput graph [])
    (checked : validPlan graph plan) (described : layout.describes circuit)
    (follows : layout.follows graph plan) (readsOut : layout.readsOut graph circuit total plan)
    (nonneg : soft.Nonneg) :
    (∀ v, (circuit.outputs.getD v []).map (circuit.reads hardAttention graph.embed soft) =
      (List.range (graph.sizes.getD v 0)).map (graph.embed.softMassAt soft v)) ∧
    circuit.reads hardAttention graph.embed soft total = graph.embed.softMass soft := by
  simp only [Layout.readsOut, Bool.and_eq_true, beq_iff_eq, List.all_eq_true,
    decide_eq_true_eq] at readsOut
  obtain ⟨⟨⟨outputs, rfl⟩, outputsIn⟩, totalIn⟩ := readsOut
  obtain ⟨wellFormed, positive, _⟩ := validInput_sound input
  obtain ⟨checked, length⟩ := validPlan_sound checked
  have checked : plan.check (graph.embed : FactorGraph R).sizes.length
      ((graph.embed : FactorGraph R).factors.map (·.scope)) := by
    simpa only [FactorGraph.embed, List.map_map, Function.comp_def] using checked
  have computes :=
    (means described (graph.embed : FactorGraph R) soft).computes wellFormed follows
  have reads {i} := reads_eq (i := i) described wellFormed.embed nonneg
  have zeros := zeros_mem_assignments positive
  constructor
  case right =>
    rw [reads totalIn, ← computes.total checked zeros]
    exact congrArg (circuit.softValue _ _ <| NodeTable.read _ ·) (funext fun w => by
      simp only [List.getD_eq_getElem?_getD, List.getElem?_replicate]; split <;> rfl)
  intro v
  by_cases known : v < graph.sizes.length
  case neg => simp [outputs, outputTokens, known, length, FactorGraph.embed]
  have listed : circuit.outputs[v]? = some ((List.range (graph.sizes.getD v 0)).map fun state =>
      (layout.table (plan.outputs.getD v 0)).read fun w => if w = v then state else 0) := by
    simp [outputs, outputTokens, known, length]
  rw [List.getD_eq_getElem?_getD, listed, Option.getD_some, List.map_map]
  refine List.map_congr_left fun state mem => ?_
  rw [Function.comp, reads (outputsIn _ (List.mem_of_getElem? listed) _ (List.mem_map_of_mem mem))]
  have marginal := computes.output checked
    (set_mem_assignments zeros (List.mem_range.mp mem)) known
  have point (w : Nat) : ((List.replicate graph.sizes.length 0).set v state).getD w 0 =
      if w = v then state else 0 := by clear reads marginal listed outputs outputsIn; grind
  simpa only [point, if_true] using marginal

theorem Layout.holdsMasses (input : validInput graph []) (checked : validPlan graph plan)
    (described : layout.describes circuit) (follows : layout.follows graph plan)
    (readsOut : layout.readsOut graph circuit total plan)
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    circuit.HoldsMasses (graph.embed : FactorGraph R) evidence ∧
      readToken (gateLayer.run hardAttention circuit.depth (circuit.prompt graph.embed evidence))
        total = (graph.embed : FactorGraph R).mass evidence := by
  have ⟨masses, total⟩ :=
    holdsSoftMasses (R := R) input checked described follows readsOut evidence.toSoft_nonneg
  unfold Circuit.reads at masses total
  rw [Circuit.softPrompt_toSoft] at masses total
  exact ⟨fun v => (masses v).trans
    (List.map_congr_left fun _ _ => FactorGraph.softMassAt_toSoft declared),
    total.trans (FactorGraph.softMass_toSoft declared)⟩

end AttnProof.Check.Internal.Wiring
