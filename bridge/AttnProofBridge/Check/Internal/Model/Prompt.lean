import AttnProof.BP.Proofs.Construction
import AttnProofBridge.Check.Internal.Model.Compile

/-! # A prompt is the compiled circuit, with its gates in any order that points back -/
namespace AttnProof.Check.Internal.Wiring
open BP

/-- The depth of every token, if the gates point back. -/
def depths (circuit : Circuit) : Store Nat :=
  circuit.gates.foldl (init := circuit.leaves.foldl (fun done _ => push done 0) ⟨0, .nil⟩)
    fun done (_, a, b) => push done (max ((done.get? a).getD 0) ((done.get? b).getD 0) + 1)

/-- Every gate points back, and the passes suffice for it. -/
def layered (circuit : Circuit) : Bool :=
  let depths := depths circuit
  let depth i := (depths.get? i).getD 0
  (List.range circuit.size).all (depth · ≤ circuit.depth) &&
    (circuit.gates.zipIdx circuit.leaves.length).all fun ((_, a, b), i) =>
      a < i && b < i && depth a < depth i && depth b < depth i

/-- No number occurs twice. They are told apart by their lowest `bits` bits. -/
def distinct : (bits : Nat) → List Nat → Bool
  | _, [] | _, [_] => true
  | 0, _ => false
  | bits + 1, numbers =>
    distinct bits (numbers.filter (·.testBit bits)) &&
      distinct bits (numbers.filter (!·.testBit bits))

/-- The token of a node. A leaf keeps its number, and `order` places the gates. -/
def place (leaves : Nat) (order : Nat → Option Nat) (node : Nat) : Nat :=
  if node < leaves then node else (order (node - leaves)).getD 0

/-- Each compiled gate is the prompt's gate at its place, and the prompt has no others. -/
def placed (circuit : Circuit) (total : Nat) (compiled : Compiled) (order : List Nat) : Bool :=
  let leaves := circuit.leaves.length
  let size := circuit.size
  let gates := SkipList.ofList circuit.gates
  let token := place leaves (SkipList.ofList order).get?
  compiled.gates.newestFirst.all (fun (i, operation, a, b) =>
      leaves ≤ token i && gates.get? (token i - leaves) == some (operation, token a, token b)) &&
    circuit.outputs == compiled.outputs.map (·.map token) && total == token compiled.total &&
    circuit.outputs.all (·.all (· < size)) && total < size &&
    (compiled.gates.next == size && order.length == circuit.gates.length &&
      distinct (size.log2 + 1) order)

def validPrompt (graph : FactorGraph Rat) (circuit : Circuit) (total : Nat) (plan : Plan)
    (order : List Nat) : Bool :=
  circuit.leaves == leavesOf graph && layered circuit &&
    (compile graph plan).any (placed circuit total · order)

variable {R : Type} [ExpLogField R] {graph : FactorGraph Rat} {evidence : Evidence}
  {circuit : Circuit} {total : Nat} {plan : Plan} {order : List Nat}

theorem layered_sound (valid : layered circuit) : circuit.PointsBack ∧
    ∃ depths, circuit.HasDepths depths ∧ ∀ i < circuit.size, depths i ≤ circuit.depth := by
  simp only [layered, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq,
    List.mem_range] at valid
  have each i operation a b (wired : circuit.wire i = .gate operation a b) :=
    valid.2 ((operation, a, b), i)
      (List.mk_mem_zipIdx_iff_le_and_getElem?_sub.mpr (Circuit.wire_eq_gate.mp wired))
  exact ⟨fun i _ _ _ wired => (each i _ _ _ wired).1.1, _,
    fun i _ _ _ wired => ⟨(each i _ _ _ wired).1.2, (each i _ _ _ wired).2⟩, valid.1⟩

theorem validPrompt_pointsBack (valid : validPrompt graph circuit total plan order) :
    graph.WellFormed ∧ circuit.PointsBack := by
  simp only [validPrompt, Bool.and_eq_true, Option.any_eq_true] at valid
  obtain ⟨⟨_, layered⟩, _, made, _⟩ := valid
  exact ⟨compile_wellFormed made, (layered_sound layered).1⟩

theorem validPrompt_sound (valid : validPrompt graph circuit total plan order)
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    circuit.HoldsMasses (graph.embed : FactorGraph R) evidence ∧
      readToken (gateLayer.run hardAttention circuit.depth (circuit.prompt graph.embed evidence))
        total = (graph.embed : FactorGraph R).mass evidence := by
  simp only [validPrompt, placed, Bool.and_eq_true, Option.any_eq_true, beq_iff_eq,
    List.all_eq_true, decide_eq_true_eq, SkipList.get?_ofList] at valid
  obtain ⟨⟨leaves, layered⟩, compiled, made, ⟨⟨⟨⟨gates, outputs⟩, rfl⟩, outputsIn⟩, totalIn⟩, _⟩ :=
    valid
  obtain ⟨back, depths, deeper, enough⟩ := layered_sound layered
  have obeys := back.hasValues (graph := (graph.embed : FactorGraph R)) (evidence := evidence)
  have reads {i} (inRange : i < circuit.size) := Circuit.readToken_of_hasValues
    (compile_wellFormed made).embed back.within obeys deeper inRange (enough i inRange)
  let values node : R :=
    circuit.value graph.embed evidence (place circuit.leaves.length (order[·]?) node)
  have leaf i (source : BP.Source) (found : (leavesOf graph)[i]? = some source) :
      values i = source.value graph.embed evidence := by
    rw [← leaves] at found
    have isLeaf := (List.getElem?_eq_some_iff.mp found).1
    simp only [values, place, if_pos isLeaf, obeys.leaf i isLeaf, List.getD_eq_getElem?_getD, found,
      Option.getD_some]
  have ⟨mass, marginals⟩ := compile_sound made declared ⟨leaf 0 .zero rfl, leaf⟩
    fun _ _ _ _ mem => obeys.gate _ _ _ _ (Circuit.wire_eq_gate.mpr (gates _ mem))
  refine ⟨fun v => Eq.trans ?_ (marginals v), (reads totalIn).trans mass⟩
  rw [List.map_congr_left (g := circuit.value graph.embed evidence) fun i mem => reads ?_]
  · simp only [outputs, List.getD_eq_getElem?_getD, List.getElem?_map]
    cases compiled.outputs[v]? <;> simp [values]
  · rw [List.getD_eq_getElem?_getD] at mem
    cases found : circuit.outputs[v]? <;> rw [found] at mem
    · contradiction
    · exact outputsIn _ (List.mem_of_getElem? found) i mem

end AttnProof.Check.Internal.Wiring
