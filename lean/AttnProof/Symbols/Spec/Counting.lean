import AttnProof.Symbols.Spec.Search

/-! # A small model whose first logits are the frequencies of the symbols in the source -/
namespace AttnProof.Symbols.Counting

inductive Mark | start | stop
  deriving DecidableEq

def vocabulary : Vocabulary Mark := ⟨[.stop], .stop⟩

def unit (i : Fin 4) : Vec Rat 4 := fun c => if c = i then 1 else 0

/-- Softmax attention whose queries are 0, and whose values and output are the identity. -/
def uniform (aggregated : Bool) : Sublayer Rat 4 where
  aggregated
  prepare := id
  apply own read := own.map fun x c => x c + mean read (· c)

/-- Orthonormal rows, and one cross-attention of the kind CP. -/
def model : Model Rat Mark 4 where
  table := ⟨fun | .start => unit 0 | .stop => unit 1, unit 2, unit 3⟩
  inputScale := 1
  positions _ _ _ _ := 0
  encoder := []
  decoder := [[(.source, uniform false)]]
  normalise := id
  outputScale := 1

end AttnProof.Symbols.Counting
