import AttnProof.BP.Spec.Weights

/-! # The constructed feed-forward in closed form, on an arbitrary vector -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- The value of a linear form at `x`. -/
def Form.eval (form : Form) (x : Vec R 14) : R := ∑ term ∈ form, (term.1 : R) * x term.2

theorem Form.dot_row (form : Form) (x : Vec R 14) : dot form.row x = form.eval x := by
  simp only [dot, Form.row, sum_mul]
  rw [sum_comm]
  exact sum_congr fun term _ => by rw [sum_fin_eq_single term.2] <;> grind

theorem Form.eval_negated (form : Form) (x : Vec R 14) :
    Form.eval (form.map fun term => (-term.1, term.2)) x = -form.eval x := by
  induction form <;> simp_all [Form.eval, Ring.intCast_neg] <;> grind

/-- What a list of hidden units adds to `slot`. -/
def unitsOutput (units : List HiddenUnit) (x : Vec R 14) (slot : Fin 14) : R :=
  ∑ unit ∈ units, if unit.target = slot then
    relu (unit.gate.eval x) * softplus (unit.up.eval x) / (unit.divisor : R) else 0

variable (x : Vec R 14) (slot : Fin 14)

theorem feedForward_eq_unitsOutput :
    gateLayer.feedForward.apply x slot = unitsOutput hiddenUnits x slot := by
  have listed : hiddenUnits = (List.finRange 29).map fun u => hiddenUnits[u.val]! := by rfl
  rw [unitsOutput, listed, sum_map]
  refine sum_congr fun u _ => ?_
  simp only [gateLayer, mulVec, Form.dot_row]
  generalize hiddenUnits[u.val]! = unit
  grind

theorem unitsOutput_append (units more : List HiddenUnit) :
    unitsOutput (units ++ more) x slot = unitsOutput units x slot + unitsOutput more x slot :=
  sum_append

theorem unitsOutput_single (gate up : Form) (target : Fin 14) :
    unitsOutput [⟨gate, up, target, 1⟩] x slot =
      if target = slot then relu (gate.eval x) * softplus (up.eval x) else 0 := by
  simp only [unitsOutput, sum_cons, sum_nil, Ring.intCast_one]
  grind

theorem unitsOutput_linearUnits (gate up : Form) (target : Fin 14) (divisor : Int) :
    unitsOutput (linearUnits gate up target divisor) x slot =
      if target = slot then relu (gate.eval x) * up.eval x / (divisor : R) else 0 := by
  have := softplus_sub_softplus_neg (up.eval x)
  simp only [unitsOutput, linearUnits, sum_cons, sum_nil, Form.eval_negated, Ring.intCast_neg,
    Field.div_eq_mul_inv, Field.inv_neg]
  generalize (divisor : R)⁻¹ = scale
  grind

theorem unitsOutput_flagUnits (gate : Form) (target : Fin 14) (sign : Int) :
    unitsOutput (flagUnits gate target sign) x slot =
      if target = slot then relu (gate.eval x) * x Slot.one / (sign : R) else 0 := by
  have : Form.eval [(1024, Slot.one)] x = 1024 * x Slot.one := by simp [Form.eval]; grind
  rw [flagUnits, unitsOutput_linearUnits, this, Ring.intCast_mul]
  simp only [Field.div_eq_mul_inv, Field.inv_mul]
  generalize (sign : R)⁻¹ = scale
  grind

/-! Five switches decide what is written. On a token whose flags are 0 or 1, each is 0 or 1. -/
namespace Switch
open Slot

/-- The token is of the given kind, and neither operand is zero. -/
def both (x : Vec R 14) (kind : Fin 14) : R := relu (x kind + x leftFlag + x rightFlag - 2 * x one)

/-- The token is a sum whose left operand is not zero. -/
def sumWithLeft (x : Vec R 14) : R := relu (x isSum + x leftFlag - x one)

/-- The token is a sum, and only its right operand is not zero. -/
def sumOfRightAlone (x : Vec R 14) : R := relu (x isSum - x leftFlag + x rightFlag - x one)

