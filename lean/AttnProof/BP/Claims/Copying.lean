import AttnProof.BP.Proofs.Copying

/-! # What exact routing does fix -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {n d : Nat}

/-- `bp.unique-routing` (Theorem 6.2, the attention).

Of all fixed patterns whose rows sum to 1, and all linear value maps, only the one-hot pattern
with `crossProject s t` copies coordinate `s` of the target to `t` and writes nothing else. -/
theorem routing_is_unique (nonempty : 0 < n) {P : Mat R n n} (rows : ∀ i, ∑ j < n, P i j = 1)
    (V : Mat R d d) (target : Fin n → Fin n) (s t : Fin d) :
    CopiesCoordinate P V target s t ↔ P = oneHotPattern target ∧ V = crossProject s t := by
  refine ⟨fun copies => ?_, fun ⟨pattern, value⟩ => pattern ▸ value ▸ copiesCoordinate_oneHot _ s t⟩
  have value := copies.value_eq (rows ⟨0, nonempty⟩)
  exact ⟨(value ▸ copies).pattern_eq, value⟩

end AttnProof.BP
