/-!
# Ordered fields, with and without `exp` and `log`

Every analytic theorem is stated for an arbitrary `ExpLogField`. `Foundation/Real.lean` constructs
the real numbers as one, so the theorems are not vacuous; any other model of the reals will do.
As everywhere in Lean, `x / 0 = 0`.
-/
namespace AttnProof
open Lean.Grind

/-- A linearly ordered field. Comparisons are decidable so that definitions run at `Rat`. -/
class OrderedField (R : Type) extends Field R, LE R, LT R where
  [isLinearOrder : Std.IsLinearOrder R]
  [lawfulOrderLT : Std.LawfulOrderLT R]
  [orderedRing : OrderedRing R]
  [decidableEq : DecidableEq R]
  [decidableLE : DecidableLE R]
  [decidableLT : DecidableLT R]

attribute [instance_reducible] OrderedField.decidableEq OrderedField.decidableLE
  OrderedField.decidableLT
attribute [scoped instance 100] OrderedField.isLinearOrder OrderedField.lawfulOrderLT
  OrderedField.orderedRing OrderedField.decidableEq OrderedField.decidableLE
  OrderedField.decidableLT Semiring.natCast Ring.intCast

scoped instance : OrderedField Rat := {}

/-- An ordered field with an exponential and a logarithm. On the reals these three laws leave
only the usual `exp`, and the usual `log` on positive numbers. -/
class ExpLogField (R : Type) extends OrderedField R where
  exp : R → R
  log : R → R
  exp_add (a b : R) : exp (a + b) = exp a * exp b
  add_one_le_exp (a : R) : a + 1 ≤ exp a
  exp_log {a : R} : 0 < a → exp (log a) = a

export ExpLogField (exp log exp_add add_one_le_exp exp_log)

variable {R : Type} [OrderedField R]

/-- The absolute value. -/
def abs (a : R) : R := if 0 ≤ a then a else -a

/-- A rational number as an element of any ordered field. -/
def ofRat (q : Rat) : R := (q.num : R) / (q.den : R)

end AttnProof
