import AttnProof.Foundation.TuringMachine
import AttnProof.Preisach.Spec.Machines.TwoStack

/-!
# A Turing machine as a two-stack machine

The control state holds the Turing machine's state and the scanned symbol. The stacks hold the tape
on either side, nearest cell on top.
-/
namespace AttnProof.Preisach.Machines

variable {n k : Nat}

def control (q : Fin n) (scanned : Fin k) : Fin (n * k) :=
  ⟨q * k + scanned, Nat.lt_of_lt_of_le (Nat.add_lt_add_left scanned.isLt _)
    (Nat.succ_mul .. ▸ Nat.mul_le_mul_right k q.isLt)⟩

def stateOf (c : Fin (n * k)) : Fin n :=
  ⟨c / k, Nat.div_lt_of_lt_mul (Nat.mul_comm n k ▸ c.isLt)⟩

def scannedOf (c : Fin (n * k)) : Fin k := ⟨c % k, Nat.mod_lt _ (Nat.pos_of_lt_mul_left c.isLt)⟩

namespace TuringMachine
variable (M : TuringMachine n k)

/-- `s` gives the state of `c` and its whole tape, as seen from the head. -/
def Represents (s : Stacks (n * k) k) (c : Configuration n k) : Prop :=
  s.state = control c.state (c.tape c.head) ∧
  (∀ i : Nat, s.left.getD i M.blank = c.tape (c.head - 1 - i)) ∧
  ∀ i : Nat, s.right.getD i M.blank = c.tape (c.head + 1 + i)

def toStacks : StackMachine (n * k) k where
  rule c left right := (M.rule (stateOf c) (scannedOf c)).map fun
    | (write, .left, next) => (control next (left.getD M.blank), .pop, .push write)
    | (write, .stay, next) => (control next write, .keep, .keep)
    | (write, .right, next) => (control next (right.getD M.blank), .push write, .pop)

/-- The first control state takes the word's first symbol, and leaves the rest to the stack. -/
def firstControl (word : List (Fin k)) : Fin (n * k) := control M.start (word.headD M.blank)

end TuringMachine
end AttnProof.Preisach.Machines
