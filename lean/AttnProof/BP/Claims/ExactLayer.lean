import AttnProof.BP.Proofs.ExactLayer

/-! # What exact output does force, in a whole layer -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- `bp.exact-layer` (Theorems 1.4 and 6.2, the whole layer).

Let token `i` attend by patterns that sum to 1 and do not change with the beliefs, and let it be
exact for two distinct neighbours. Then the bias is 0, and each head attends to one of the two
alone. It gathers that belief and has weight 1, or gathers 1 minus it and has weight -1. -/
theorem exact_layer_is_forced {layer : SigmoidLayer R d k} {rule : Attention R n}
    {x : Tokens R n d} {i left right : Fin n} {pattern : Fin 2 → Vec R n} (distinct : left ≠ right)
    (fixed : ∀ h beliefs, (∀ j, Uncertain (beliefs j)) →
      rule ((layer.heads h).score (layer.withBeliefs x beliefs) i) = pattern h)
    (total : ∀ h, ∑ j < n, pattern h j = 1) (exact : layer.ExactAt rule x i left right) :
    layer.update.bias = 0 ∧ ∃ target : Fin 2 → Fin n,
      ((target 0 = left ∧ target 1 = right) ∨ (target 0 = right ∧ target 1 = left)) ∧
      ∀ h, (∀ j, pattern h j = if j = target h then 1 else 0) ∧
        ∀ beliefs : Vec R n, (∀ j, Uncertain (beliefs j)) →
          let gathered := layer.gatheredBy rule (layer.withBeliefs x beliefs) h i
          (layer.power h = 1 ∧ gathered = beliefs (target h)) ∨
            (layer.power h = -1 ∧ gathered = 1 - beliefs (target h)) := by
  have ⟨g, affine⟩ := Classical.axiomOfChoice fun h => layer.gathered_is_affine x h (pattern h)
  have gathered (h : Fin 2) (beliefs : Vec R n) (inside : ∀ j, Uncertain (beliefs j)) :
      layer.gatheredBy rule (layer.withBeliefs x beliefs) h i = (g h).at beliefs :=
    have ⟨_, _, same⟩ := affine h
    same rule beliefs i (fixed h beliefs inside)
  have adds : AddsLogOdds g layer.power layer.update.bias left right := fun beliefs inside => by
    rw [← gathered 0 _ inside, ← gathered 1 _ inside]
    exact sigmoid_injective ((exact beliefs inside).2.trans
      (update_eq_normalised_product (inside _) (inside _)).symm)
  have ⟨zero, target, order, fetches⟩ := adds.forces
    (fun h beliefs inside => gathered h _ inside ▸ (exact beliefs inside).1 h) distinct
  refine ⟨zero, target, order, fun h => ⟨fun j => ?_, fun beliefs inside => ?_⟩⟩
  · have ⟨gain, slopes, _⟩ := affine h
    exact (fetches h).pattern_eq slopes (total h) j
  · rw [gathered h _ inside, (fetches h).at_eq]
    exact signed_belief (fetches h).unit _

end AttnProof.BP
