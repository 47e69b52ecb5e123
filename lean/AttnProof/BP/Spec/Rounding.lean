import AttnProof.BP.Spec.SoftEvidence
import AttnProof.Foundation.Rounding

/-!
# Sums and products in rounded arithmetic

What a machine may compute is a relation, so each operation may round in its own way, or not at all.
There is no largest number here: the theorems are about runs in which nothing overflows.
-/
namespace AttnProof.BP

/-- A result that is used twice is written twice. -/
inductive Expression (R : Type)
  /-- A number, and how often it is rounded on its way into the machine. -/
  | leaf (value : R) (roundings : Nat)
  | sum (left right : Expression R)
  | product (left right : Expression R)
  /-- A multiplication that is exact, such as one by a power of 2. -/
  | scaled (factor : R) (inner : Expression R)

/-- The sum of these terms, in any order and with any brackets. -/
inductive Expression.SumOf {R : Type} : Expression R → List (Expression R) → Prop
  | single (term : Expression R) : SumOf term [term]
  | join {left right : Expression R} {first second terms : List (Expression R)} :
    SumOf left first → SumOf right second → (first ++ second).Perm terms →
      SumOf (.sum left right) terms

variable {R : Type} [OrderedField R]

namespace Expression

def value : Expression R → R
  | leaf x _ => x
  | sum a b => a.value + b.value
  | product a b => a.value * b.value
  | scaled factor a => factor * a.value

def Nonneg : Expression R → Prop
  | leaf x _ => 0 ≤ x
  | sum a b | product a b => a.Nonneg ∧ b.Nonneg
  | scaled factor a => 0 ≤ factor ∧ a.Nonneg

/-- A machine of precision `p` may get this number for the expression. -/
inductive Yields (p : Precision R) : Expression R → R → Prop
  | leaf {x result : R} {count : Nat} : p.RoundsTimes count x result →
    Yields p (leaf x count) result
  | sum {a b : Expression R} {x y result : R} :
    Yields p a x → Yields p b y → p.Rounds (x + y) result → Yields p (sum a b) result
  | product {a b : Expression R} {x y result : R} :
    Yields p a x → Yields p b y → p.Rounds (x * y) result → Yields p (product a b) result
  | scaled {a : Expression R} {factor x : R} : Yields p a x → Yields p (scaled factor a)
    (factor * x)

/-- The most roundings that any one term goes through, once the brackets are multiplied out. -/
def roundings : Expression R → Nat
  | leaf _ count => count
  | sum a b => max a.roundings b.roundings + 1
  | product a b => a.roundings + b.roundings + 1
  | scaled _ a => a.roundings

/-- If every rounding added `underflow`, the value would grow by this many times `underflow`. -/
def sensitivity (underflow : R) : Expression R → R
  | leaf _ count => count
  | sum a b => a.sensitivity underflow + b.sensitivity underflow + 1
  | product a b => a.sensitivity underflow * (b.value + underflow * b.sensitivity underflow) +
      a.value * b.sensitivity underflow + 1
  | scaled factor a => factor * a.sensitivity underflow

end Expression

/-- The expressions `masses` are the masses of the states of `v`, up to a common positive factor. -/
structure FactorGraph.HasMasses (graph : FactorGraph R) (soft : SoftEvidence R) (v : Nat)
    (masses : Nat → Expression R) (scale : R) : Prop where
  positive : 0 < scale
  nonneg : ∀ state < graph.sizes.getD v 0, (masses state).Nonneg
  value : ∀ state < graph.sizes.getD v 0,
    (masses state).value = scale * graph.softMassAt soft v state

/-- `answer` is what comes of adding up the first `states` of these numbers, in any order, to
`total`, and dividing that of `state` by it. The sum is taken at precision `p`, and the division at
`last`. -/
def Normalises (p last : Precision R) (numbers : Nat → R) (states state : Nat) (total answer : R) :
    Prop :=
  (∃ order : Expression R, order.SumOf ((List.range states).map fun s => .leaf (numbers s) 0) ∧
    order.Yields p total) ∧ last.Rounds (numbers state / total) answer

/-- The sensitivity of the first `states` of these masses, of the steps that add them up, and of a
`total` that is computed beside them. -/
def jointSensitivity (underflow : R) (masses : Nat → Expression R) (states : Nat)
    (total : Expression R) : R :=
  (∑ s ∈ List.range states, (masses s).sensitivity underflow) + (states : R) +
    total.sensitivity underflow

/-- The error of a marginal, if no term of a mass has been rounded more than `roundings` times, and
its variable has `states` states. `exposure` is the masses' sensitivity, times the underflow error,
over their computed total. -/
def roundingErrorBound (p : Precision R) (roundings states : Nat) (exposure : R) : R :=
  3 * ((roundings + states : Nat) : R) * p.relative + 5 * exposure + p.underflow

namespace Circuit

/-- Token `i` as an expression, unfolded to this depth. Each leaf is rounded `entering` times. -/
def expression (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R)
    (entering : Nat) (depth i : Nat) : Expression R :=
  match circuit.wire i, depth with
  | .gate .sum left right, depth + 1 => .sum (circuit.expression graph soft entering depth left)
      (circuit.expression graph soft entering depth right)
  | .gate .product left right, depth + 1 =>
    .product (circuit.expression graph soft entering depth left)
      (circuit.expression graph soft entering depth right)
  | _, _ => .leaf ((circuit.leaves.getD i .zero).softValue graph soft) entering

/-- `numbers` is what a machine of precision `p` holds once it has evaluated every gate. -/
structure RoundedRun (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R)
    (p : Precision R) (entering : Nat) (numbers : Nat → R) : Prop where
  leaf : ∀ i < circuit.leaves.length,
    p.RoundsTimes entering ((circuit.leaves.getD i .zero).softValue graph soft) (numbers i)
  sum : ∀ i left right, circuit.wire i = .gate .sum left right →
    p.Rounds (numbers left + numbers right) (numbers i)
  product : ∀ i left right, circuit.wire i = .gate .product left right →
    p.Rounds (numbers left * numbers right) (numbers i)

/-- The token that holds the mass of this state of `v`. -/
def output (circuit : Circuit) (v state : Nat) : Nat := (circuit.outputs.getD v []).getD state 0

end Circuit
end AttnProof.BP
