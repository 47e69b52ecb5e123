import AttnProof.BP.Proofs.CircuitValue

/-!
# Formulas, and the circuit that holds them

The circuit has one token for each occurrence of a subformula, and a gate points at the first token
that holds its operand. So it is no deeper than its formulas.
-/
namespace AttnProof.BP

inductive Formula
  | leaf (source : Source)
  | gate (operation : Operation) (left right : Formula)
  deriving DecidableEq

variable {R : Type} [ExpLogField R] {graph : FactorGraph R} {evidence : Evidence}

namespace Formula

def value (graph : FactorGraph R) (evidence : Evidence) : Formula → R
  | leaf source => source.value graph evidence
  | gate operation left right =>
    operation.apply (left.value graph evidence) (right.value graph evidence)

def depth : Formula → Nat
  | leaf _ => 0
  | gate _ left right => max left.depth right.depth + 1

def sources : Formula → List Source
  | leaf source => [source]
  | gate _ left right => left.sources ++ right.sources

def gates : Formula → List (Operation × Formula × Formula)
  | leaf _ => []
  | gate operation left right => (operation, left, right) :: left.gates ++ right.gates

/-- The subformula that each token holds. -/
def layout (roots : List Formula) : List Formula :=
  (roots.flatMap sources).map leaf ++ (roots.flatMap gates).map fun g => gate g.1 g.2.1 g.2.2

variable {roots : List Formula} {formula left right : Formula} {operation : Operation}

theorem mem_layout : formula ∈ layout roots ↔ ∃ root ∈ roots, formula ∈ layout [root] := by
  simp only [layout, List.mem_append, List.mem_map, List.mem_flatMap, List.mem_singleton]
  grind

theorem root_mem_layout (mem : formula ∈ roots) : formula ∈ layout roots :=
  mem_layout.mpr ⟨formula, mem, by cases formula <;> simp [layout, sources, gates]⟩

theorem operands_mem_layout (mem : (operation, left, right) ∈ roots.flatMap gates) :
    left ∈ layout roots ∧ right ∈ layout roots := by
  obtain ⟨root, isRoot, inside⟩ := List.mem_flatMap.mp mem
  suffices left ∈ layout [root] ∧ right ∈ layout [root] from
    this.imp (mem_layout.mpr ⟨root, isRoot, ·⟩) (mem_layout.mpr ⟨root, isRoot, ·⟩)
  clear mem isRoot
  induction root with
  | leaf => contradiction
  | gate kind a b inA inB =>
    have grows (part : Formula) (mem : part ∈ layout [a] ∨ part ∈ layout [b]) :
        part ∈ layout [gate kind a b] := by
      simp only [layout, List.flatMap_singleton, sources, gates, List.map_append, List.map_cons,
        List.mem_append, List.mem_cons] at mem ⊢
      rcases mem with (h | h) | h | h <;> simp [h]
    have := root_mem_layout (List.mem_singleton_self a)
    have := root_mem_layout (List.mem_singleton_self b)
    grind [gates]

/-- The circuit whose output tokens hold the given formulas. -/
def compile (outputs : List (List Formula)) (depth : Nat) : Circuit :=
  let roots := outputs.flatten
  { leaves := roots.flatMap sources
    gates := (roots.flatMap gates).map fun g =>
      (g.1, (layout roots).idxOf g.2.1, (layout roots).idxOf g.2.2)
    outputs := outputs.map (·.map (layout roots).idxOf)
    depth }

variable {outputs : List (List Formula)} {passes : Nat}

/-- The subformula at token `i`. -/
private def held (outputs : List (List Formula)) (i : Nat) : Formula :=
  (layout outputs.flatten).getD i (leaf .zero)

private theorem held_idxOf (mem : formula ∈ layout outputs.flatten) :
    (layout outputs.flatten).idxOf formula < (compile outputs passes).size ∧
      held outputs ((layout outputs.flatten).idxOf formula) = formula := by
  have found := List.idxOf_lt_length_of_mem mem
  refine ⟨Nat.lt_of_lt_of_eq found ?_, by simp [held, found]⟩
  simp only [layout, compile, Circuit.size, List.length_append, List.length_map]

private theorem held_gate {i a b : Nat}
    (wired : (compile outputs passes).wire i = .gate operation a b) :
    a < (compile outputs passes).size ∧ b < (compile outputs passes).size ∧
      held outputs i = gate operation (held outputs a) (held outputs b) := by
  obtain ⟨late, found⟩ := Circuit.wire_eq_gate.mp wired
  simp only [compile, List.getElem?_map, Option.map_eq_some_iff] at late found
  obtain ⟨⟨_, left, right⟩, found, ⟨⟩⟩ := found
  have ⟨hasLeft, hasRight⟩ := operands_mem_layout (List.mem_of_getElem? found)
  refine ⟨(held_idxOf hasLeft).1, (held_idxOf hasRight).1, ?_⟩
  rw [(held_idxOf (passes := passes) hasLeft).2, (held_idxOf (passes := passes) hasRight).2, held,
    layout, List.getD_eq_getElem?_getD, List.getElem?_append_right (by rwa [List.length_map]),
    List.length_map, List.getElem?_map, found]
  rfl

theorem compile_within :
    ∀ i < (compile outputs passes).size,
      ((compile outputs passes).wire i).Within (compile outputs passes).size := fun i _ => by
  cases wired : (compile outputs passes).wire i with
  | leaf => trivial
  | gate => exact ⟨(held_gate wired).1, (held_gate wired).2.1⟩

private theorem compile_hasValues : (compile outputs passes).HasValues graph evidence
    fun i => (held outputs i).value graph evidence where
  leaf i isLeaf := by
    simp only [compile] at isLeaf ⊢
    simp only [held, layout, List.getD_eq_getElem?_getD]
    rw [List.getElem?_append_left (by rwa [List.length_map]), List.getElem?_map,
      List.getElem?_eq_getElem isLeaf]
    rfl
  gate _ _ _ _ wired := by rw [(held_gate wired).2.2, value]

private theorem compile_hasDepths :
    (compile outputs passes).HasDepths fun i => (held outputs i).depth := fun _ _ _ _ wired => by
  simp only [(held_gate wired).2.2, depth]
  omega

/-- The output tokens of `v` hold the values of its formulas. -/
theorem compile_reads (wellFormed : graph.WellFormed) (v : Nat)
    (shallow : ∀ formula ∈ outputs.getD v [], formula.depth ≤ passes) :
    ((compile outputs passes).outputs.getD v []).map (readToken
      (gateLayer.run hardAttention passes ((compile outputs passes).prompt graph evidence))) =
      (outputs.getD v []).map (value graph evidence) := by
  have row : (compile outputs passes).outputs.getD v [] =
      (outputs.getD v []).map (layout outputs.flatten).idxOf := by
    simp only [compile, List.getD_eq_getElem?_getD, List.getElem?_map]
    cases outputs[v]? <;> rfl
  rw [row, List.map_map]
  refine List.map_congr_left fun formula mem => ?_
  have isRoot : formula ∈ outputs.flatten := List.mem_flatten.mpr ⟨_, by grind, mem⟩
  have ⟨inRange, holds⟩ := held_idxOf (passes := passes) (root_mem_layout isRoot)
  rw [Function.comp, Circuit.readToken_of_hasValues wellFormed compile_within compile_hasValues
    compile_hasDepths inRange (by rw [holds]; exact shallow _ mem), holds]

end Formula
end AttnProof.BP
