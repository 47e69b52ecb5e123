import AttnProof.BP.Proofs.GateHeads
import AttnProof.BP.Spec.Token

/-! # What each slot of a token holds, before and after the heads -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

/-- A truth value as a token holds it. -/
def flagOf (b : Bool) : R := if b then 1 else 0

/-- Where the first head of the token at `position` looks. -/
def Wire.leftTarget (position : Nat) : Wire → Nat
  | .leaf => position
  | .gate _ left _ => left

/-- Where the second head of the token at `position` looks. -/
def Wire.rightTarget (position : Nat) : Wire → Nat
  | .leaf => position
  | .gate _ _ right => right

/-- The wire is a gate of the given operation. -/
def Wire.isKind (kind : Operation) : Wire → Bool
  | .leaf => false
  | .gate operation _ _ => operation == kind

theorem Wire.Within.targets_lt {wire : Wire} (within : wire.Within n) (i : Fin n) :
    wire.leftTarget i < n ∧ wire.rightTarget i < n := by
  cases wire
  · exact ⟨i.isLt, i.isLt⟩
  · exact within

/-- Every slot is part of the wiring, or one of the six that hold numbers. -/
theorem Slot.cases (slot : Fin 14) : slot < Slot.log ∨ slot = Slot.log ∨ slot = flag ∨
    slot = leftLog ∨ slot = leftFlag ∨ slot = rightLog ∨ slot = rightFlag := by
  revert slot
  decide

/-- A token slot by slot, for `simp only`. -/
theorem token_slots (position : Nat) (wire : Wire) (number : LogNumber R) :
    let x := token position wire number
    x Slot.one = 1 ∧ x Slot.position = (position : R) ∧
    x Slot.square = (position : R) * (position : R) ∧
    x Slot.leftPointer = (wire.leftTarget position : R) ∧
    x Slot.rightPointer = (wire.rightTarget position : R) ∧
    x Slot.isSum = flagOf (wire.isKind .sum) ∧ x Slot.isProduct = flagOf (wire.isKind .product) ∧
    x Slot.isQuotient = flagOf (wire.isKind .quotient) ∧
    x Slot.log = number.log ∧ x Slot.flag = flagOf number.nonzero ∧
    x Slot.leftLog = 0 ∧ x Slot.leftFlag = 0 ∧ x Slot.rightLog = 0 ∧ x Slot.rightFlag = 0 := by
  cases wire <;> and_intros <;> rfl

theorem token_wiring (position : Nat) (wire : Wire) (number other : LogNumber R) {slot : Fin 14}
    (wiring : slot < Slot.log) :
    token position wire number slot = token position wire other slot := by
  open Slot in
  have named : ∀ slot < Slot.log, slot = one ∨ slot = Slot.position ∨ slot = square ∨
    slot = leftPointer ∨ slot = rightPointer ∨ slot = isSum ∨ slot = isProduct ∨
    slot = isQuotient := by decide
  rcases named slot wiring with h | h | h | h | h | h | h | h <;> simp only [h, token_slots]

theorem tokens_hold_positionCode (n : Nat) (wires : Nat → Wire) (numbers : Nat → LogNumber R) :
    positionCode.HeldBy (tokens n wires numbers) := fun j => by
  simp only [tokens, positionCode, token_slots, and_self]

/-- The vector holds what the feed-forward reads: the kind of `wire`, its own number, and the
operands `a` and `b`. -/
def HoldsOperands (x : Vec R 14) (wire : Wire) (own a b : LogNumber R) : Prop :=
  x Slot.one = 1 ∧ x Slot.isSum = flagOf (wire.isKind .sum) ∧
  x Slot.isProduct = flagOf (wire.isKind .product) ∧
  x Slot.isQuotient = flagOf (wire.isKind .quotient) ∧
  x Slot.log = own.log ∧ x Slot.flag = flagOf own.nonzero ∧
  x Slot.leftLog = a.log ∧ x Slot.leftFlag = flagOf a.nonzero ∧
  x Slot.rightLog = b.log ∧ x Slot.rightFlag = flagOf b.nonzero

theorem attentionBlock_hard_holdsOperands {wires : Nat → Wire} (numbers : Nat → LogNumber R)
    {i : Fin n} (within : (wires i).Within n) :
    HoldsOperands (attentionBlock gateLayer.heads hardAttention (tokens n wires numbers) i)
      (wires i) (numbers i) (numbers ((wires i).leftTarget i))
      (numbers ((wires i).rightTarget i)) := by
  have held := tokens_hold_positionCode n wires numbers
  have left := fetched_hard (pointer := Slot.leftPointer) (i := i)
    (target := ⟨_, (within.targets_lt i).1⟩) held (by simp only [tokens, token_slots])
  have right := fetched_hard (pointer := Slot.rightPointer) (i := i)
    (target := ⟨_, (within.targets_lt i).2⟩) held (by simp only [tokens, token_slots])
  simp only [HoldsOperands, attentionBlock_gateLayer, left, right]
  simp +decide only [tokens, token_slots, ↓reduceIte, Lean.Grind.Semiring.add_zero,
    Lean.Grind.AddCommMonoid.zero_add]

end AttnProof.BP
