import AttnProof.BP.Claims.Gates
import AttnProof.Foundation.Real

/-! # One pass over a circuit that has every kind of gate, and a zero -/
namespace AttnProof.BP.Examples.Gates

/-- Three leaves, and five gates on them. -/
def wires : Nat → Wire
  | 3 => .gate .sum 0 1
  | 4 => .gate .product 0 1
  | 5 => .gate .quotient 1 0
  | 6 => .gate .sum 2 1
  | 7 => .gate .product 0 2
  | _ => .leaf

/-- The leaves hold 2, 3 and 0. The gates hold a stale number, which the pass must erase. -/
noncomputable def numbers : Nat → LogNumber Real
  | 0 => ⟨log 2, true⟩
  | 1 => ⟨log 3, true⟩
  | 2 => ⟨7, false⟩
  | _ => ⟨5, true⟩

theorem wires_within : ∀ i < 8, (wires i).Within 8 := by
  simp [Nat.forall_lt_succ_right, wires, Wire.Within]

theorem leaf_values : (numbers 0).value = 2 ∧ (numbers 1).value = 3 ∧ (numbers 2).value = 0 :=
  ⟨exp_log (by grind), exp_log (by grind), rfl⟩

theorem one_pass : ∃ next : Nat → LogNumber Real,
    gateLayer.apply hardAttention (tokens 8 wires numbers) = tokens 8 wires next ∧
    (next 0).value = 2 ∧ (next 3).value = 5 ∧ (next 4).value = 6 ∧ (next 5).value = 3 / 2 ∧
    (next 6).value = 3 ∧ (next 7).value = 0 := by
  have ⟨next, pass, leaves, gates⟩ := layer_evaluates_gates wires numbers wires_within
  refine ⟨next, pass, ?_⟩
  rw [leaves 0 (by decide) rfl, gates 3 (by decide) _ _ _ rfl, gates 4 (by decide) _ _ _ rfl,
    gates 5 (by decide) _ _ _ rfl, gates 6 (by decide) _ _ _ rfl, gates 7 (by decide) _ _ _ rfl]
  simp only [leaf_values, Operation.apply]
  clear pass leaves gates
  grind

noncomputable def headless : Layer Real 14 2 29 := { gateLayer with heads := [] }

/-- Without its heads the layer fails: it flags the sum 2 + 3 as zero. -/
theorem headless_layer_loses_sum :
    headless.apply hardAttention (tokens 8 wires numbers) 3 Slot.flag = 0 := by
  have kind : wires (3 : Fin 8) = .gate .sum 0 1 := rfl
  have stale : (numbers (3 : Fin 8)).nonzero = true := rfl
  simp only [headless, Layer.apply, attentionBlock, sum_nil, feedForward_flag, Switch.both,
    Switch.sumWithLeft, Switch.sumOfRightAlone, Switch.isNonzeroGate, tokens, token_slots,
    kind, stale]
  simp [Wire.isKind, flagOf]
  grind [relu]

end AttnProof.BP.Examples.Gates
