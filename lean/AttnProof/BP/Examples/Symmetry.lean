import AttnProof.BP.Claims.Symmetry
import AttnProof.BP.Examples.Gates

/-! # Shearing and swapping the constructed heads -/
namespace AttnProof.BP.Examples.Symmetry

/-- [[1, 3], [0, 1]] -/
noncomputable def shear : Mat Real 2 2 := fun i j => if i = j then 1 else if i = 0 then 3 else 0

/-- [[1, 0], [-3, 1]] -/
noncomputable def unshear : Mat Real 2 2 := fun i j => if i = j then 1 else if i = 0 then 0 else -3

theorem shear_dual : DualBases shear unshear := by
  simp [DualBases, funext_iff, Fin.forall_fin_succ, matrixProduct, List.finRange_succ, shear,
    unshear]
  grind

/-- The same matrix on both sides will not do. -/
theorem shear_not_self_dual : ¬ DualBases shear shear := by
  simp [DualBases, funext_iff, Fin.forall_fin_succ, matrixProduct, List.finRange_succ, shear]
  grind

noncomputable def left : Head Real 14 2 := fetchHead Slot.leftPointer Slot.leftLog Slot.leftFlag

noncomputable def right : Head Real 14 2 := fetchHead Slot.rightPointer Slot.rightLog Slot.rightFlag

noncomputable def stream : Tokens Real 8 14 := tokens 8 Gates.wires Gates.numbers

theorem sheared_score : (rebase shear unshear left).score stream 5 1 = left.score stream 5 1 :=
  scores_ignore_change_of_basis shear_dual left stream 5 1

theorem swapped_heads : attentionBlock [right, left] (softAttention 3) stream =
    attentionBlock gateLayer.heads (softAttention 3) stream :=
  block_ignores_head_order (.swap left right []) (softAttention 3) stream

theorem real_gate_layer_has_twin : ∃ twin : Layer Real 14 2 29, twin ≠ gateLayer ∧
    (∀ head ∈ twin.heads, head ∉ gateLayer.heads) ∧
    ∀ n (rule : Attention Real n) x, twin.apply rule x = gateLayer.apply rule x :=
  gate_layer_has_twin

theorem real_weights_are_not_unique : ¬ AttentionWeightsAreUnique Real :=
  attention_weights_are_not_unique

end AttnProof.BP.Examples.Symmetry
