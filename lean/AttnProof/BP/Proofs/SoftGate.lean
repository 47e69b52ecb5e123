import AttnProof.BP.Proofs.GatePass
import AttnProof.Foundation.Softplus

/-!
# Gates on flags between 0 and 1

Under softmax a head fetches an average, so the flags are no longer 0 or 1. They stay between the
two, and what a gate writes is Lipschitz in what it fetches.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- The flag that a gate writes, from the flags `p` and `q` of its operands. -/
def Operation.softFlag : Operation → R → R → R
  | .sum, p, q => p + relu (q - p)
  | _, p, q => relu (p + q - 1)

/-- The logarithm that a gate writes, from the operands `a` and `b` with flags `p` and `q`. -/
def Operation.softLog : Operation → R → R → R → R → R
  | .sum, a, p, b, q => relu (p + q - 1) * softplus (b - a) + p * a + relu (q - p) * b
  | .product, a, p, b, q => relu (p + q - 1) * (a + b)
  | .quotient, a, p, b, q => relu (p + q - 1) * (a - b)

theorem Operation.combine_eq_soft (operation : Operation) (a b : LogNumber R) :
    flagOf (operation.combine a b).nonzero =
      operation.softFlag (flagOf a.nonzero : R) (flagOf b.nonzero) ∧
    (operation.combine a b).log =
      operation.softLog a.log (flagOf a.nonzero) b.log (flagOf b.nonzero) := by
  have : relu (0 + 0 - 1 : R) = 0 ∧ relu (0 + 1 - 1 : R) = 0 ∧ relu (1 + 0 - 1 : R) = 0 ∧
    relu (1 + 1 - 1 : R) = 1 ∧ relu (0 - 0 : R) = 0 ∧ relu (0 - 1 : R) = 0 ∧
    relu (1 - 0 : R) = 1 ∧ relu (1 - 1 : R) = 0 := by grind [relu]
  obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;> cases operation <;>
    simp [combine, softFlag, softLog, flagOf, this] <;> clear this <;> grind

/-- A switch between 0 and 1 times a number, when both are a little off. -/
theorem abs_switched_sub_le {s t u w switchError error size : R} (on : 0 ≤ s ∧ s ≤ 1)
    (switch : abs (s - t) ≤ switchError) (close : abs (u - w) ≤ error) (small : abs w ≤ size) :
    abs (s * u - t * w) ≤ error + switchError * size := by
  have first := mul_le_mul (abs_le.mpr ⟨by grind, on.2⟩) close (abs_nonneg s) (abs_nonneg _)
  have second := mul_le_mul switch small (abs_nonneg _) (abs_nonneg _)
  have triangle := abs_add_le (s * (u - w)) ((s - t) * w)
  rw [abs_mul, abs_mul, show s * (u - w) + (s - t) * w = s * u - t * w by grind] at triangle
  grind

/-- The pair `log`, `flag` stands for `number`, whose logarithm is less than `scale` in size. -/
structure LogNumber.Near (number : LogNumber R) (scale error log flag : R) : Prop where
  between : 0 ≤ flag ∧ flag ≤ 1
  flag_close : abs (flag - flagOf number.nonzero) ≤ error
  log_close : abs (log - number.log) ≤ scale * error
  small : abs number.log + 1 ≤ scale

namespace LogNumber.Near

variable {a b : LogNumber R} {scale error x p y q : R}

theorem nonneg (near : a.Near scale error x p) : 1 ≤ scale ∧ 0 ≤ error :=
  ⟨by have := near.small; have := abs_nonneg a.log; grind,
    Std.le_trans (abs_nonneg _) near.flag_close⟩

theorem mono {larger worse : R} (near : a.Near scale error x p) (grows : scale ≤ larger)
    (worsens : error ≤ worse) : a.Near larger worse x p :=
  ⟨near.between, Std.le_trans near.flag_close worsens,
    Std.le_trans near.log_close
      (mul_le_mul grows worsens (by have := near.nonneg; grind) near.nonneg.2),
    Std.le_trans near.small grows⟩

private theorem combine_small (operation : Operation) (left : abs a.log + 1 ≤ scale)
    (right : abs b.log + 1 ≤ scale) : abs (operation.combine a b).log + 1 ≤ 2 * scale := by
  have shift (z : R) : abs z + 1 ≤ 2 * scale ↔ abs z ≤ 2 * scale - 1 := by grind
  have left := abs_le.mp (show abs a.log ≤ scale - 1 by grind)
  have right := abs_le.mp (show abs b.log ≤ scale - 1 by grind)
  have := softplus_between (b.log - a.log)
  rw [shift, abs_le]
  clear shift
  obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;> cases operation <;>
    simp only [Operation.combine] at * <;> grind [relu]

private theorem switches {p' q' : R} (left : 0 ≤ p ∧ p ≤ 1) (right : 0 ≤ q ∧ q ≤ 1)
    (leftClose : abs (p - p') ≤ error) (rightClose : abs (q - q') ≤ error) :
    (0 ≤ relu (p + q - 1) ∧ relu (p + q - 1) ≤ 1) ∧ (0 ≤ relu (q - p) ∧ relu (q - p) ≤ 1 - p) ∧
    abs (relu (p + q - 1) - relu (p' + q' - 1)) ≤ 2 * error ∧
    abs (relu (q - p) - relu (q' - p')) ≤ 2 * error := by
  simp only [abs_le] at *
  and_intros <;> grind [relu]

