import AttnProof.Attention.Head

/-! # Heads that follow a pointer -/
namespace AttnProof

variable {R : Type} [OrderedField R] {n d k : Nat}

/-- The coordinates in which a token holds the constant 1, its position and the position squared. -/
structure PositionCode (d : Nat) where
  one : Fin d
  position : Fin d
  square : Fin d

/-- Every token holds its own position code. -/
def PositionCode.HeldBy (code : PositionCode d) (x : Tokens R n d) : Prop :=
  ∀ j : Fin n, x j code.one = 1 ∧ x j code.position = (j.val : R) ∧
    x j code.square = (j.val : R) * (j.val : R)

/-- A head whose query is `(2t, -1)`, for `t` in coordinate `pointer`, and whose key is `(j, j²)`.
They sit in the slots `first` and `second` of the key space. With `k = d`, `first = position` and
`second = square`, the key matrix is `projectDim position + projectDim square`. -/
def lookupHead (code : PositionCode d) (pointer : Fin d) (first second : Fin k)
    (value : Mat R k d) (output : Mat R d k) : Head R d k where
  query i j := 2 * crossProject pointer first i j - crossProject code.one second i j
  key i j := crossProject code.position first i j + crossProject code.square second i j
  value := value
  output := output

end AttnProof
