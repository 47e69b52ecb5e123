import AttnProof.Preisach.Spec.Variation

/-! # Total variation adds up along a history -/
namespace AttnProof.Preisach

theorem totalVariation_congr {R : Type} [OrderedField R] {a : R} {s t : List R}
    (same : totalVariation (a :: s) = totalVariation (a :: t)) :
    ∀ before, totalVariation (before ++ a :: s) = totalVariation (before ++ a :: t)
  | [] => same
  | [x] => congrArg (abs (a - x) + ·) same
  | x :: y :: before => congrArg (abs (y - x) + ·) (totalVariation_congr same (y :: before))

end AttnProof.Preisach
