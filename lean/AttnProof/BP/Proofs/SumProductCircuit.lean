import AttnProof.BP.Proofs.Expressible
import AttnProof.BP.Proofs.Forest
import AttnProof.BP.Spec.SumProduct

/-! # Each round of sum-product adds `layersPerRound` to the depth of a formula -/
namespace AttnProof.BP
open FactorGraph

theorem le_two_pow_balancedDepth {counts : List Nat} {count : Nat} (mem : count ∈ counts) :
    count ≤ 2 ^ balancedDepth counts := by
  have := List.le_max?_getD_of_mem (k := 0) mem
  have := Nat.lt_log2_self (n := counts.max?.getD 0 - 1)
  simp only [balancedDepth, ceilLog2]
  split <;> omega

theorem length_jointStates (sizes scope : List Nat) :
    (jointStates sizes scope).length = ∏ v ∈ scope, sizes.getD v 0 := by
  induction scope with
  | nil => rfl
  | cons v rest ih =>
    simp only [jointStates, List.length_flatMap, List.length_map, List.length_range,
      List.map_const', List.sum_replicate_nat, prodOver, ih, Nat.mul_comm]

variable {R : Type} {shape : List Nat × List (List Nat)} {graph : FactorGraph R}

/-- `FactorGraph.factorsOf`, from the shape alone. -/
def factorsInShape (shape : List Nat × List (List Nat)) (v : Nat) : List Nat :=
  (List.range shape.2.length).filter (v ∈ shape.2.getD · [])

theorem scopeOf_eq_shape (f : Nat) : graph.scopeOf f = graph.shape.2.getD f [] := by
  simp only [scopeOf, factorAt, FactorGraph.shape, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases graph.factors[f]? <;> rfl

theorem factorsOf_eq_shape (v : Nat) : graph.factorsOf v = factorsInShape graph.shape v := by
  simp only [factorsOf, factorsInShape, scopeOf_eq_shape]
  simp only [FactorGraph.shape, List.length_map]

/-- The layers that a variable needs to multiply its evidence and its messages. -/
def variableLayers (shape : List Nat × List (List Nat)) : Nat :=
  balancedDepth (shape.2.flatten.map fun v => shape.2.countP (v ∈ ·) + 1)

theorem length_factorsInShape_lt (v : Nat) :
    (factorsInShape shape v).length < 2 ^ variableLayers shape := by
  have listed : shape.2 = (List.range shape.2.length).map (shape.2.getD · []) :=
    List.ext_getElem (by simp) (by simp +contextual)
  have count : (factorsInShape shape v).length = shape.2.countP (v ∈ ·) := by
    rw [listed, List.countP_map, List.countP_eq_length_filter]
    rfl
  rw [count]
  by_cases used : v ∈ shape.2.flatten
  · exact le_two_pow_balancedDepth (List.mem_map.mpr ⟨v, used, rfl⟩)
  · rw [List.countP_eq_zero.mpr (by simpa using used)]
    exact Nat.two_pow_pos _

variable [ExpLogField R]

/-- A variable's evidence, times the messages of any selection of its factors. -/
theorem expressible_evidence_mul_messages (rounds v state : Nat) {fs : List Nat}
    (selected : fs.Sublist (factorsInShape shape v)) :
    Expressible shape (rounds * layersPerRound shape + variableLayers shape)
      fun (graph : FactorGraph R) evidence => evidenceWeight evidence v state *
        (∏ f ∈ fs, graph.messages evidence rounds f v state) := by
  induction rounds generalizing v state fs with
  | zero =>
    refine (Expressible.source (.indicator v state)).congr fun graph evidence _ => ?_
    clear selected
    have ones : (∏ _f ∈ fs, 1 : R) = 1 := by induction fs <;> grind [prodOver]
    simp only [messages, Nat.repeat, ones, Lean.Grind.Semiring.mul_one]
    rfl
  | succ rounds ih =>
    refine Expressible.mul_prod (.source (.indicator v state)) (fun f mem => ?_)
      (Nat.lt_of_le_of_lt selected.length_le (length_factorsInShape_lt v))
    have ⟨declared, inScope⟩ : f < shape.2.length ∧ v ∈ shape.2.getD f [] := by
      simpa only [factorsInShape, List.mem_filter, List.mem_range, decide_eq_true_eq]
        using selected.subset mem
    have isScope : shape.2.getD f [] ∈ shape.2 := by simp [declared]
    have fewVariables : ((shape.2.getD f []).filter (· ≠ v)).length <
        2 ^ balancedDepth (shape.2.map List.length) :=
      Nat.lt_of_lt_of_le (List.length_filter_lt_length_iff_exists.mpr ⟨v, inScope, by simp⟩)
        (le_two_pow_balancedDepth (List.mem_map_of_mem isScope))
    have fewStates :
        ((jointStates shape.1 (shape.2.getD f [])).filter (·.getD v 0 = state)).length ≤
        2 ^ balancedDepth (shape.2.map fun scope => ∏ v ∈ scope, shape.1.getD v 0) :=
      Nat.le_trans (List.length_filter_le _ _) (le_two_pow_balancedDepth
        (List.mem_map.mpr ⟨_, isScope, (length_jointStates _ _).symm⟩))
    have message := Expressible.sum (fun y _ => (Expressible.factor_value f y).mul_prod
      (fun u _ => ih u (y.getD u 0) (List.filter_sublist (p := (· ≠ f)))) fewVariables) fewStates
    refine (message.mono ?_).congr ?_
    · simp only [Nat.succ_mul, layersPerRound, variableLayers]
      omega
    · rintro graph evidence rfl
      simp only [← scopeOf_eq_shape, ← factorsOf_eq_shape]
      rfl

theorem expressible_support (rounds v state : Nat) :
    Expressible shape ((rounds + 1) * layersPerRound shape) fun (graph : FactorGraph R) evidence =>
      graph.support evidence (graph.messages evidence rounds) v state := by
  refine ((expressible_evidence_mul_messages rounds v state (.refl _)).mono ?_).congr ?_
  · simp only [Nat.succ_mul, layersPerRound, variableLayers]
    omega
  · rintro graph evidence rfl
    rw [support, factorsOf_eq_shape]

end AttnProof.BP
