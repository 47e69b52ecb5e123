import AttnProof.BP.Proofs.Formula

/-! # Quantities that one shallow formula computes on all graphs of a shape -/
namespace AttnProof.BP
open Lean.Grind

variable {R α : Type} [ExpLogField R] {shape : List Nat × List (List Nat)} {depth extra : Nat}

/-- One formula of at most this depth equals `quantity`, whatever the tables and the evidence. -/
def Expressible (shape : List Nat × List (List Nat)) (depth : Nat)
    (quantity : FactorGraph R → Evidence → R) : Prop :=
  ∃ formula : Formula, formula.depth ≤ depth ∧
    ∀ graph evidence, graph.shape = shape → formula.value graph evidence = quantity graph evidence

namespace Expressible

variable {a b : FactorGraph R → Evidence → R} {term : α → FactorGraph R → Evidence → R}
  {xs : List α}

theorem source (source : Source) :
    Expressible shape depth fun (graph : FactorGraph R) evidence => source.value graph evidence :=
  ⟨.leaf source, Nat.zero_le _, fun _ _ _ => rfl⟩

theorem mono {deeper : Nat} (expressible : Expressible shape depth a) (le : depth ≤ deeper) :
    Expressible shape deeper a :=
  expressible.imp fun _ => And.imp_left (Nat.le_trans · le)

theorem congr (expressible : Expressible shape depth a)
    (same : ∀ graph evidence, graph.shape = shape → a graph evidence = b graph evidence) :
    Expressible shape depth b :=
  expressible.imp fun _ => And.imp_right fun equal graph evidence shaped =>
    (equal graph evidence shaped).trans (same graph evidence shaped)

theorem gate (operation : Operation) (left : Expressible shape depth a)
    (right : Expressible shape depth b) :
    Expressible shape (depth + 1) fun graph evidence =>
      operation.apply (a graph evidence) (b graph evidence) := by
  obtain ⟨left, _, isLeft⟩ := left
  obtain ⟨right, _, isRight⟩ := right
  refine ⟨.gate operation left right, by rw [Formula.depth]; omega, fun _ _ shaped => ?_⟩
  rw [Formula.value, isLeft _ _ shaped, isRight _ _ shaped]

/-- A balanced tree of gates combines `2 ^ extra` terms in `extra` more layers. -/
theorem balanced (operation : Operation) (fold : List α → FactorGraph R → Evidence → R)
    (split : ∀ xs ys graph evidence, fold (xs ++ ys) graph evidence =
      operation.apply (fold xs graph evidence) (fold ys graph evidence))
    (terms : ∀ x ∈ xs, Expressible shape depth (fold [x])) (nonempty : 0 < xs.length)
    (few : xs.length ≤ 2 ^ extra) : Expressible shape (depth + extra) (fold xs) := by
  induction extra generalizing xs with
  | zero =>
    obtain ⟨x, rfl⟩ := List.length_eq_one_iff.mp (Nat.le_antisymm few nonempty)
    exact terms x (.head _)
  | succ extra ih =>
    by_cases fewer : xs.length ≤ 2 ^ extra
    · exact (ih terms nonempty fewer).mono (Nat.le_succ _)
    have front := ih (xs := xs.take (2 ^ extra)) (fun x mem => terms x (List.mem_of_mem_take mem))
      (by rw [List.length_take]; omega) (List.length_take_le _ _)
    have back := ih (xs := xs.drop (2 ^ extra)) (fun x mem => terms x (List.mem_of_mem_drop mem))
      (by rw [List.length_drop]; omega) (by rw [List.length_drop]; omega)
    exact (gate operation front back).congr fun _ _ _ => by rw [← split, List.take_append_drop]

