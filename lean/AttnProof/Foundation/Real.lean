import AttnProof.Foundation.Real.Exp
import AttnProof.Foundation.Real.Supremum

/-!
# The real numbers

`Real` is a complete ordered field, and up to isomorphism there is only one. `Real/` proves that it
exists, from Cauchy sequences of rationals, and that it has an `exp` and a `log`. We then *choose*
such a field, so no proof can depend on the construction, and no reader need trust it.
-/
namespace AttnProof

/-- A complete ordered field with an exponential and a logarithm. -/
structure Real.Model where
  carrier : Type
  field : ExpLogField carrier
  complete : Complete carrier

theorem Real.Model.nonempty : Nonempty Model :=
  have ⟨field, same⟩ := exists_expLogField Limit.complete
  ⟨Limit, field, same ▸ Limit.complete⟩

/-- The real numbers. -/
def Real : Type := (Classical.choice Real.Model.nonempty).carrier

@[irreducible] noncomputable def Real.field : ExpLogField Real :=
  (Classical.choice Model.nonempty).field

noncomputable instance : ExpLogField Real := Real.field

/-- Every non-empty set of reals that is bounded above has a least upper bound. -/
theorem Real.exists_least_upper_bound (S : Real → Prop) (nonempty : ∃ x, S x)
    (bounded : ∃ b, ∀ x, S x → x ≤ b) :
    ∃ s, (∀ x, S x → x ≤ s) ∧ ∀ b, (∀ x, S x → x ≤ b) → s ≤ b := by
  with_unfolding_all exact (Classical.choice Model.nonempty).complete S nonempty bounded

attribute [irreducible] Real

end AttnProof
