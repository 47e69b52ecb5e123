import AttnProof.BP.Proofs.GateFeedForward
import AttnProof.BP.Proofs.TokenSlots

/-! # One hard-attention pass of the constructed layer, as a function on numbers -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

/-- The number that a gate writes. Zero is always written as `⟨0, false⟩`. -/
def Operation.combine : Operation → LogNumber R → LogNumber R → LogNumber R
  | .sum, ⟨a, true⟩, ⟨b, true⟩ => ⟨a + softplus (b - a), true⟩
  | .sum, ⟨a, true⟩, ⟨_, false⟩ => ⟨a, true⟩
  | .sum, ⟨_, false⟩, ⟨b, true⟩ => ⟨b, true⟩
  | .product, ⟨a, true⟩, ⟨b, true⟩ => ⟨a + b, true⟩
  | .quotient, ⟨a, true⟩, ⟨b, true⟩ => ⟨a - b, true⟩
  | _, _, _ => ⟨0, false⟩

theorem Operation.value_combine (operation : Operation) (a b : LogNumber R) :
    (operation.combine a b).value = operation.apply a.value b.value := by
  obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;> cases operation <;>
    simp [combine, LogNumber.value, Operation.apply, exp_add_softplus, exp_sub] <;>
    grind [exp_add]

/-- The number that token `i` holds after one pass. -/
def nextNumber (wires : Nat → Wire) (numbers : Nat → LogNumber R) (i : Nat) : LogNumber R :=
  match wires i with
  | .leaf => numbers i
  | .gate operation left right => operation.combine (numbers left) (numbers right)

variable {wires : Nat → Wire} {numbers : Nat → LogNumber R}

theorem nextNumber_leaf {i : Nat} (leaf : wires i = .leaf) :
    nextNumber wires numbers i = numbers i := by
  rw [nextNumber, leaf]

theorem nextNumber_gate {i left right : Nat} {operation : Operation}
    (gate : wires i = .gate operation left right) :
    nextNumber wires numbers i = operation.combine (numbers left) (numbers right) := by
  rw [nextNumber, gate]

/-- Each switch is a conjunction or a disjunction of flags. -/
theorem relu_flagOf (k a b : Bool) :
    relu (flagOf k + flagOf a + flagOf b - 2 * 1 : R) = flagOf (k && a && b) ∧
    relu (flagOf k - flagOf a + flagOf b - 1 : R) = flagOf (k && !a && b) ∧
    relu (flagOf k + flagOf a - 1 : R) = flagOf (k && a) ∧
    relu (flagOf k : R) = flagOf k := by
  cases k <;> cases a <;> cases b <;> simp [flagOf] <;> grind [relu]

theorem Wire.sum_isKind (wire : Wire) :
    flagOf (wire.isKind .sum) + flagOf (wire.isKind .product) + flagOf (wire.isKind .quotient) =
      (flagOf (wire != .leaf) : R) := by
  rcases wire with _ | ⟨_ | _ | _, _, _⟩ <;> simp [isKind, flagOf] <;> grind

section
variable {x : Vec R 14} {wire : Wire} {own a b : LogNumber R}

theorem HoldsOperands.writes (holds : HoldsOperands x wire own a b) :
    let next := match wire with
      | .leaf => own
      | .gate operation _ _ => operation.combine a b
    x Slot.log + gateLayer.feedForward.apply x Slot.log = next.log ∧
      x Slot.flag + gateLayer.feedForward.apply x Slot.flag = flagOf next.nonzero := by
  rw [HoldsOperands] at holds
  simp only [feedForward_log, feedForward_flag, Switch.both, Switch.sumWithLeft,
    Switch.sumOfRightAlone, Switch.isGate, Switch.isNonzeroGate, holds, Wire.sum_isKind,
    (relu_flagOf _ _ _).1, (relu_flagOf _ _ _).2.1, (relu_flagOf _ _ true).2.2.1,
    (relu_flagOf _ true true).2.2.2]
  clear holds
  obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;>
    rcases wire with _ | ⟨_ | _ | _, _, _⟩ <;>
    simp [Wire.isKind, flagOf, Operation.combine] <;> grind

theorem HoldsOperands.erases (holds : HoldsOperands x wire own a b) :
    x Slot.leftLog + gateLayer.feedForward.apply x Slot.leftLog = 0 ∧
    x Slot.leftFlag + gateLayer.feedForward.apply x Slot.leftFlag = 0 ∧
    x Slot.rightLog + gateLayer.feedForward.apply x Slot.rightLog = 0 ∧
    x Slot.rightFlag + gateLayer.feedForward.apply x Slot.rightFlag = 0 := by
  rw [HoldsOperands] at holds
  simp only [feedForward_leftLog, feedForward_leftFlag, feedForward_rightLog, feedForward_rightFlag,
    holds, (relu_flagOf _ true true).2.2.2]
  clear holds
  grind [relu]

end

/-- Under any rule and on any tokens, the layer leaves the wiring as it is. -/
theorem gateLayer_apply_wiring (rule : Attention R n) (x : Tokens R n 14) (i : Fin n)
    {slot : Fin 14} (wiring : slot < Slot.log) : gateLayer.apply rule x i slot = x i slot := by
  simp only [Layer.apply, feedForward_wiring _ wiring, attentionBlock_gateLayer]
  grind

theorem gateLayer_apply_hard (within : ∀ i < n, (wires i).Within n) :
    gateLayer.apply hardAttention (tokens n wires numbers) =
      tokens n wires (nextNumber wires numbers) := by
  funext i slot
  have holds := attentionBlock_hard_holdsOperands numbers (within i i.isLt)
  rcases Slot.cases slot with wiring | number
  · rw [gateLayer_apply_wiring _ _ i wiring]
    exact token_wiring _ _ _ _ wiring
  · rcases number with h | h | h | h | h | h <;>
      simp only [h, Layer.apply, holds.writes, holds.erases, tokens, token_slots, nextNumber] <;>
      cases wires i <;> rfl

theorem gateLayer_run_hard (within : ∀ i < n, (wires i).Within n) (depth : Nat) :
    gateLayer.run hardAttention depth (tokens n wires numbers) =
      tokens n wires (Nat.repeat (nextNumber wires) depth numbers) := by
  induction depth with
  | zero => rfl
  | succ depth ih => exact (congrArg _ ih).trans (gateLayer_apply_hard within)

end AttnProof.BP
