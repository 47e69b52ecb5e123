import AttnProof.BP.Spec.Rounding

/-!
# Sums and products in rounded logarithms

The machine holds the logarithm of each number, and `none`, which is −∞, for zero. The assumption on
its `exp`, `log` and `log1p` is that they meet the same precision `p` as its arithmetic. So `p` is
a few units in the last place, and not a half.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- `high + log1p (exp (low - high))`, with each of its four steps rounded. -/
def AddsInLogs (p : Precision R) (high low result : R) : Prop :=
  low ≤ high ∧ ∃ gap power rest, p.Rounds (low - high) gap ∧ p.Rounds (exp gap) power ∧
    p.Rounds (log (1 + power)) rest ∧ p.Rounds (high + rest) result

/-- A machine of precision `p` may get this logarithm for the expression, without ever holding one
of more than `largest` in size. -/
inductive Expression.YieldsLog (p : Precision R) (largest : R) : Expression R → Option R → Prop
  | zero {count : Nat} : YieldsLog p largest (leaf 0 count) none
  | one : YieldsLog p largest (leaf 1 0) (some 0)
  | leaf {x entered result : R} {count : Nat} : 0 < x →
    p.inRange.RoundsTimes (count + 1) x entered → p.Rounds (log entered) result →
    abs result ≤ largest → YieldsLog p largest (leaf x (count + 1)) (some result)
  | sum {a b : Expression R} {x y result : R} :
    YieldsLog p largest a (some x) → YieldsLog p largest b (some y) →
    AddsInLogs p x y result ∨ AddsInLogs p y x result → abs result ≤ largest →
    YieldsLog p largest (sum a b) (some result)
  | sumWithZero {a b : Expression R} {x y : Option R} :
    YieldsLog p largest a x → YieldsLog p largest b y → x = none ∨ y = none →
    YieldsLog p largest (sum a b) (x.or y)
  | product {a b : Expression R} {x y result : R} :
    YieldsLog p largest a (some x) → YieldsLog p largest b (some y) → p.Rounds (x + y) result →
    abs result ≤ largest → YieldsLog p largest (product a b) (some result)
  | productWithZero {a b : Expression R} {x y : Option R} :
    YieldsLog p largest a x → YieldsLog p largest b y → x = none ∨ y = none →
    YieldsLog p largest (product a b) none

/-- `weight` is `exp (logarithm - peak)`, with both steps rounded. -/
def LeavesLogs (p : Precision R) (peak : R) : Option R → R → Prop
  | none, weight => weight = 0
  | some logarithm, weight => ∃ gap, p.Rounds (logarithm - peak) gap ∧ p.Rounds (exp gap) weight

/-- The error of a marginal, with `roundings` and `states` as in `roundingErrorBound`. -/
def logRoundingErrorBound {R : Type} [OrderedField R] (relative : R) (roundings states : Nat)
    (largest : R) : R :=
  24 * ((roundings + states + 1 : Nat) : R) * relative * (largest + 2)

end AttnProof.BP
