import AttnProof.BP.Spec.FactorGraph
import AttnProof.BP.Spec.Token

/-!
# Prompts and their readout

A `Circuit` holds no numbers of the network, only indices. All that happens outside the layers is
here: the prompt takes the log of an entry and tests it for zero, and the readout normalises.
-/
namespace AttnProof.BP

/-- Where a leaf token gets its number. -/
inductive Source
  | zero
  /-- 1 if the evidence leaves this state of variable `v` open, and 0 if not. -/
  | indicator (v state : Nat)
  | entry (factor index : Nat)
  deriving DecidableEq, Repr

/-- The leaves are the first tokens, and the gates follow them. -/
structure Circuit where
  leaves : List Source
  gates : List (Operation × Nat × Nat)
  /-- For each variable, the token to read for each of its states. -/
  outputs : List (List Nat)
  /-- How many passes of the layer to make. -/
  depth : Nat

def Circuit.size (circuit : Circuit) : Nat := circuit.leaves.length + circuit.gates.length

def Circuit.wire (circuit : Circuit) (i : Nat) : Wire :=
  if i < circuit.leaves.length then .leaf
  else match circuit.gates[i - circuit.leaves.length]? with
    | some (operation, left, right) => .gate operation left right
    | none => .leaf

variable {R : Type} [ExpLogField R]

/-- Evidence changes nothing but the flags of the indicators. -/
def Source.number (graph : FactorGraph R) (evidence : Evidence) : Source → LogNumber R
  | .zero => ⟨0, false⟩
  | .indicator v state => ⟨0, ∀ seen ∈ evidence, seen.1 = v → seen.2 = state⟩
  | .entry factor index =>
    let entry := (graph.factors.getD factor ⟨[], []⟩).entries.getD index 0
    if entry = 0 then ⟨0, false⟩ else ⟨log entry, true⟩

/-- The transformer's input. Every gate starts at zero. -/
def Circuit.prompt (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence) :
    Tokens R circuit.size 14 :=
  tokens circuit.size circuit.wire fun i => (circuit.leaves.getD i .zero).number graph evidence

/-- The number that token `i` holds. -/
def readToken {n : Nat} (x : Tokens R n 14) (i : Nat) : R :=
  if h : i < n then (if 1 / 2 < x ⟨i, h⟩ Slot.flag then exp (x ⟨i, h⟩ Slot.log) else 0) else 0

/-- Run `layer` on the prompt, and take a softmax over the non-zero output tokens of `v`. -/
def Circuit.answer {k hidden : Nat} (circuit : Circuit) (layer : Layer R 14 k hidden)
    (rule : Attention R circuit.size) (graph : FactorGraph R) (evidence : Evidence)
    (v state : Nat) : R :=
  let final := layer.run rule circuit.depth (circuit.prompt graph evidence)
  let outputs := circuit.outputs.getD v []
  readToken final (outputs.getD state circuit.size) / (∑ i ∈ outputs, readToken final i)

/-- What a circuit may depend on: the numbers of states, and the scopes. -/
def FactorGraph.shape (graph : FactorGraph R) : List Nat × List (List Nat) :=
  (graph.sizes, graph.factors.map (·.scope))

end AttnProof.BP
