import AttnProof.BP.Proofs.Expressible
import AttnProof.BP.Proofs.Readout

/-!
# Every shape has a circuit for its posteriors

The circuit here is the network polynomial, written out with one product for each assignment. It is
exponentially large, and serves only to show that a circuit exists.
-/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- An assignment's entries times its indicators. -/
def FactorGraph.monomial (graph : FactorGraph R) (evidence : Evidence) (x : Assignment) : R :=
  (∏ f ∈ List.range graph.factors.length, (graph.factors.getD f ⟨[], []⟩).value graph.sizes x) *
    (∏ v ∈ List.range graph.sizes.length, (Source.indicator v (x.getD v 0)).value graph evidence)

theorem expressible_monomial {shape : List Nat × List (List Nat)} (nonempty : 0 < shape.1.length)
    (x : Assignment) :
    Expressible shape (shape.1.length + shape.2.length) fun (graph : FactorGraph R) evidence =>
      graph.monomial evidence x := by
  obtain ⟨last, length⟩ := Nat.exists_eq_add_one.mpr nonempty
  have indicators := Expressible.mul_prod (R := R) (shape := shape) (depth := 0)
    (extra := shape.1.length) (xs := List.range last) (.source (.indicator last (x.getD last 0)))
    (fun v _ => .source (.indicator v (x.getD v 0)))
    (Nat.lt_trans (by simp [length]) Nat.lt_two_pow_self)
  refine ((indicators.mono (Nat.le_of_eq (Nat.zero_add _))).mul_prod
    (xs := List.range shape.2.length) (fun f _ => .factor_value f x)
    (by simpa using Nat.lt_two_pow_self)).congr ?_
  rintro graph evidence rfl
  simp only [FactorGraph.shape] at length
  simp only [FactorGraph.monomial, FactorGraph.shape, length, List.length_map, List.range_succ,
    prod_append, prod_cons, prod_nil]
  grind

theorem exists_circuit_holding_masses (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, (∀ i < circuit.size, (circuit.wire i).Within circuit.size) ∧
      ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed → ∀ evidence,
        (∀ seen ∈ evidence, seen.1 < graph.sizes.length) → circuit.HoldsMasses graph evidence := by
  have ⟨circuit, _, within, reads⟩ := Expressible.exists_circuit (R := R) (shape := shape)
    fun v state declared => Expressible.sum (extra := (assignments shape.1).length)
      (xs := (assignments shape.1).filter (·[v]? = some state))
      (fun x _ => expressible_monomial (Nat.zero_lt_of_lt (lt_length_of_lt_getD declared)) x)
      (Nat.le_trans (List.length_filter_le _ _) (Nat.le_of_lt Nat.lt_two_pow_self))
  refine ⟨circuit, within, fun graph shaped wellFormed evidence declared v => ?_⟩
  rw [reads graph shaped wellFormed, ← shaped]
  refine List.map_congr_left fun state _ => ?_
  rw [FactorGraph.mass_cons, sum_filter_eq_sum_ite]
  exact sum_congr fun x assigned => by rw [graph.observedWeight_eq_prod declared assigned]; rfl

/-- The headline, with the pointers in range, as the bound for softmax needs them. -/
theorem exists_exact_circuit (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, (∀ i < circuit.size, (circuit.wire i).Within circuit.size) ∧
      ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ evidence, 0 < graph.mass evidence → ∀ v state, state < graph.sizes.getD v 0 →
        circuit.answer gateLayer hardAttention graph evidence v state =
          graph.posterior evidence v state :=
  (exists_circuit_holding_masses shape).imp fun _ => And.imp_right
    fun holds graph shaped wellFormed evidence possible _ _ =>
      (holds graph shaped wellFormed evidence (graph.declared_of_possible possible)).answer

end AttnProof.BP
