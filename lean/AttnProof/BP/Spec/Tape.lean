import AttnProof.Attention.Head
import AttnProof.Foundation.TuringMachine

/-! # A stretch of a Turing machine's tape, as tokens -/
namespace AttnProof.BP
open Preisach.Machines

variable {R : Type} [OrderedField R] {n k cells : Nat}

/-- A cell's symbol, and the machine's state if the head is on it. -/
abbrev Cell (n k : Nat) := Fin k × Option (Fin n)

def cellAt (c : Configuration n k) (place : Int) : Cell n k :=
  (c.tape place, if place = c.head then some c.state else none)

/-- A different number below k (n + 1) for each cell. -/
def Cell.code : Cell n k → Nat
  | (symbol, none) => symbol
  | (symbol, some state) => symbol + k * (state + 1)

/-- The constant 1, the position, its square, the positions on its left and right (at an end, its
own), and one number. -/
def rowTokens (numbers : Fin cells → Nat) : Tokens R cells 6 := fun i c =>
  [1, (i.val : R), (i.val : R) * (i.val : R), ((i.val - 1 : Nat) : R),
    ((min (i.val + 1) (cells - 1) : Nat) : R), (numbers i : R)].getD c.val 0

/-- A token for each of the cells from `first` on. It knows nothing of the machine's rules. -/
def tapeTokens (first : Int) (cells : Nat) (c : Configuration n k) : Tokens R cells 6 :=
  rowTokens fun i => (cellAt c (first + i.val)).code

end AttnProof.BP
