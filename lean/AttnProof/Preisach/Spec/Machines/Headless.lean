import AttnProof.Preisach.Spec.Machines.Encoding

/-! # A token that holds a whole two-stack machine, so that no head is needed -/
namespace AttnProof.Preisach.Machines

variable {n k : Nat} (R : Type) [OrderedField R]

/-- A stack as a number in [0, 1], with one even digit in base 2k + 2 for each symbol. -/
def fraction : List (Fin k) → R
  | [] => 0
  | a :: rest => (2 * (code (some a) : R) + fraction rest) / (2 * ((k : R) + 1))

/-- The halt flag, the state, the two tops, and the rest of each stack. -/
def wholeToken (halted : Bool) (c : Stacks n k) : Vec R 6
  | 0 => if halted then 1 else 0
  | 1 => (c.state.val : R)
  | 2 => (code c.left.head? : R)
  | 3 => (code c.right.head? : R)
  | 4 => fraction R c.left.tail
  | 5 => fraction R c.right.tail

end AttnProof.Preisach.Machines
