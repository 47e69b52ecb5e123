import AttnProof.BP.Proofs.GateFeedForward
import AttnProof.Foundation.Enclosure
import AttnProof.Foundation.Softplus

/-! # Enclosing the feed-forward, from its closed form -/
namespace AttnProof.Check.Internal.Pass
open BP Lean.Grind

/-- Encloses `relu gate * up`, and skips `up` if the gate is certainly shut. -/
@[inline] def gated (gate : Interval) (up : Unit → Interval) : Interval :=
  if gate.hi ≤ 0 then .point 0 else gate.relu.mul (up ())

def barely : Rat := (2 ^ 90)⁻¹

/-- A gate that is open by no more than the heads' slack needs only a crude softplus. -/
def softplusFor (gate up : Interval) : Interval :=
  if gate.hi ≤ barely then ⟨0, relu up.hi + 1⟩ else up.softplus

open Slot in
/-- A token with the feed-forward's output added to it. -/
def feedForward (token : Vector Interval 14) : Vector Interval 14 :=
  let x (slot : Fin 14) := token[slot]
  let operands := ((x leftFlag).add (x rightFlag)).sub ((x one).add (x one))
  let sum := (x isSum).add operands
  let product := (x isProduct).add operands
  let quotient := (x isQuotient).add operands
  let withLeft := ((x isSum).add (x leftFlag)).sub (x one)
  let rightAlone := (((x isSum).sub (x leftFlag)).add (x rightFlag)).sub (x one)
  let isGate := ((x isSum).add (x isProduct)).add (x isQuotient)
  let newLog := (gated sum fun _ => softplusFor sum ((x rightLog).sub (x leftLog)))
    |>.add (gated withLeft fun _ => x leftLog) |>.add (gated rightAlone fun _ => x rightLog)
    |>.add (gated product fun _ => (x leftLog).add (x rightLog))
    |>.add (gated quotient fun _ => (x leftLog).sub (x rightLog))
    |>.sub (gated isGate fun _ => x Slot.log)
  let newFlag := withLeft.relu.add rightAlone.relu |>.add product.relu |>.add quotient.relu
    |>.sub ((isGate.add (x flag)).sub (x one)).relu |>.mul (x one)
  .ofFn fun slot =>
    if slot = Slot.log then (x slot).add newLog
    else if slot = flag then (x slot).add newFlag
    else if slot = leftLog ∨ slot = rightLog then (x slot).add ((x one).relu.mul (x slot)).neg
    else if slot = leftFlag ∨ slot = rightFlag then (x slot).add ((x slot).relu.mul (x one)).neg
    else x slot

variable {R : Type} [ExpLogField R] {G U : Interval} {g u : R}

theorem gated_contains (gate : G.Contains g) (up : U.Contains u) :
    (gated G fun _ => U).Contains (relu g * u) := by
  rw [gated]
  split
  next shut =>
    have : g ≤ 0 := Std.le_trans gate.2 (ofRat_zero (R := R) ▸ ofRat_le_ofRat.mpr shut)
    rw [show relu g = 0 by grind [relu], Semiring.zero_mul]
    exact Interval.contains_ofNat 0
  · exact gate.relu.mul up

theorem softplusFor_contains (up : U.Contains u) : (softplusFor G U).Contains (softplus u) := by
  rw [softplusFor]
  split
  · have := softplus_between u
    have : relu u ≤ ofRat (relu U.hi) := up.relu.2
    simp only [Interval.Contains, ofRat_zero, ofRat_add, ofRat_one]
    grind
  · exact up.softplus

open Slot in
theorem feedForward_contains {token : Vector Interval 14} {x : Vec R 14}
    (each : ∀ slot : Fin 14, token[slot].Contains (x slot)) (slot : Fin 14) :
    (feedForward token)[slot].Contains (x slot + gateLayer.feedForward.apply x slot) := by
  have operands := ((each leftFlag).add (each rightFlag)).sub ((each one).add (each one))
  have regroup (kind : Fin 14) : Switch.both x kind =
      relu (x kind + (x leftFlag + x rightFlag - (x one + x one))) :=
    congrArg relu (by clear each operands; grind)
  have both (kind : Fin 14) := (each kind).add operands
  have withLeft := ((each isSum).add (each leftFlag)).sub (each one)
  have rightAlone := (((each isSum).sub (each leftFlag)).add (each rightFlag)).sub (each one)
  have isGate := ((each isSum).add (each isProduct)).add (each isQuotient)
  rw [feedForward, Fin.getElem_fin, Vector.getElem_ofFn]
  simp only [Fin.eta]
  by_cases isLog : slot = Slot.log
  · rw [if_pos isLog]
    refine (each slot).add ?_
    simp only [isLog, feedForward_log, regroup]
    exact gated_contains (both isSum) (softplusFor_contains ((each rightLog).sub (each leftLog)))
      |>.add (gated_contains withLeft (each leftLog))
      |>.add (gated_contains rightAlone (each rightLog))
      |>.add (gated_contains (both isProduct) ((each leftLog).add (each rightLog)))
      |>.add (gated_contains (both isQuotient) ((each leftLog).sub (each rightLog)))
      |>.sub (gated_contains isGate (each Slot.log))
  by_cases isFlag : slot = flag
  · rw [if_neg isLog, if_pos isFlag]
    refine (each slot).add ?_
    simp only [isFlag, feedForward_flag, regroup]
    exact withLeft.relu.add rightAlone.relu |>.add (both isProduct).relu
      |>.add (both isQuotient).relu |>.sub ((isGate.add (each flag)).sub (each one)).relu
      |>.mul (each one)
  rw [if_neg isLog, if_neg isFlag]
  by_cases operandLog : slot = leftLog ∨ slot = rightLog
  · rw [if_pos operandLog, show gateLayer.feedForward.apply x slot = -(relu (x one) * x slot) from
      operandLog.elim (· ▸ feedForward_leftLog x) (· ▸ feedForward_rightLog x)]
    exact (each slot).add ((each one).relu.mul (each slot)).neg
  by_cases operandFlag : slot = leftFlag ∨ slot = rightFlag
  · rw [if_neg operandLog, if_pos operandFlag,
      show gateLayer.feedForward.apply x slot = -(relu (x slot) * x one) from
        operandFlag.elim (· ▸ feedForward_leftFlag x) (· ▸ feedForward_rightFlag x)]
    exact (each slot).add ((each slot).relu.mul (each one)).neg
  have wiring : slot < Slot.log := by revert slot; decide
  rw [if_neg operandLog, if_neg operandFlag, feedForward_wiring x wiring, Semiring.add_zero]
  exact each slot

end AttnProof.Check.Internal.Pass
