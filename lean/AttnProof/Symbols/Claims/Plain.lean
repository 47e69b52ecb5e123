import AttnProof.Symbols.Proofs.Plain

/-! # A row for each symbol is enough to lose invariance -/
namespace AttnProof.Symbols

/-- `symbols.plain-not-invariant` (not known to be in the paper; the contrast to Theorem 4.1).

Some plain transformer's logits do not follow the swap of its two symbols. Its rows are
orthonormal, so the table alone treats the two alike. -/
theorem plain_is_not_invariant (R : Type) [ExpLogField R] :
    ∃ (model : Plain R Unit Bool 3) (source : List (Token Unit Bool)) (token : Token Unit Bool),
      (∀ s t, dot (model.row s) (model.row t) = if s = t then 1 else 0) ∧
      model.logit (rename not source) () (token.rename not) ≠ model.logit source () token := by
  refine ⟨partialCopier, [.symbol false], .symbol false, partialCopier_orthonormal, fun same => ?_⟩
  exact Lean.Grind.Field.zero_ne_one <| sigmoid_injective <|
    (partialCopier_logit true).symm.trans (same.trans (partialCopier_logit false))

end AttnProof.Symbols
