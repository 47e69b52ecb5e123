import AttnProof.BP.Claims.Depth
import AttnProof.BP.Examples.Gates

/-! # A circuit with gates of one, three and five inputs, and how far two layers see -/
namespace AttnProof.BP.Examples.Depth

theorem ceil_logs : (List.range 10).map ceilLog2 = [0, 0, 1, 2, 2, 3, 3, 3, 3, 4] := by decide

theorem five_needs_three : ¬ ceilLog2 5 ≤ 2 := mt (ceil_log_is_least 5 2).mp (by decide)

/-- Node 6 is (x₀ + x₁ + x₂ + x₃ + x₁) · x₂ · x₁, and node 5 only copies x₂. -/
def circuit : Dag Operation :=
  ⟨4, [⟨.sum, 0, [1, 2, 3, 1]⟩, ⟨.product, 2, []⟩, ⟨.product, 4, [5, 1]⟩]⟩

theorem circuit_acyclic : circuit.Acyclic := by unfold Dag.Acyclic; decide

theorem circuit_fanIn : circuit.FanInAtMost 5 := by unfold Dag.FanInAtMost; decide

theorem circuit_depth : circuit.DepthAtMost 2 := by unfold Dag.DepthAtMost; decide

/-- With concatenation for every operation, the value shows that the order is kept. -/
theorem concatenation_in_six_levels : ∃ (binary : Dag Operation) (node : Nat), binary.TwoInput ∧
    binary.DepthAtMost 6 ∧ binary.value (fun _ => List.append) ([·]) node = [0, 1, 2, 3, 1, 2, 1] :=
  have ⟨binary, place, _, _, twoInput, shallow, _, _, placed⟩ :=
    two_input_gates_suffice (meaning := fun _ => List.append (α := Nat)) circuit_acyclic
      circuit_fanIn circuit_depth fun _ _ => ⟨List.append_assoc⟩
  ⟨binary, place 6, twoInput, shallow, (placed 6 (by decide)).2 _⟩

/-- On the inputs 0, 1, 2, 3 the last node is 14. -/
theorem six_passes_give_fourteen : ∃ (binary : Dag Operation) (node : Nat),
    readToken (gateLayer.run hardAttention 6 (binary.prompt fun i => (i : Real))) node = 14 := by
  have ⟨binary, place, _, _, reads⟩ :=
    passes_evaluate_circuit (R := Real) circuit_acyclic circuit_fanIn circuit_depth (by decide)
  refine ⟨binary, place 6,
    (reads _ (fun _ _ => Lean.Grind.OrderedRing.natCast_nonneg) 6 (by decide)).trans ?_⟩
  clear reads
  simp [Dag.value, Dag.label, Dag.Gate.fold, circuit, Operation.apply]
  grind

theorem two_layers_see_nine_of_thirty : ∃ seen : List (Fin 30), seen.length ≤ 9 ∧
    DependsOnlyOn (runPointerLayers (PointerLayer.tripling 2) · 4) seen :=
  pointer_layers_see_few_tokens (PointerLayer.tripling 2) 4

theorem two_layers_can_see_nine : ∃ (layers : List (PointerLayer Bool 9)) (i : Fin 9),
    layers.length = 2 ∧ ∀ seen, DependsOnlyOn (runPointerLayers layers · i) seen → ∀ j, j ∈ seen :=
  pointer_bound_is_reached 2

def left (i : Fin 8) : Fin 8 := #v[0, 1, 2, 0, 0, 1, 2, 0][i]

def right (i : Fin 8) : Fin 8 := #v[0, 1, 2, 1, 1, 0, 1, 2][i]

theorem passes_are_pointer_layers : ∃ layer : PointerLayer (Vec Real 14) 8,
    gateLayer.run hardAttention 2 (tokens 8 Gates.wires Gates.numbers) =
      runPointerLayers [layer, layer] (tokens 8 Gates.wires Gates.numbers) := by
  have ⟨update, same⟩ := gate_layer_is_pointer_layer (R := Real) left right
  have targets : ∀ i : Fin 8, (Gates.wires i).leftTarget i = left i ∧
    (Gates.wires i).rightTarget i = right i := by decide
  exact ⟨_, same _ (tokens_hold_positionCode _ _ _)
    (fun i => by simp only [tokens, token_slots, targets, and_self]) 2⟩

end AttnProof.BP.Examples.Depth
