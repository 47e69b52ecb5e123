import AttnProof.BP.Spec.CeilLog
import AttnProof.BP.Spec.Token

/-! # Circuits whose gates have any number of inputs -/
namespace AttnProof.BP

/-- A gate lists at least one node. `Op` is the type of the names of operations. -/
structure Dag.Gate (Op : Type) where
  operation : Op
  first : Nat
  rest : List Nat

/-- The inputs are the first nodes, and the gates follow them. -/
structure Dag (Op : Type) where
  inputs : Nat
  gates : List (Dag.Gate Op)

namespace Dag
variable {Op α : Type}

def Gate.operands (gate : Gate Op) : List Nat := gate.first :: gate.rest

/-- Combine what is known of the operands, from left to right. -/
def Gate.fold (gate : Gate Op) (combine : α → α → α) (known : Nat → α) : α :=
  (gate.rest.map known).foldl combine (known gate.first)

def size (dag : Dag Op) : Nat := dag.inputs + dag.gates.length

/-- Every gate lists only earlier nodes. -/
def Acyclic (dag : Dag Op) : Prop :=
  ∀ placed ∈ dag.gates.zipIdx dag.inputs, ∀ j ∈ placed.1.operands, j < placed.2

def FanInAtMost (dag : Dag Op) (k : Nat) : Prop := ∀ gate ∈ dag.gates, gate.operands.length ≤ k

def TwoInput (dag : Dag Op) : Prop := ∀ gate ∈ dag.gates, gate.operands.length = 2

/-- Label the inputs by `start`, and then each gate in turn by `rule`. -/
def label (dag : Dag Op) (rule : Gate Op → (Nat → α) → α) (start : Nat → α) : Nat → α :=
  (dag.gates.zipIdx dag.inputs).foldl
    (fun known placed j => if j = placed.2 then rule placed.1 known else known j) start

/-- The value of each node on the inputs `x`, when `meaning` says what the operations do. -/
def value (dag : Dag Op) (meaning : Op → α → α → α) (x : Nat → α) : Nat → α :=
  dag.label (fun gate => gate.fold (meaning gate.operation)) x

/-- The most gates on any path from an input to each node. -/
def depthOf (dag : Dag Op) : Nat → Nat :=
  dag.label (fun gate known => gate.fold max known + 1) fun _ => 0

def DepthAtMost (dag : Dag Op) (d : Nat) : Prop := ∀ i < dag.size, dag.depthOf i ≤ d

/-- Node `i` of a circuit of two-input gates, as a token is wired. -/
def wire (dag : Dag Operation) (i : Nat) : Wire :=
  if i < dag.inputs then .leaf
  else match dag.gates[i - dag.inputs]? with
    | some ⟨operation, left, [right]⟩ => .gate operation left right
    | _ => .leaf

/-- One token for each node. The inputs hold `x`, and every gate starts at zero. -/
def prompt {R : Type} [ExpLogField R] (dag : Dag Operation) (x : Nat → R) : Tokens R dag.size 14 :=
  tokens dag.size dag.wire fun i =>
    if i < dag.inputs ∧ x i ≠ 0 then ⟨log (x i), true⟩ else ⟨0, false⟩

end Dag
end AttnProof.BP
