import AttnProof.LRT.Proofs.Classifier

/-! # The classifier and the order of its context -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n features d k : Nat}

/-- `lrt.context-is-a-set` (Table 1 and Appendix B.4).

Without position codes, for all weights, sizes and depths, reordering the labelled points
leaves the output unchanged. -/
theorem context_is_a_set (model : Classifier R features d k) (plain : model.positions = none)
    {order : Fin n → Fin n} (injective : Function.Injective order)
    (surjective : Function.Surjective order) (context : Context R n features)
    (query : Vec R features) :
    model.output (context ∘ order) query = model.output context query := by
  simp only [Classifier.output, Classifier.embed_reorder injective surjective plain, keepLast_last,
    layers_reorder (keepLast_injective injective) (keepLast_surjective surjective)]

/-- `lrt.context-is-a-set` (Table 1 and Appendix B.4).

With position codes, swapping two labelled points can change the output. -/
theorem position_codes_see_order :
    ∃ (model : Classifier R 1 1 1) (context : Context R 2 1) (query : Vec R 1),
      model.positions ≠ none ∧
        model.output (context ∘ Fin.rev) query ≠ model.output context query :=
  ⟨placeReader, twoPoints, fun _ => 0, nofun, Std.ne_of_lt placeReader_sees_order⟩

end AttnProof.LRT
