import AttnProof.BP.Proofs.Update
import AttnProof.BP.Spec.Perceptron
import AttnProof.Foundation.Enclosure

/-! # Sigmoid units are bounded, and U_w is not -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {inputs hidden : Nat} {x y : R}

theorem sigmoid_le_sigmoid (le : x ≤ y) : sigmoid x ≤ sigmoid y := by
  have decays : exp (-y) ≤ exp (-x) := exp_le_exp.mpr (by grind)
  rw [sigmoid, sigmoid, le_div_iff (one_add_exp_pos _), Lean.Grind.Field.div_mul,
    div_le_iff (one_add_exp_pos _)]
  grind

theorem Perceptron.abs_apply_sigmoid_le (net : Perceptron R inputs hidden) (x : Vec R inputs) :
    abs (net.apply sigmoid x) ≤ (∑ u < hidden, abs (net.W₂ u)) + abs net.b₂ := by
  refine Std.le_trans (abs_add_le _ _) (Lean.Grind.OrderedAdd.add_le_left ?_ _)
  refine Std.le_trans abs_sum_le (sum_le_sum fun u _ => ?_)
  have small (z : R) : abs (sigmoid z) ≤ 1 := by
    have := uncertain_sigmoid z
    grind [abs, Uncertain]
  rw [abs_mul]
  exact Std.le_trans (mul_le_mul_left (small _) (abs_nonneg _))
    (Std.le_of_eq (Lean.Grind.Semiring.mul_one _))

/-- Unless it is constant, U_w takes every value in (0, 1). -/
theorem weightedUpdate_onto {w : UpdateWeights R} (varies : w.w₀ ≠ 0 ∨ w.w₁ ≠ 0) (z : R) :
    ∃ a b, Uncertain a ∧ Uncertain b ∧ weightedUpdate w a b = sigmoid z := by
  have ⟨s, t, hits⟩ : ∃ s t, w.w₀ * s + w.w₁ * t + w.bias = z := by
    rcases varies with first | second
    · exact ⟨(z - w.bias) / w.w₀, 0, by grind⟩
    · exact ⟨0, (z - w.bias) / w.w₁, by grind⟩
  exact ⟨_, _, uncertain_sigmoid s, uncertain_sigmoid t, by
    rw [weightedUpdate, logit_sigmoid, logit_sigmoid, hits]⟩

/-- The feed-forward σ(σ(a + b)). -/
def oneUnit : Perceptron R 2 1 := ⟨fun _ _ => 1, fun _ => 0, fun _ => 1, 0⟩

theorem oneUnit_probability (a b : R) :
    oneUnit.probability (pairVec a b) = sigmoid (sigmoid (a + b)) := by
  simp [Perceptron.probability, Perceptron.apply, oneUnit, pairVec, mulVec, dot, List.finRange_succ,
    Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.one_mul]

/-- U_w with w₀ = 0 ignores its first input, and σ(σ(a + b)) does not. -/
theorem oneUnit_varies {w : UpdateWeights R} (same : ∀ a b, Uncertain a → Uncertain b →
    oneUnit.probability (pairVec a b) = weightedUpdate w a b) : w.w₀ ≠ 0 := fun zero => by
  have probe (a : R) := same (sigmoid a) (sigmoid 0) (uncertain_sigmoid _) (uncertain_sigmoid _)
  simp only [oneUnit_probability, weightedUpdate, zero, Lean.Grind.Semiring.zero_mul] at probe
  have sums := sigmoid_injective (sigmoid_injective ((probe 0).trans (probe 1).symm))
  clear probe same
  exact absurd (sigmoid_injective (by grind) : (0 : R) = 1) (by grind)

theorem adder_updatesExactly {f : R → R} (odd : ∀ z, f z - f (-z) = z) :
    adder.UpdatesExactly f := fun a b _ _ => by
  rw [logit_update, ← odd (logit a + logit b)]
  simp [Perceptron.apply, adder, pairVec, mulVec, dot, List.finRange_succ,
    Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.one_mul, Lean.Grind.Ring.neg_mul,
    Lean.Grind.Ring.sub_eq_add_neg, Lean.Grind.AddCommGroup.neg_add]

/-- A sum of two positive numbers, in logarithms. -/
theorem log_add_eq_softplus (hx : 0 < x) (hy : 0 < y) :
    log (x + y) = log x + softplus (log y - log x) :=
  exp_injective (by rw [exp_add_softplus, exp_log hx, exp_log hy, exp_log (by grind)])

end AttnProof.BP
