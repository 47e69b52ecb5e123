import AttnProof.BP.Proofs.Perceptron

/-! # An ordinary sigmoid feed-forward is not a belief update -/
namespace AttnProof.BP

/-- The claim that every sigmoid feed-forward is a weighted belief update: whatever its width and
weights, (a, b) ↦ σ(W₂ σ(W₁ (a, b) + b₁) + b₂) equals some U_w on (0, 1)². -/
def EveryFeedForwardIsUpdate (R : Type) [ExpLogField R] : Prop :=
  ∀ (hidden : Nat) (net : Perceptron R 2 hidden), ∃ w : UpdateWeights R,
    ∀ a b, Uncertain a → Uncertain b → net.probability (pairVec a b) = weightedUpdate w a b

variable {R : Type} [ExpLogField R] {inputs hidden : Nat}

/-- `bp.every-transformer` (Theorem 6.1, with the feed-forward of Section 2.3.1).

A sigmoid feed-forward stays at least ε = σ(-‖W₂‖₁ - |b₂|) away from 0 and from 1. -/
theorem feed_forward_stays_away (net : Perceptron R inputs hidden) (x : Vec R inputs) :
    let ε := sigmoid (-((∑ u < hidden, abs (net.W₂ u)) + abs net.b₂))
    0 < ε ∧ ε ≤ net.probability x ∧ net.probability x ≤ 1 - ε := by
  have ⟨above, below⟩ := abs_le.mp (net.abs_apply_sigmoid_le x)
  refine ⟨sigmoid_pos _, sigmoid_le_sigmoid above, ?_⟩
  rw [← Enclosure.sigmoid_neg, Lean.Grind.AddCommGroup.neg_neg]
  exact sigmoid_le_sigmoid below

/-- `bp.every-transformer` (Theorem 6.1, with the feed-forward of Section 2.3.1).

No sigmoid feed-forward equals a U_w that is not constant, however (a, b) is encoded. -/
theorem feed_forward_is_no_update (net : Perceptron R inputs hidden)
    (encode : R → R → Vec R inputs) {w : UpdateWeights R} (varies : w.w₀ ≠ 0 ∨ w.w₁ ≠ 0) :
    ∃ a b, Uncertain a ∧ Uncertain b ∧ net.probability (encode a b) ≠ weightedUpdate w a b := by
  have ⟨a, b, ha, hb, beyond⟩ :=
    weightedUpdate_onto varies ((∑ u < hidden, abs (net.W₂ u)) + abs net.b₂ + 1)
  refine ⟨a, b, ha, hb, fun same => ?_⟩
  have bounded := (abs_le.mp (net.abs_apply_sigmoid_le (encode a b))).2
  rw [sigmoid_injective (same.trans beyond)] at bounded
  grind

/-- `bp.every-transformer` (Theorem 6.1, with the feed-forward of Section 2.3.1).

Not every sigmoid feed-forward is a belief update: σ(σ(a + b)) is none. -/
theorem not_every_feed_forward_is_update : ¬ EveryFeedForwardIsUpdate R := fun every =>
  have ⟨_, same⟩ := every 1 oneUnit
  have ⟨a, b, ha, hb, differ⟩ :=
    feed_forward_is_no_update oneUnit pairVec (.inl (oneUnit_varies same))
  differ (same a b ha hb)

end AttnProof.BP
