import AttnProof.BP.Proofs.GatePass

/-! # What the constructed layer does to a prompt -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- `bp.construction` (Theorems 1.2 and 7.1).

One hard-attention pass evaluates every gate of any circuit once, zeros included, and changes
nothing else. -/
theorem layer_evaluates_gates {n : Nat} (wires : Nat → Wire) (numbers : Nat → LogNumber R)
    (within : ∀ i < n, (wires i).Within n) :
    ∃ next : Nat → LogNumber R,
      gateLayer.apply hardAttention (tokens n wires numbers) = tokens n wires next ∧
      (∀ i < n, wires i = .leaf → next i = numbers i) ∧
      ∀ i < n, ∀ operation left right, wires i = .gate operation left right →
        (next i).value = operation.apply (numbers left).value (numbers right).value :=
  ⟨nextNumber wires numbers, gateLayer_apply_hard within, fun _ _ => nextNumber_leaf,
    fun _ _ _ _ _ gate => by rw [nextNumber_gate gate, Operation.value_combine]⟩

end AttnProof.BP
