import AttnProof.Foundation.Field

/-! # Total variation -/
namespace AttnProof.Preisach

/-- The distance that the input has travelled. -/
def totalVariation {R : Type} [OrderedField R] : List R → R
  | a :: b :: later => abs (b - a) + totalVariation (b :: later)
  | _ => 0

end AttnProof.Preisach
