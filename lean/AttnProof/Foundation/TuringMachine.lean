/-! # Turing machines with `n` states and `k` symbols, on a tape that is infinite both ways -/
namespace AttnProof.Preisach.Machines

inductive Move | left | stay | right

def Move.offset : Move → Int
  | left => -1
  | stay => 0
  | right => 1

/-- A rule gives the symbol to write, the move and the next state. With none, the machine halts. -/
structure TuringMachine (n k : Nat) where
  start : Fin n
  blank : Fin k
  rule : Fin n → Fin k → Option (Fin k × Move × Fin n)

structure Configuration (n k : Nat) where
  state : Fin n
  head : Int
  tape : Int → Fin k

namespace TuringMachine
variable {n k : Nat} (M : TuringMachine n k)

def step (c : Configuration n k) : Configuration n k :=
  match M.rule c.state (c.tape c.head) with
  | none => c
  | some (write, move, next) =>
    ⟨next, c.head + move.offset, fun i => if i = c.head then write else c.tape i⟩

/-- The configuration after `t` steps. At first the head is on the word's first symbol. -/
def run (word : List (Fin k)) : (t : Nat) → Configuration n k
  | 0 => ⟨M.start, 0, fun i => if 0 ≤ i then word.getD i.toNat M.blank else M.blank⟩
  | t + 1 => M.step (run word t)

def halted (c : Configuration n k) : Bool := (M.rule c.state (c.tape c.head)).isNone

def Halts (word : List (Fin k)) : Prop := ∃ t, M.halted (M.run word t)

end TuringMachine
end AttnProof.Preisach.Machines
