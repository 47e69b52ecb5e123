import AttnProof.BP.Proofs.Construction

/-!
# One layer computes the posteriors of every network

Attention is hard here; `Softmax.lean` bounds what softmax changes. Nothing is claimed of the size
or the depth of the circuit.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- `bp.construction` (Theorems 1.2 and 7.1).

The one layer `gateLayer` computes exact posteriors on every finite factor graph. The wiring of
the prompt is chosen from the graph's shape alone, before its tables and the evidence are known. -/
theorem layer_computes_posteriors (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ evidence, 0 < graph.mass evidence → ∀ v state, state < graph.sizes.getD v 0 →
        circuit.answer gateLayer hardAttention graph evidence v state =
          graph.posterior evidence v state :=
  (exists_exact_circuit shape).imp fun _ => And.right

/-- `bp.construction` (Theorems 1.2 and 7.1).

Some layer of two heads computes exact posteriors on every finite factor graph. This is
`layer_computes_posteriors` with the weights quantified first, as the paper words it. -/
theorem one_transformer_for_all_networks :
    ∃ layer : Layer R 14 2 29, layer.heads.length = 2 ∧
      ∀ graph : FactorGraph R, graph.WellFormed → ∃ circuit : Circuit,
      ∀ evidence, 0 < graph.mass evidence → ∀ v state, state < graph.sizes.getD v 0 →
        circuit.answer layer hardAttention graph evidence v state =
          graph.posterior evidence v state :=
  ⟨gateLayer, rfl, fun graph wellFormed =>
    (layer_computes_posteriors graph.shape).imp fun _ exact => exact graph rfl wellFormed⟩

/-- `bp.no-hallucination` (Definition 2.1, and Corollaries 1.3 and 4.1).

The answers for a variable are the marginal of the declared model. So they are a probability
distribution, and they rule a state out exactly when the model and the evidence do. This says
nothing of whether the model is true. -/
theorem output_is_declared_marginal (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ evidence, 0 < graph.mass evidence → ∀ v < graph.sizes.length,
        let answer := circuit.answer gateLayer hardAttention graph evidence v
        sumOver (List.range (graph.sizes.getD v 0)) answer = 1 ∧
        ∀ state < graph.sizes.getD v 0,
          answer state = graph.posterior evidence v state ∧ 0 ≤ answer state ∧
          (answer state = 0 ↔ ¬ ∃ x ∈ assignments graph.sizes, 0 < graph.weight x ∧
            x[v]? = some state ∧ ∀ seen ∈ evidence, x[seen.1]? = some seen.2) := by
  refine (layer_computes_posteriors (R := R) shape).imp
    fun circuit exact graph shaped wellFormed evidence possible v declared => ?_
  have exact := exact graph shaped wellFormed evidence possible v
  refine ⟨?_, fun state inRange => ?_⟩
  · exact (sum_congr fun state mem => exact state (List.mem_range.mp mem)).trans
      (graph.sum_posterior possible declared)
  · rw [exact state inRange]
    exact ⟨rfl, graph.posterior_nonneg wellFormed, graph.posterior_eq_zero_iff wellFormed possible⟩

/-- `bp.no-hallucination` (Definition 2.1, and Corollaries 1.3 and 4.1).

One circuit answers exactly when the evidence is possible, and shows when it is not: every
output token then reads zero. -/
theorem impossible_evidence_shows (shape : List Nat × List (List Nat)) :
    ∃ circuit : Circuit, ∀ graph : FactorGraph R, graph.shape = shape → graph.WellFormed →
      ∀ evidence, (∀ seen ∈ evidence, seen.1 < graph.sizes.length) →
        (0 < graph.mass evidence → ∀ v state, state < graph.sizes.getD v 0 →
          circuit.answer gateLayer hardAttention graph evidence v state =
            graph.posterior evidence v state) ∧
        (graph.mass evidence = 0 → ∀ v, ∀ i ∈ circuit.outputs.getD v [],
          readToken (gateLayer.run hardAttention circuit.depth (circuit.prompt graph evidence)) i =
            0) :=
  (exists_circuit_holding_masses (R := R) shape).imp
    fun _ ⟨_, holds⟩ graph shaped wellFormed evidence declared =>
      have holds := holds graph shaped wellFormed evidence declared
      ⟨fun _ _ _ => holds.answer, holds.reads_zero wellFormed⟩

end AttnProof.BP
