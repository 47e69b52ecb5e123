import AttnProof.BP.Spec.Circuit

/-!
# Soft evidence

Each state of each variable gets a weight, its likelihood. An observation is the case in which the
weights are 0 and 1. The prompt holds the weights in its indicator leaves.
-/
namespace AttnProof.BP

/-- The weight of each state of each variable. -/
abbrev SoftEvidence (R : Type) := Nat → Nat → R

section
variable {R : Type} [OrderedField R]

def SoftEvidence.Nonneg (soft : SoftEvidence R) : Prop := ∀ v state, 0 ≤ soft v state

/-- Weight 1 for a state that the observations leave open, and 0 for the others. -/
def Evidence.toSoft (evidence : Evidence) : SoftEvidence R :=
  fun v state => if ∀ seen ∈ evidence, seen.1 = v → seen.2 = state then 1 else 0

namespace FactorGraph

/-- The weight of an assignment, times the soft weight of each of its states. -/
def softWeight (graph : FactorGraph R) (soft : SoftEvidence R) (x : Assignment) : R :=
  graph.weight x * (∏ v ∈ List.range graph.sizes.length, soft v (x.getD v 0))

/-- The probability of the evidence, if the graph is a Bayesian network. -/
def softMass (graph : FactorGraph R) (soft : SoftEvidence R) : R :=
  ∑ x ∈ assignments graph.sizes, graph.softWeight soft x

/-- The part of the mass in which variable `v` is in `state`. -/
def softMassAt (graph : FactorGraph R) (soft : SoftEvidence R) (v state : Nat) : R :=
  ∑ x ∈ assignments graph.sizes, if x[v]? = some state then graph.softWeight soft x else 0

def softPosterior (graph : FactorGraph R) (soft : SoftEvidence R) (v state : Nat) : R :=
  graph.softMassAt soft v state / graph.softMass soft

end FactorGraph

/-- The number that a leaf stands for. -/
def Source.softValue (graph : FactorGraph R) (soft : SoftEvidence R) : Source → R
  | .zero => 0
  | .indicator v state => soft v state
  | .entry factor index => (graph.factors.getD factor ⟨[], []⟩).entries.getD index 0

end

variable {R : Type} [ExpLogField R]

def LogNumber.ofValue (value : R) : LogNumber R :=
  if value = 0 then ⟨0, false⟩ else ⟨AttnProof.log value, true⟩

/-- The transformer's input. Every gate starts at zero. -/
def Circuit.softPrompt (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R) :
    Tokens R circuit.size 14 :=
  tokens circuit.size circuit.wire fun i =>
    .ofValue ((circuit.leaves.getD i .zero).softValue graph soft)

/-- The number that token `i` holds after `circuit.depth` passes of `gateLayer`. -/
def Circuit.reads (circuit : Circuit) (rule : Attention R circuit.size) (graph : FactorGraph R)
    (soft : SoftEvidence R) (i : Nat) : R :=
  readToken (gateLayer.run rule circuit.depth (circuit.softPrompt graph soft)) i

/-- The output token of `state`, as a share of all the output tokens of `v`. -/
def Circuit.softAnswer (circuit : Circuit) (rule : Attention R circuit.size) (graph : FactorGraph R)
    (soft : SoftEvidence R) (v state : Nat) : R :=
  let outputs := circuit.outputs.getD v []
  circuit.reads rule graph soft (outputs.getD state circuit.size) /
    (∑ i ∈ outputs, circuit.reads rule graph soft i)

end AttnProof.BP
