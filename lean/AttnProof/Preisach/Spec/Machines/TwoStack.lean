/-! # Machines with `n` states and two stacks of `k` symbols. A stack lists its top first. -/
namespace AttnProof.Preisach.Machines

variable {n k : Nat}

inductive Op (k : Nat) | keep | pop | push (symbol : Fin k)

def Op.apply : Op k → List (Fin k) → List (Fin k)
  | keep, stack => stack
  | pop, stack => stack.tail
  | push a, stack => a :: stack

/-- A rule sees the state and the top of each stack, or that it is empty. It gives the next state
and what to do to each stack. With no rule, the machine halts. -/
structure StackMachine (n k : Nat) where
  rule : Fin n → Option (Fin k) → Option (Fin k) → Option (Fin n × Op k × Op k)

structure Stacks (n k : Nat) where
  state : Fin n
  left : List (Fin k)
  right : List (Fin k)

namespace StackMachine
variable (M : StackMachine n k)

def step (c : Stacks n k) : Stacks n k :=
  match M.rule c.state c.left.head? c.right.head? with
  | none => c
  | some (next, onLeft, onRight) => ⟨next, onLeft.apply c.left, onRight.apply c.right⟩

/-- The state and stacks after `t` steps. At first the word is the right stack. -/
def run (start : Fin n) (word : List (Fin k)) : (t : Nat) → Stacks n k
  | 0 => ⟨start, [], word⟩
  | t + 1 => M.step (run start word t)

def halted (c : Stacks n k) : Bool := (M.rule c.state c.left.head? c.right.head?).isNone

def Halts (start : Fin n) (word : List (Fin k)) : Prop := ∃ t, M.halted (M.run start word t)

end StackMachine
end AttnProof.Preisach.Machines
