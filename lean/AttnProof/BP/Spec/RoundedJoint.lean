import AttnProof.BP.Spec.Query
import AttnProof.BP.Spec.Rounding

/-!
# Joint posteriors in rounded arithmetic

A cell is a position in the list `Query.jointStates`.
-/
namespace AttnProof.BP

variable {R : Type} [OrderedField R]

/-- The expressions `masses` are those of the joint states of `variables`, up to a common positive
factor. -/
structure Query.HasMasses (query : Query R) (variables : List Nat) (masses : Nat → Expression R)
    (scale : R) : Prop where
  known : ∀ v ∈ variables, v < query.graph.sizes.length
  positive : 0 < scale
  nonneg : ∀ cell < (query.jointStates variables).length, (masses cell).Nonneg
  value : ∀ cell < (query.jointStates variables).length,
    (masses cell).value =
      scale * query.massOf variables ((query.jointStates variables).getD cell [])

end AttnProof.BP
