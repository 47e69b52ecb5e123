import AttnProof.BP.Proofs.DagBalance
import AttnProof.BP.Proofs.DagPass
import AttnProof.BP.Proofs.PointerLayer

/-! # How many two-head layers a circuit needs -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {Op α : Type} {n k d : Nat}

/-- `bp.depth` (Theorem 7.2).

⌈log₂ k⌉ is the least e with k ≤ 2ᵉ. -/
theorem ceil_log_is_least (k e : Nat) : ceilLog2 k ≤ e ↔ k ≤ 2 ^ e := by
  have := Nat.two_pow_pos e
  have := Nat.log2_lt (n := k - 1) (k := e)
  unfold ceilLog2
  split <;> omega

/-- `bp.depth` (Theorem 7.2).

A circuit of depth d, whose gates are associative and have at most k inputs, has an equivalent
of depth at most d · max 1 ⌈log₂ k⌉, with at most k - 1 two-input gates for each of its own and with
no new operations. Node `i` becomes node `place i`; a gate of one input shares that input's node. -/
theorem two_input_gates_suffice {meaning : Op → α → α → α} {dag : Dag Op} (acyclic : dag.Acyclic)
    (fanIn : dag.FanInAtMost k) (depth : dag.DepthAtMost d)
    (associative : ∀ gate ∈ dag.gates, Std.Associative (meaning gate.operation)) :
    ∃ (binary : Dag Op) (place : Nat → Nat), binary.inputs = dag.inputs ∧ binary.Acyclic ∧
      binary.TwoInput ∧ binary.DepthAtMost (d * max 1 (ceilLog2 k)) ∧
      binary.size ≤ dag.inputs + dag.gates.length * (k - 1) ∧
      (∀ gate ∈ binary.gates, ∃ old ∈ dag.gates, old.operation = gate.operation) ∧
      ∀ i < dag.size, place i < binary.size ∧
        ∀ x, binary.value meaning x (place i) = dag.value meaning x i :=
  have ⟨binary, place, tidy, small, placed⟩ := Dag.exists_balanced (meaning := meaning)
    (allowed := fun op => ∃ old ∈ dag.gates, old.operation = op)
    ((ceil_log_is_least k _).mp (Nat.le_max_right 1 _))
    (fun _ ⟨old, mem, same⟩ => same ▸ associative old mem) acyclic fanIn depth
    fun gate mem => ⟨gate, mem, rfl⟩
  ⟨binary, place, tidy.inputs_eq, tidy.acyclic, tidy.twoInput, tidy.shallow, small, tidy.operations,
    fun i inRange => ⟨(placed i inRange).inRange, (placed i inRange).value_eq⟩⟩

/-- `bp.depth` (Theorem 7.2).

For sums and products there is one wiring on which, for all non-negative inputs,
d · max 1 ⌈log₂ k⌉ hard-attention passes leave the value of every node `i` in token `place i`. -/
theorem passes_evaluate_circuit {dag : Dag Operation} (acyclic : dag.Acyclic)
    (fanIn : dag.FanInAtMost k) (depth : dag.DepthAtMost d)
    (sumsAndProducts : ∀ gate ∈ dag.gates, gate.operation ≠ .quotient) :
    ∃ (binary : Dag Operation) (place : Nat → Nat), binary.inputs = dag.inputs ∧
      binary.size ≤ dag.inputs + dag.gates.length * (k - 1) ∧
      ∀ x : Nat → R, (∀ i < dag.inputs, 0 ≤ x i) → ∀ i < dag.size,
        readToken (gateLayer.run hardAttention (d * max 1 (ceilLog2 k)) (binary.prompt x))
          (place i) = dag.value Operation.apply x i := by
  have ⟨binary, place, inputs, acyclic, twoInput, shallow, small, _, placed⟩ :=
    two_input_gates_suffice (meaning := Operation.apply (R := R)) acyclic fanIn depth
      fun gate mem => Dag.associative_of_ne_quotient (sumsAndProducts gate mem)
  refine ⟨binary, place, inputs, small, fun x nonneg i inRange => ?_⟩
  have ⟨inRange, same⟩ := placed i inRange
  rw [Dag.readToken_run acyclic twoInput (inputs ▸ nonneg) inRange (shallow _ inRange), same]

/-- `bp.depth` (Theorem 7.2).

After L layers of two fixed pointers, a token depends on at most 3 ^ L input tokens. -/
theorem pointer_layers_see_few_tokens (layers : List (PointerLayer α n)) (i : Fin n) :
    ∃ seen, seen.length ≤ 3 ^ layers.length ∧ DependsOnlyOn (runPointerLayers layers · i) seen :=
  ⟨_, Nat.le_of_eq (PointerLayer.length_cone layers i), PointerLayer.dependsOnlyOn_cone layers i⟩

/-- `bp.depth` (Theorem 7.2).

The bound is reached: after some L layers, a token depends on each of 3 ^ L input tokens. -/
theorem pointer_bound_is_reached (L : Nat) :
    ∃ (layers : List (PointerLayer Bool (3 ^ L))) (i : Fin (3 ^ L)), layers.length = L ∧
      ∀ seen, DependsOnlyOn (runPointerLayers layers · i) seen → ∀ j, j ∈ seen :=
  ⟨PointerLayer.tripling L, _, by simp [PointerLayer.tripling],
    fun _ => PointerLayer.tripling_needs_all⟩

/-- `bp.depth` (Theorem 7.2).

Under hard attention the constructed layer is such a layer: L passes are L pointer layers, on
all tokens that hold their position code and the pointers `left` and `right`. -/
theorem gate_layer_is_pointer_layer (left right : Fin n → Fin n) :
    ∃ update, ∀ x : Tokens R n 14, positionCode.HeldBy x →
      (∀ i, x i Slot.leftPointer = ((left i).val : R) ∧
        x i Slot.rightPointer = ((right i).val : R)) →
      ∀ L, gateLayer.run hardAttention L x =
        runPointerLayers (List.replicate L ⟨left, right, update⟩) x :=
  ⟨fun _ => gateUpdate, fun _ => gateLayer_run_eq_pointerLayers⟩

end AttnProof.BP
