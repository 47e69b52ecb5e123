import AttnProof.BP.Proofs.Symmetry

/-! # What a layer computes does not fix its attention matrices -/
namespace AttnProof.BP

/-- The claim that exact routing forces the matrices: if two heads follow pointers, any two heads
that compute the same function, for all lengths, rules and inputs, are those two in some order. -/
def AttentionWeightsAreUnique (R : Type) [ExpLogField R] : Prop :=
  ∀ (d k : Nat) (heads others : List (Head R d k)), heads.length = 2 → others.length = 2 →
    (∀ head ∈ heads, FollowsPointer head) →
    (∀ n (rule : Attention R n) x, attentionBlock others rule x = attentionBlock heads rule x) →
    others.Perm heads

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- `bp.weight-symmetry` (not in the paper; bears on Theorem 6.2).

If Bᵀ A = I, replacing (Q, K) by (A Q, B K) leaves every score unchanged. -/
theorem scores_ignore_change_of_basis {A B : Mat R k k} (dual : DualBases A B) (head : Head R d k)
    (x : Tokens R n d) (i j : Fin n) : (rebase A B head).score x i j = head.score x i j := by
  rw [dual.score_rebase]

/-- `bp.weight-symmetry` (not in the paper; bears on Theorem 6.2).

Permuting the heads leaves the attention block unchanged. -/
theorem block_ignores_head_order {heads others : List (Head R d k)} (same : others.Perm heads)
    (rule : Attention R n) (x : Tokens R n d) :
    attentionBlock others rule x = attentionBlock heads rule x :=
  funext fun _ => funext fun _ => congrArg _ (sum_perm same)

/-- `bp.weight-symmetry` (not in the paper; bears on Theorem 6.2).

Another layer, which shares no head with the constructed one, computes the same function. -/
theorem gate_layer_has_twin : ∃ twin : Layer R 14 2 29, twin ≠ gateLayer ∧
    (∀ head ∈ twin.heads, head ∉ gateLayer.heads) ∧
    ∀ n (rule : Attention R n) x, twin.apply rule x = gateLayer.apply rule x := by
  refine ⟨twinLayer, fun same => ?_, twinLayer_heads_differ, fun _ _ _ => ?_⟩
  · exact twinLayer_heads_differ _ (.head _) (by rw [← same]; exact .head _)
  · unfold Layer.apply
    simp only [twinLayer, dualBases_half_two.attentionBlock_rebase]

/-- `bp.unique-weights` (Theorems 1.4 and 6.2, the attention).

The matrices are not unique: halve the queries of the constructed layer and double its keys. -/
theorem attention_weights_are_not_unique : ¬ AttentionWeightsAreUnique R := fun unique =>
  have same := unique 14 2 gateLayer.heads twinLayer.heads rfl rfl gateLayer_followsPointer
    fun _ => dualBases_half_two.attentionBlock_rebase _
  twinLayer_heads_differ _ (.head _) (same.subset (.head _))

end AttnProof.BP
