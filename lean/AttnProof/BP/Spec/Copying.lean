import AttnProof.Attention.Head

/-! # Copying one coordinate with a fixed attention pattern -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {n d : Nat}

/-- The pattern in which token `i` attends to `target i` alone. -/
def oneHotPattern (target : Fin n → Fin n) : Mat R n n := fun i j => if j = target i then 1 else 0

/-- On arbitrary tokens, the pattern `P` and the value map `V` bring coordinate `s` of token
`target i` to coordinate `t` of token `i`, and write nothing else. -/
def CopiesCoordinate (P : Mat R n n) (V : Mat R d d) (target : Fin n → Fin n) (s t : Fin d) :
    Prop :=
  ∀ (x : Tokens R n d) i c,
    ∑ j < n, P i j * mulVec V (x j) c = if c = t then x (target i) s else 0

end AttnProof.BP