theorem sum (terms : ∀ x ∈ xs, Expressible shape depth (term x)) (few : xs.length ≤ 2 ^ extra) :
    Expressible shape (depth + extra) fun graph evidence => ∑ x ∈ xs, term x graph evidence := by
  cases xs with
  | nil => exact source .zero
  | cons =>
    exact balanced .sum (fun xs graph evidence => ∑ x ∈ xs, term x graph evidence)
      (fun _ _ _ _ => sum_append)
      (fun x mem => (terms x mem).congr fun _ _ _ => (Semiring.add_zero _).symm)
      (Nat.succ_pos _) few

/-- No leaf is always 1, so a product needs a first factor. -/
theorem mul_prod (first : Expressible shape depth a)
    (terms : ∀ x ∈ xs, Expressible shape depth (term x)) (few : xs.length < 2 ^ extra) :
    Expressible shape (depth + extra) fun graph evidence =>
      a graph evidence * (∏ x ∈ xs, term x graph evidence) := by
  have all : ∀ f ∈ a :: xs.map term, Expressible shape depth f :=
    List.forall_mem_cons.mpr ⟨first, List.forall_mem_map.mpr terms⟩
  refine (balanced (xs := a :: xs.map term) .product
    (fun fs graph evidence => ∏ f ∈ fs, f graph evidence) (fun _ _ _ _ => prod_append)
    (fun f mem => (all f mem).congr fun _ _ _ => (Semiring.mul_one _).symm) (Nat.succ_pos _)
    (by rwa [List.length_cons, List.length_map])).congr fun _ _ _ => by rw [prod_cons, prod_map]

/-- Expressible quantities, one for each state of each variable, are the outputs of a circuit. -/
theorem exists_circuit {quantity : Nat → Nat → FactorGraph R → Evidence → R}
    (expressible : ∀ v, ∀ state < shape.1.getD v 0, Expressible shape depth (quantity v state)) :
    ∃ circuit : Circuit, circuit.depth = depth ∧
      (∀ i < circuit.size, (circuit.wire i).Within circuit.size) ∧
      ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed → ∀ evidence v,
        (circuit.outputs.getD v []).map
          (readToken (gateLayer.run hardAttention circuit.depth (circuit.prompt graph evidence))) =
          (List.range (graph.sizes.getD v 0)).map (quantity v · graph evidence) := by
  let formula (v state : Nat) : Formula :=
    if declared : state < shape.1.getD v 0 then (expressible v state declared).choose
    else .leaf .zero
  let outputs := shape.1.mapIdx fun v size => (List.range size).map (formula v)
  have row (v : Nat) : outputs.getD v [] = (List.range (shape.1.getD v 0)).map (formula v) := by
    simp only [outputs, List.getD_eq_getElem?_getD, List.getElem?_mapIdx]
    cases shape.1[v]? <;> rfl
  refine ⟨Formula.compile outputs depth, rfl, Formula.compile_within, ?_⟩
  rintro graph rfl wellFormed evidence v
  refine (Formula.compile_reads wellFormed v ?_).trans ?_
  · simp only [row, List.forall_mem_map, List.mem_range]
    intro state declared
    simpa only [formula, dif_pos declared] using (expressible v state declared).choose_spec.1
  · rw [row, List.map_map]
    refine List.map_congr_left fun state mem => ?_
    have declared : state < graph.shape.1.getD v 0 := List.mem_range.mp mem
    simpa only [formula, Function.comp, dif_pos declared] using
      (expressible v state declared).choose_spec.2 graph evidence rfl

/-- A table's entry for a fixed assignment is a leaf, since the shape says where it is kept. -/
theorem factor_value (f : Nat) (x : Assignment) :
    Expressible shape depth fun (graph : FactorGraph R) _ =>
      (graph.factors.getD f ⟨[], []⟩).value graph.sizes x := by
  refine (source (.entry f (entryIndex shape.1 (shape.2.getD f []) x))).congr ?_
  rintro graph evidence rfl
  simp only [Source.value, Factor.value, FactorGraph.shape, List.getD_eq_getElem?_getD,
    List.getElem?_map]
  cases graph.factors[f]? <;> rfl

end Expressible
end AttnProof.BP
