import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.Perceptron
import AttnProof.BP.Spec.Events

/-! # What a gate holds after one pass, and how near a sigmoid comes to 0 and 1 -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n outcomes : Nat}

theorem ProbabilitySpace.chance_or (space : ProbabilitySpace R outcomes)
    {A B : Fin outcomes → Bool} (exclusive : ∀ ω, ¬ (A ω ∧ B ω)) :
    space.chance (fun ω => A ω || B ω) = space.chance A + space.chance B := by
  simp only [chance, ← sum_add]
  exact sum_congr fun ω _ => by have := exclusive ω; grind

theorem readToken_gate {wires : Nat → Wire} (numbers : Nat → LogNumber R) {i left right : Nat}
    {operation : Operation} (within : ∀ i < n, (wires i).Within n) (inRange : i < n)
    (gate : wires i = .gate operation left right) :
    readToken (gateLayer.apply hardAttention (tokens n wires numbers)) i =
      operation.apply (numbers left).value (numbers right).value := by
  rw [gateLayer_apply_hard within, readToken_tokens _ _ inRange, nextNumber_gate gate,
    Operation.value_combine]

/-- A threshold unit whose input is at least 1/2 from the threshold, on the side of `truth`. -/
theorem sigmoid_near_truth {w z : R} (nonneg : 0 ≤ w) (truth : Bool)
    (margin : if truth then 1 / 2 ≤ z else z ≤ -(1 / 2)) :
    abs (sigmoid (w * z) - if truth then 1 else 0) ≤ sigmoid (-w / 2) := by
  have small {z : R} (below : z ≤ -(1 / 2)) : abs (sigmoid (w * z)) ≤ sigmoid (-w / 2) := by
    rw [abs, if_pos (Std.le_of_lt (sigmoid_pos _)), show -w / 2 = w * -(1 / 2) by grind]
    exact sigmoid_le_sigmoid (mul_le_mul_left below nonneg)
  cases truth
  · have := small margin
    clear small
    grind [abs]
  · have := small (z := -z) (by clear small; grind)
    rw [Lean.Grind.Ring.mul_neg, Enclosure.sigmoid_neg] at this
    clear small
    grind [abs]

end AttnProof.BP
