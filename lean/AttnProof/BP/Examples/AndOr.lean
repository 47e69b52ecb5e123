import AttnProof.BP.Claims.AndOr
import AttnProof.Foundation.Real

/-! # A fair die, and gates on an event of chance 1/2 and one of chance 1/3 -/
namespace AttnProof.BP.Examples.AndOr

noncomputable def die : ProbabilitySpace Real 6 where
  weight _ := 1 / 6
  nonneg _ := by grind
  total := by simp [List.finRange_succ]; grind

def even (ω : Fin 6) : Bool := ω.val % 2 = 0

def low (ω : Fin 6) : Bool := ω.val < 2

def highOdd (ω : Fin 6) : Bool := ω.val = 3 ∨ ω.val = 5

def wires : Nat → Wire
  | 2 => .gate .product 0 1
  | 3 => .gate .sum 0 1
  | _ => .leaf

noncomputable def numbers : Nat → LogNumber Real
  | 0 => ⟨log (1 / 2), true⟩
  | 1 => ⟨log (1 / 3), true⟩
  | _ => ⟨0, false⟩

theorem wires_within : ∀ i < 4, (wires i).Within 4 := by
  simp [Nat.forall_lt_succ_right, wires, Wire.Within]

theorem operands : (numbers 0).value = 1 / 2 ∧ (numbers 1).value = 1 / 3 :=
  ⟨exp_log (by grind), exp_log (by grind)⟩

theorem chances : die.chance even = 1 / 2 ∧ die.chance low = 1 / 3 ∧ die.chance highOdd = 1 / 3 ∧
    die.chance (fun ω => even ω && low ω) = 1 / 6 := by
  simp +decide [ProbabilitySpace.chance, List.finRange_succ, die]
  grind

theorem product_gate_has_right_operand :
    attentionBlock gateLayer.heads hardAttention (tokens 4 wires numbers) 2 Slot.rightLog =
      log (1 / 3) :=
  (attention_brings_both_operands (wires := wires) numbers (i := (2 : Fin 4))
    (operation := .product) (left := 0) (right := 1) rfl (by decide)).2.2.1

theorem product_is_even_and_low :
    readToken (gateLayer.apply hardAttention (tokens 4 wires numbers)) 2 =
      die.chance fun ω => even ω && low ω :=
  product_gate_is_and (left := 0) (right := 1) wires_within (by decide) rfl
    (operands.1.trans chances.1.symm) (operands.2.trans chances.2.1.symm)
    (by simp only [ProbabilitySpace.Independent, chances]; grind)

theorem sum_is_even_or_high_odd :
    readToken (gateLayer.apply hardAttention (tokens 4 wires numbers)) 3 =
      die.chance fun ω => even ω || highOdd ω :=
  sum_gate_is_or (left := 0) (right := 1) wires_within (by decide) rfl
    (operands.1.trans chances.1.symm) (operands.2.trans chances.2.2.1.symm) (by decide)

/-- On events that overlap, the sum gate holds 5/6 where OR has chance 2/3. -/
theorem sum_is_not_even_or_low :
    readToken (gateLayer.apply hardAttention (tokens 4 wires numbers)) 3 ≠
      die.chance fun ω => even ω || low ω := by
  rw [sum_is_even_or_high_odd]
  simp +decide [ProbabilitySpace.chance, List.finRange_succ, die]
  grind

theorem true_with_false :
    abs (sigmoid (10 * (1 + 0 - 1 / 2)) - 1 : Real) ≤ sigmoid (-10 / 2) ∧
      abs (sigmoid (10 * (1 + 0 - 3 / 2)) - 0 : Real) ≤ sigmoid (-10 / 2) :=
  sigmoid_gates_are_boolean (w := (10 : Real)) (by grind) true false

end AttnProof.BP.Examples.AndOr
