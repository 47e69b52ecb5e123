import AttnProof.BP.Proofs.Construction
import AttnProof.BP.Proofs.Softmax

/-!
# The same weights under real softmax

The arithmetic is still exact: these bounds say nothing of floating point.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- `bp.softmax-error` (not in the paper; bears on the softmax of Theorem 7.1).

On any circuit, cyclic ones too, softmax moves an answer by at most `softmaxErrorBound`. -/
theorem softmax_answers_are_close (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence)
    (within : ∀ i < circuit.size, (circuit.wire i).Within circuit.size) {largestLog sharpness : R}
    (nonneg : 0 ≤ largestLog) (sharp : 0 ≤ sharpness)
    (bounded : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries,
      entry ≠ 0 → abs (log entry) ≤ largestLog)
    (v state : Nat) :
    abs (circuit.answer gateLayer (softAttention sharpness) graph evidence v state -
      circuit.answer gateLayer hardAttention graph evidence v state) ≤
        softmaxErrorBound circuit.size circuit.depth largestLog sharpness :=
  circuit.soft_answer_close graph evidence within nonneg sharp bounded v state

/-- `bp.softmax-error` (not in the paper; bears on the softmax of Theorem 7.1).

The bound tends to zero as the sharpness grows. -/
theorem softmax_error_vanishes (tokens layers : Nat) {largestLog ε : R} (positive : 0 < ε) :
    ∃ enough, ∀ sharpness, enough ≤ sharpness →
      softmaxErrorBound tokens layers largestLog sharpness < ε :=
  mul_exp_neg_vanishes _ positive

/-- `bp.softmax-error` (not in the paper; bears on the softmax of Theorem 7.1).

Under real softmax, `gateLayer` computes the posteriors of every finite factor graph to within
the bound. The wiring is chosen from the graph's shape alone, and serves every sharpness. -/
theorem softmax_computes_posteriors (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ largestLog sharpness, 0 ≤ largestLog → 0 ≤ sharpness →
      (∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries,
        entry ≠ 0 → abs (log entry) ≤ largestLog) →
      ∀ evidence, 0 < graph.mass evidence → ∀ v state, state < graph.sizes.getD v 0 →
        abs (circuit.answer gateLayer (softAttention sharpness) graph evidence v state -
          graph.posterior evidence v state) ≤
            softmaxErrorBound circuit.size circuit.depth largestLog sharpness := by
  have ⟨circuit, within, exact⟩ := exists_exact_circuit (R := R) shape
  refine ⟨circuit, fun graph shaped wellFormed _ _ nonneg sharp bounded evidence possible v state
    declared => ?_⟩
  rw [← exact graph shaped wellFormed evidence possible v state declared]
  exact softmax_answers_are_close circuit graph evidence within nonneg sharp bounded v state

end AttnProof.BP
