import AttnProof.BP.Spec.Weights

/-! # Gates as tokens -/
namespace AttnProof.BP

inductive Operation | sum | product | quotient
  deriving DecidableEq, Repr

/-- A token's part in a circuit: a leaf keeps its number, and a gate points at its operands. -/
inductive Wire
  | leaf
  | gate (operation : Operation) (left right : Nat)
  deriving DecidableEq, Repr

/-- A non-negative number as a token holds it. -/
structure LogNumber (R : Type) where
  log : R
  nonzero : Bool

variable {R : Type} [ExpLogField R]

def LogNumber.value (number : LogNumber R) : R := if number.nonzero then exp number.log else 0

def Operation.apply : Operation → R → R → R
  | .sum, a, b => a + b
  | .product, a, b => a * b
  | .quotient, a, b => a / b

/-- The pointers stay among the first `n` tokens. -/
def Wire.Within (n : Nat) : Wire → Prop
  | .leaf => True
  | .gate _ left right => left < n ∧ right < n

/-- The token at `position`, slot by slot. A leaf points at itself. -/
def token (position : Nat) (wire : Wire) (number : LogNumber R) : Vec R 14 :=
  let bit (b : Bool) : R := if b then 1 else 0
  let (operation, left, right) : Option Operation × Nat × Nat := match wire with
    | .leaf => (none, position, position)
    | .gate operation left right => (some operation, left, right)
  fun slot => (#v[1, (position : R), (position : R) * (position : R), (left : R), (right : R),
    bit (operation == some .sum), bit (operation == some .product),
    bit (operation == some .quotient), number.log, bit number.nonzero,
    0, 0, 0, 0] : Vector R 14)[slot]

/-- The residual stream in which token `i` is wired as `wires i` and holds `numbers i`. -/
def tokens (n : Nat) (wires : Nat → Wire) (numbers : Nat → LogNumber R) : Tokens R n 14 :=
  fun i => token i (wires i) (numbers i)

end AttnProof.BP
