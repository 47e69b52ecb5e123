import AttnProof.BP.Proofs.Compile
import AttnProof.BP.Proofs.ForestOrder

/-!
# A compiler whose prompts are exact and small

Every theorem here is about the one circuit `compile shape order`. Attention is hard;
`Stable.lean` bounds what softmax changes.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {order : List Nat} {states : Nat}

/-- `bp.efficient` (not in the paper; bears on Theorems 1.2 and 7.1).

For all tables of the graph's shape and all soft evidence, `gateLayer` on the compiled prompt gives
the mass of the evidence and every marginal. If that mass is zero, both sides of each marginal are
a division by zero. -/
theorem compiled_prompt_is_exact {graph : FactorGraph R} {soft : SoftEvidence R}
    (valid : Compilable graph.shape order states) (wellFormed : graph.WellFormed)
    (nonneg : soft.Nonneg) :
    let compiled := compile graph.shape order
    compiled.circuit.reads hardAttention graph soft compiled.total = graph.softMass soft ∧
    ∀ v state, state < graph.sizes.getD v 0 →
      compiled.circuit.softAnswer hardAttention graph soft v state =
        graph.softPosterior soft v state :=
  ((valid.correct soft).2 wellFormed nonneg).imp_right fun holds v _ inRange =>
    Circuit.softAnswer_of_masses (holds v) inRange

/-- `bp.efficient` (not in the paper; bears on Theorems 1.2 and 7.1).

The same for observations, in the terms of `bp.construction`. -/
theorem compiled_prompt_gives_posteriors {graph : FactorGraph R} {evidence : Evidence}
    {v state : Nat}
    (valid : Compilable graph.shape order states) (wellFormed : graph.WellFormed)
    (possible : 0 < graph.mass evidence) (inRange : state < graph.sizes.getD v 0) :
    (compile graph.shape order).circuit.answer gateLayer hardAttention graph evidence v state =
      graph.posterior evidence v state := by
  rw [← Circuit.softAnswer_toSoft, ← graph.softPosterior_toSoft
    (graph.declared_of_possible possible)]
  exact (compiled_prompt_is_exact valid wellFormed Evidence.toSoft_nonneg).2 v state inRange

/-- `bp.efficient` (not in the paper; bears on Theorems 1.2 and 7.1).

The prompt for all the marginals together has at most 8 (n + m) K^(w+1) tokens, and needs at most
`layerBound` passes. -/
theorem compiled_prompt_is_small {shape : GraphShape} (valid : Compilable shape order states) :
    (compile shape order).circuit.size ≤ tokenBound shape order states ∧
      (compile shape order).circuit.depth ≤ layerBound shape order states :=
  valid.costs.imp_right And.left

/-- `bp.efficient` (not in the paper; bears on Theorems 1.2 and 7.1).

A forest whose tables have at most `arity` variables has an order for which the prompt is linear in
the number of variables and tables. -/
theorem forest_prompt_is_linear {F : Type} [OrderedField F] {graph : FactorGraph F} {arity : Nat}
    (forest : graph.IsForest) (wellFormed : graph.WellFormed) (nonempty : 0 < graph.sizes.length)
    (sizes : ∀ size ∈ graph.sizes, 0 < size ∧ size ≤ states) (positive : 0 < arity)
    (small : ∀ factor ∈ graph.factors, factor.scope.length ≤ arity) :
    ∃ order, Compilable graph.shape order states ∧ (compile graph.shape order).circuit.size ≤
      8 * (graph.sizes.length + graph.factors.length) * states ^ arity := by
  have declared factor mem := (wellFormed factor mem).1
  obtain ⟨order, each, narrow⟩ := forest.exists_order (width := arity - 1) declared
    fun factor mem => by have := small factor mem; omega
  have valid : Compilable graph.shape order states :=
    ⟨each, nonempty, sizes, List.forall_mem_map.mpr declared⟩
  exact ⟨order, valid, Nat.le_trans valid.costs.1 (Nat.mul_le_mul (by simp [FactorGraph.shape])
    (Nat.pow_le_pow_right valid.states_pos (by omega)))⟩

end AttnProof.BP
