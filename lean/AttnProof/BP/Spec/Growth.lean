import AttnProof.BP.Spec.SoftEvidence

/-!
# How fast errors grow in a circuit

In logarithms, a sum passes on the larger of its operands' errors, and a product or a quotient
passes on both. Each gate adds an error of its own. The *growth* of a token counts these.
-/
namespace AttnProof.BP

def Operation.grow : Operation → Nat → Nat → Nat
  | .sum, a, b => max a b + 1
  | _, a, b => a + b + 1

/-- Token `i` lies on no cycle, and its growth is at most the second number. A leaf has growth 1. -/
inductive Circuit.Grows (circuit : Circuit) : Nat → Nat → Prop
  | leaf {i growth : Nat} : i < circuit.leaves.length → 1 ≤ growth → Grows circuit i growth
  | gate {i left right a b growth : Nat} {operation : Operation} :
    circuit.wire i = .gate operation left right → Grows circuit left a → Grows circuit right b →
      operation.grow a b ≤ growth → Grows circuit i growth

def Circuit.GrowthAtMost (circuit : Circuit) (growth : Nat) : Prop :=
  ∀ i < circuit.size, circuit.Grows i growth

/-- The largest growth of a token, in one sweep. It is `none` if a gate does not point back. -/
def Circuit.growth? (circuit : Circuit) : Option Nat :=
  let step (known : Array Nat) (gate : Operation × Nat × Nat) : Option (Array Nat) :=
    match known[gate.2.1]?, known[gate.2.2]? with
    | some a, some b => some (known.push (gate.1.grow a b))
    | _, _ => none
  (circuit.gates.foldlM step (Array.replicate circuit.leaves.length 1)).map fun known =>
    known.toList.max?.getD 0

variable {R : Type} [ExpLogField R]

/-- No entry or soft weight, other than zero, has a logarithm of more than `largestLog` in size. -/
structure FactorGraph.LogsAtMost (graph : FactorGraph R) (soft : SoftEvidence R) (largestLog : R) :
    Prop where
  nonneg : 0 ≤ largestLog
  entries : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries,
    entry ≠ 0 → abs (log entry) ≤ largestLog
  weights : ∀ v state, soft v state ≠ 0 → abs (log (soft v state)) ≤ largestLog

/-- How far softmax can move an answer. The number of passes does not enter. -/
def stableErrorBound (tokens growth : Nat) (largestLog sharpness : R) : R :=
  20 * (tokens : R) * (growth : R) ^ 3 * (1 + largestLog) * exp (-sharpness)

/-- Both numbers are zero, or neither is and their logarithms differ by at most `error`. -/
def LogsWithin (error a b : R) : Prop := (a = 0 ↔ b = 0) ∧ abs (log a - log b) ≤ error

end AttnProof.BP
