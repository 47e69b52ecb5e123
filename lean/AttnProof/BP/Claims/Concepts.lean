import AttnProof.BP.Proofs.Numerals
import AttnProof.BP.Spec.Verifier

/-! # A finite verifier has finitely many concepts -/
namespace AttnProof.BP

variable {n : Nat} {Token : Type}

/-- `bp.finite-concepts` (Theorems 1.5 and 9.1).

Tokens with the same transition map are interchangeable in every context. -/
theorem same_transitions_are_interchangeable {δ : Verifier n Token} {a b : Token}
    (same : ∀ state, δ state a = δ state b) : Interchangeable δ a b := fun _ _ _ => by
  simp only [List.foldl_append, List.foldl_cons, same]

/-- `bp.finite-concepts` (Theorems 1.5 and 9.1).

A verifier of n states sorts all tokens into at most nⁿ classes of interchangeable tokens. -/
theorem concepts_are_finite (δ : Verifier n Token) :
    ∃ concept : Token → Fin (n ^ n), ∀ a b, concept a = concept b → Interchangeable δ a b :=
  have ⟨encode, injective⟩ := Numerals.exists_encoding n n
  ⟨fun a => encode (δ · a), fun _ _ same =>
    same_transitions_are_interchangeable (congrFun (injective same))⟩

/-- `bp.finite-concepts` (Theorems 1.5 and 9.1).

The bound is reached: some verifier of n states tells any two of nⁿ tokens apart. -/
theorem concept_bound_is_reached (n : Nat) :
    ∃ δ : Verifier n (Fin (n ^ n)), ∀ a b, a ≠ b → ¬ Interchangeable δ a b :=
  have ⟨decode, injective⟩ := Numerals.exists_decoding n n
  ⟨fun state a => decode a state, fun _ _ differ alike =>
    differ (injective (funext fun state => alike state [] []))⟩

end AttnProof.BP
