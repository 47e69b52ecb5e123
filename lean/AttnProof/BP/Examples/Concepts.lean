import AttnProof.BP.Claims.Concepts

/-! # A verifier that adds numbers modulo 3 -/
namespace AttnProof.BP.Examples.Concepts

def modThree : Verifier 3 Nat := fun state token => state + Fin.ofNat 3 token

theorem two_is_like_eleven : Interchangeable modThree 2 11 :=
  same_transitions_are_interchangeable (by decide)

theorem two_is_not_like_ten : ¬ Interchangeable modThree 2 10 := fun alike =>
  absurd (alike 0 [4] [7]) (by decide)

theorem numbers_fall_into_27_classes :
    ∃ concept : Nat → Fin 27, ∀ a b, concept a = concept b → Interchangeable modThree a b :=
  concepts_are_finite modThree

theorem three_states_tell_27_apart :
    ∃ δ : Verifier 3 (Fin 27), ∀ a b, a ≠ b → ¬ Interchangeable δ a b :=
  concept_bound_is_reached 3

end AttnProof.BP.Examples.Concepts
