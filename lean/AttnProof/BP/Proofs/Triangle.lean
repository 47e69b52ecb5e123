import AttnProof.BP.Spec.SumProduct

/-! # Sum-product on a triangle, where the evidence doubles with every lap -/
namespace AttnProof.BP

/-- Three variables that must be equal, with evidence of 2 to 1 at the first. -/
def triangle : FactorGraph Rat :=
  ⟨[2, 2, 2],
    [⟨[0, 1], [1, 0, 0, 1]⟩, ⟨[1, 2], [1, 0, 0, 1]⟩, ⟨[2, 0], [1, 0, 0, 1]⟩, ⟨[0], [1, 2]⟩]⟩

theorem triangle_factorsOf : triangle.factorsOf 0 = [0, 2, 3] ∧ triangle.factorsOf 1 = [0, 1] ∧
    triangle.factorsOf 2 = [1, 2] := by decide

theorem triangle_round (m : Messages Rat) {s : Nat} (binary : s = 0 ∨ s = 1) :
    let next := triangle.toVariable [] m
    next 0 1 s = m 2 0 s * m 3 0 s ∧ next 1 2 s = m 0 1 s ∧ next 2 0 s = m 1 2 s ∧
      next 2 2 s = m 0 0 s * m 3 0 s ∧ next 1 1 s = m 2 2 s ∧ next 0 0 s = m 1 1 s ∧
      next 3 0 s = 2 ^ s := by
  have scopes : triangle.scopeOf 0 = [0, 1] ∧ triangle.scopeOf 1 = [1, 2] ∧
    triangle.scopeOf 2 = [2, 0] ∧ triangle.scopeOf 3 = [0] ∧ triangle.sizes = [2, 2, 2] := by decide
  rcases binary with rfl | rfl <;>
    simp [FactorGraph.toVariable, FactorGraph.toFactor, triangle_factorsOf, scopes, jointStates,
      evidenceWeight, List.range_succ, List.replicate] <;>
    simp [triangle, FactorGraph.factorAt, Factor.value, entryIndex, Rat.add_zero, Rat.zero_add]

theorem triangle_messages {s : Nat} (binary : s = 0 ∨ s = 1) (r : Nat) :
    let m := triangle.messages [] r
    let lap (count : Nat) : Rat := (2 ^ s) ^ count
    m 0 1 s = lap ((r + 1) / 3) ∧ m 1 2 s = lap (r / 3) ∧ m 2 0 s = lap ((r - 1) / 3) ∧
      m 2 2 s = lap ((r + 1) / 3) ∧ m 1 1 s = lap (r / 3) ∧ m 0 0 s = lap ((r - 1) / 3) ∧
      m 3 0 s = lap (min r 1) := by
  induction r with
  | zero => simp [FactorGraph.messages, Nat.repeat]
  | succ r ih =>
    have step := triangle_round (triangle.messages [] r) binary
    have around : (r + 1 + 1) / 3 = (r - 1) / 3 + min r 1 := by omega
    simp only at ih
    simp only [ih] at step
    have next : triangle.messages [] (r + 1) = triangle.toVariable [] (triangle.messages [] r) :=
      rfl
    simpa [next, around, Lean.Grind.Semiring.pow_add] using step

end AttnProof.BP
