import AttnProof.Attention.Head
import AttnProof.Symbols.Spec.Token

/-! # A plain transformer: a row for each token, one softmax head, and a tied output -/
namespace AttnProof.Symbols

structure Plain (R Fixed Name : Type) (d : Nat) where
  row : Token Fixed Name → Vec R d
  head : Head R d d

/-- The logit of the first token of the answer. `start` follows the source, and attends to all. -/
def Plain.logit {R Fixed Name : Type} [ExpLogField R] {d : Nat} (model : Plain R Fixed Name d)
    (source : List (Token Fixed Name)) (start : Fixed) (token : Token Fixed Name) : R :=
  let x : Tokens R (source.length + 1) d := fun i => model.row (source.getD i (.fixed start))
  let last := Fin.last source.length
  dot (fun c => x last c + model.head.attend softmax x last c) (model.row token)

end AttnProof.Symbols
