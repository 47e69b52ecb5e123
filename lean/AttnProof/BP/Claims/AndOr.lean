import AttnProof.BP.Proofs.AndOr

/-! # The senses in which a layer computes AND and OR -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n outcomes : Nat}

/-- `bp.and-or` (Sections 8.1 and 8.2).

After the heads, and before the feed-forward, both operands of a gate stand in its token. -/
theorem attention_brings_both_operands {wires : Nat → Wire} (numbers : Nat → LogNumber R)
    {i : Fin n} {operation : Operation} {left right : Nat}
    (gate : wires i = .gate operation left right) (within : left < n ∧ right < n) :
    let x := attentionBlock gateLayer.heads hardAttention (tokens n wires numbers) i
    x Slot.leftLog = (numbers left).log ∧
      x Slot.leftFlag = (if (numbers left).nonzero then 1 else 0) ∧
      x Slot.rightLog = (numbers right).log ∧
      x Slot.rightFlag = if (numbers right).nonzero then 1 else 0 := by
  have holds := attentionBlock_hard_holdsOperands (wires := wires) numbers (i := i) (gate ▸ within)
  rw [gate] at holds
  exact holds.2.2.2.2.2.2

/-- `bp.and-or` (Sections 8.1 and 8.2).

If its operands hold the chances of independent events, a product gate, which adds their logs,
holds after one pass the chance that both occur. -/
theorem product_gate_is_and {wires : Nat → Wire} {numbers : Nat → LogNumber R} {i left right : Nat}
    (within : ∀ i < n, (wires i).Within n) (inRange : i < n)
    (gate : wires i = .gate .product left right) {space : ProbabilitySpace R outcomes}
    {A B : Fin outcomes → Bool} (holdsA : (numbers left).value = space.chance A)
    (holdsB : (numbers right).value = space.chance B) (independent : space.Independent A B) :
    readToken (gateLayer.apply hardAttention (tokens n wires numbers)) i =
      space.chance fun ω => A ω && B ω := by
  rw [readToken_gate numbers within inRange gate, holdsA, holdsB, independent, Operation.apply]

/-- `bp.and-or` (Sections 8.1 and 8.2).

If its operands hold the chances of exclusive events, a sum gate holds after one pass the
chance that either occurs. -/
theorem sum_gate_is_or {wires : Nat → Wire} {numbers : Nat → LogNumber R} {i left right : Nat}
    (within : ∀ i < n, (wires i).Within n) (inRange : i < n)
    (gate : wires i = .gate .sum left right) {space : ProbabilitySpace R outcomes}
    {A B : Fin outcomes → Bool} (holdsA : (numbers left).value = space.chance A)
    (holdsB : (numbers right).value = space.chance B) (exclusive : ∀ ω, ¬ (A ω ∧ B ω)) :
    readToken (gateLayer.apply hardAttention (tokens n wires numbers)) i =
      space.chance fun ω => A ω || B ω := by
  rw [readToken_gate numbers within inRange gate, holdsA, holdsB, space.chance_or exclusive,
    Operation.apply]

/-- `bp.and-or` (Sections 8.1 and 8.2).

On Boolean inputs one sigmoid unit is OR or AND, within σ(-w/2). Only the bias differs. -/
theorem sigmoid_gates_are_boolean {w : R} (nonneg : 0 ≤ w) (x y : Bool) :
    let bit (b : Bool) : R := if b then 1 else 0
    abs (sigmoid (w * (bit x + bit y - 1 / 2)) - bit (x || y)) ≤ sigmoid (-w / 2) ∧
      abs (sigmoid (w * (bit x + bit y - 3 / 2)) - bit (x && y)) ≤ sigmoid (-w / 2) := by
  constructor <;> apply sigmoid_near_truth nonneg <;> cases x <;> cases y <;> simp <;> grind

end AttnProof.BP