private theorem softLog_close (operation : Operation) (left : a.Near scale error x p)
    (right : b.Near scale error y q) :
    abs (operation.softLog x p y q - (operation.combine a b).log) ≤ 2 * scale * (6 * error) := by
  have ⟨both, alone, bothClose, aloneClose⟩ :=
    switches left.between right.between left.flag_close right.flag_close
  have leftClose := abs_le.mp left.log_close
  have rightClose := abs_le.mp right.log_close
  have leftSmall := abs_le.mp (show abs a.log ≤ scale - 1 by have := left.small; grind)
  have rightSmall := abs_le.mp (show abs b.log ≤ scale - 1 by have := right.small; grind)
  have joint (u w : R) := abs_switched_sub_le (u := u) (w := w) (error := 2 * (scale * error))
    (size := 2 * scale) both bothClose
  rw [(operation.combine_eq_soft a b).2]
  cases operation with
  | sum =>
    have := softplus_between (b.log - a.log)
    have first := joint (softplus (y - x)) (softplus (b.log - a.log))
      (Std.le_trans (abs_softplus_sub_le _ _) (abs_le.mpr (by grind)))
      (abs_le.mpr (by grind [relu]))
    have second := abs_switched_sub_le (size := scale) left.between left.flag_close left.log_close
      (abs_le.mpr (by grind))
    have third := abs_switched_sub_le (size := scale)
      ⟨alone.1, by have := left.between; grind⟩ aloneClose right.log_close (abs_le.mpr (by grind))
    simp only [Operation.softLog, abs_le] at first second third ⊢
    grind
  | product =>
    exact Std.le_trans (joint _ _ (abs_le.mpr (by grind)) (abs_le.mpr (by grind))) (by grind)
  | quotient =>
    exact Std.le_trans (joint _ _ (abs_le.mpr (by grind)) (abs_le.mpr (by grind))) (by grind)

/-- A gate doubles the scale, and multiplies the error by 6. -/
theorem combine (operation : Operation) (left : a.Near scale error x p)
    (right : b.Near scale error y q) :
    (operation.combine a b).Near (2 * scale) (6 * error) (operation.softLog x p y q)
      (operation.softFlag p q) := by
  have gates := switches left.between right.between left.flag_close right.flag_close
  have between := left.between
  have close := left.flag_close
  refine ⟨?_, ?_, softLog_close operation left right, combine_small _ left.small right.small⟩
  · cases operation <;> simp only [Operation.softFlag] <;> grind
  · rw [(operation.combine_eq_soft a b).1]
    cases operation <;> simp only [Operation.softFlag, abs_le] at * <;> grind

end LogNumber.Near

open Slot in
/-- The feed-forward, on a vector whose three flags lie between 0 and 1. -/
theorem feedForward_soft {x : Vec R 14} {wire : Wire} (unit : x one = 1)
    (kinds : x isSum = flagOf (wire.isKind .sum) ∧ x isProduct = flagOf (wire.isKind .product) ∧
      x isQuotient = flagOf (wire.isKind .quotient))
    (own : 0 ≤ x flag ∧ x flag ≤ 1) (left : 0 ≤ x leftFlag ∧ x leftFlag ≤ 1)
    (right : 0 ≤ x rightFlag ∧ x rightFlag ≤ 1) :
    (x Slot.log + gateLayer.feedForward.apply x Slot.log = match (generalizing := false) wire with
      | .leaf => x Slot.log
      | .gate operation _ _ =>
        operation.softLog (x leftLog) (x leftFlag) (x rightLog) (x rightFlag)) ∧
    (x flag + gateLayer.feedForward.apply x flag = match (generalizing := false) wire with
      | .leaf => x flag
      | .gate operation _ _ => operation.softFlag (x leftFlag) (x rightFlag)) := by
  have both (k : Bool) : relu (flagOf k + x leftFlag + x rightFlag - 2 * 1) =
    if k then relu (x leftFlag + x rightFlag - 1) else 0 := by grind [relu, flagOf]
  have alone (k : Bool) : relu (flagOf k - x leftFlag + x rightFlag - 1) =
    if k then relu (x rightFlag - x leftFlag) else 0 := by clear both; grind [relu, flagOf]
  have single {p : R} (between : 0 ≤ p ∧ p ≤ 1) (k : Bool) :
    relu (flagOf k + p - 1) = if k then p else 0 := by clear both alone; grind [relu, flagOf]
  simp only [feedForward_log, feedForward_flag, Switch.both, Switch.sumWithLeft,
    Switch.sumOfRightAlone, Switch.isGate, Switch.isNonzeroGate, unit, kinds, Wire.sum_isKind,
    both, alone, single left, single own, (relu_flagOf _ true true).2.2.2]
  clear both alone single own left right kinds unit
  rcases wire with _ | ⟨_ | _ | _, _, _⟩ <;>
    simp [Wire.isKind, flagOf, Operation.softLog, Operation.softFlag] <;> grind

end AttnProof.BP