/-- The token is not a leaf. -/
def isGate (x : Vec R 14) : R := relu (x isSum + x isProduct + x isQuotient)

/-- The token is not a leaf, and its old number is not zero. -/
def isNonzeroGate (x : Vec R 14) : R := relu (x isSum + x isProduct + x isQuotient + x flag - x one)

end Switch

/-- The feed-forward with each pair of softplus units replaced by the linear term that it makes. -/
private def closedFeedForward (x : Vec R 14) (slot : Fin 14) : R :=
  open Slot Switch in
  if Slot.log = slot then
    both x isSum * softplus (x rightLog - x leftLog) + sumWithLeft x * x leftLog +
      sumOfRightAlone x * x rightLog + both x isProduct * (x leftLog + x rightLog) +
      both x isQuotient * (x leftLog - x rightLog) - isGate x * x Slot.log
  else if flag = slot then
    (sumWithLeft x + sumOfRightAlone x + both x isProduct + both x isQuotient - isNonzeroGate x) *
      x one
  else if leftLog = slot ∨ rightLog = slot then -(relu (x one) * x slot)
  else if leftFlag = slot ∨ rightFlag = slot then -(relu (x slot) * x one)
  else 0

private theorem feedForward_eq_closed :
    gateLayer.feedForward.apply x slot = closedFeedForward x slot := by
  have one (a : R) : a / 1 = a := by grind
  have minusOne (a : R) : a / -1 = -a := by grind
  rw [feedForward_eq_unitsOutput]
  simp only [hiddenUnits, unitsOutput_append, unitsOutput_single, unitsOutput_linearUnits,
    unitsOutput_flagUnits]
  -- Both sides are brought to sums bracketed to the left, so that the arguments of `relu` match.
  simp only [closedFeedForward, Switch.both, Switch.sumWithLeft, Switch.sumOfRightAlone,
    Switch.isGate, Switch.isNonzeroGate, Form.eval, List.cons_append, List.nil_append, sum_cons,
    sum_nil, Ring.intCast_neg, Ring.intCast_one, Ring.neg_mul, Semiring.one_mul,
    Semiring.add_zero, Ring.sub_eq_add_neg, ← Semiring.add_assoc, one, minusOne]
  clear one minusOne
  revert slot
  simp [Fin.forall_fin_succ]
  grind

open Slot Switch

theorem feedForward_log : gateLayer.feedForward.apply x Slot.log =
    both x isSum * softplus (x rightLog - x leftLog) + sumWithLeft x * x leftLog +
      sumOfRightAlone x * x rightLog + both x isProduct * (x leftLog + x rightLog) +
      both x isQuotient * (x leftLog - x rightLog) - isGate x * x Slot.log :=
  feedForward_eq_closed x _

theorem feedForward_flag : gateLayer.feedForward.apply x flag =
    (sumWithLeft x + sumOfRightAlone x + both x isProduct + both x isQuotient - isNonzeroGate x) *
      x one :=
  feedForward_eq_closed x _

theorem feedForward_leftLog : gateLayer.feedForward.apply x leftLog = -(relu (x one) * x leftLog) :=
  feedForward_eq_closed x _

theorem feedForward_leftFlag :
    gateLayer.feedForward.apply x leftFlag = -(relu (x leftFlag) * x one) :=
  feedForward_eq_closed x _

theorem feedForward_rightLog :
    gateLayer.feedForward.apply x rightLog = -(relu (x one) * x rightLog) :=
  feedForward_eq_closed x _

theorem feedForward_rightFlag :
    gateLayer.feedForward.apply x rightFlag = -(relu (x rightFlag) * x one) :=
  feedForward_eq_closed x _

/-- The position code, the pointers and the kind are never written. -/
theorem feedForward_wiring {slot : Fin 14} (wiring : slot < Slot.log) :
    gateLayer.feedForward.apply x slot = 0 := by
  rw [feedForward_eq_closed, closedFeedForward]
  iterate 4 rw [if_neg (by grind)]

end AttnProof.BP
