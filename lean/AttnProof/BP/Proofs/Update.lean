import AttnProof.BP.Spec.Update

/-! # Log-odds: of the belief update, and of a joint distribution -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {a b : R}

theorem uncertain_sigmoid (x : R) : Uncertain (sigmoid x) := ⟨sigmoid_pos x, sigmoid_lt_one x⟩

theorem Uncertain.sigmoid_logit (h : Uncertain a) : sigmoid (logit a) = a :=
  AttnProof.sigmoid_logit h.1 h.2

theorem sigmoid_log_sub_log (ha : 0 < a) (hb : 0 < b) : sigmoid (log a - log b) = a / (a + b) := by
  have : b ≠ 0 := by grind
  have : a + b ≠ 0 := by grind
  rw [sigmoid_eq, exp_sub, exp_log ha, exp_log hb]
  clear ha hb
  grind

theorem Uncertain.logit_eq (h : Uncertain a) : logit a = log a - log (1 - a) :=
  log_div h.1 (by grind [Uncertain])

theorem logit_one_half : logit (1 / 2 : R) = 0 := by
  rw [logit, show (1 / 2 : R) / (1 - 1 / 2) = 1 by grind, log_one]

theorem logit_update (a b : R) : logit (update a b) = logit a + logit b := logit_sigmoid _

theorem logit_weightedUpdate (w : UpdateWeights R) (a b : R) :
    logit (weightedUpdate w a b) = w.w₀ * logit a + w.w₁ * logit b + w.bias := logit_sigmoid _

/-- The log-odds of U_w are a function of `a` plus a function of `b`, so on any grid of four points
the odds along one diagonal have the same product as those along the other. -/
theorem weightedUpdate_odds_cross (w : UpdateWeights R) (a a' b b' : R) :
    let odds (p : R) := p / (1 - p)
    odds (weightedUpdate w a b) * odds (weightedUpdate w a' b') =
      odds (weightedUpdate w a b') * odds (weightedUpdate w a' b) := by
  simp only [weightedUpdate, ← exp_logit (sigmoid_pos _) (sigmoid_lt_one _), logit_sigmoid,
    ← exp_add]
  congr 1
  grind

namespace Joint

variable (joint : Joint R) {seen : Bool → Bool → Bool} {e₀ e₁ : Bool}

/-- P(H = h, and the observations satisfy `seen`). -/
def chanceWith (h : Bool) (seen : Bool → Bool → Bool) : R :=
  joint.chance fun h' e₀ e₁ => h' == h && seen e₀ e₁

theorem chanceWith_pos (possible : seen e₀ e₁) (h : Bool) : 0 < joint.chanceWith h seen := by
  have nonneg (x y : Bool) : 0 ≤ if seen x y then joint.probability h x y else 0 := by
    have := joint.positive h x y
    grind
  have pos : 0 < if seen e₀ e₁ then joint.probability h e₀ e₁ else 0 := by
    simpa [possible] using joint.positive h e₀ e₁
  have : joint.chanceWith h seen =
      ∑ x ∈ [false, true], ∑ y ∈ [false, true],
        if seen x y then joint.probability h x y else 0 := by
    rw [chanceWith, chance, sum_eq_single (a := h) (by decide) (by cases h <;> decide)]
    · simp
    · exact fun _ _ other => sum_eq_zero fun _ _ => sum_eq_zero fun _ _ => by simp [other]
  simp only [this, sum_cons, sum_nil]
  simp only [Bool.forall_bool] at nonneg
  cases e₀ <;> cases e₁ <;> grind

theorem belief_eq_sigmoid (possible : seen e₀ e₁) :
    joint.belief seen =
      sigmoid (log (joint.chanceWith true seen) - log (joint.chanceWith false seen)) := by
  rw [sigmoid_log_sub_log (joint.chanceWith_pos possible _) (joint.chanceWith_pos possible _),
    belief]
  congr 1
  simp [chanceWith, chance]
  grind

theorem prior_eq_belief : joint.prior = joint.belief fun _ _ => true := by
  have : (joint.chance fun _ _ _ => true) = 1 := joint.total
  simp only [belief, prior, this, Bool.and_true]
  grind

/-- Conditional independence, with products turned into sums of logarithms. -/
theorem log_chanceWith_both (independent : joint.ConditionallyIndependent) (h e₀ e₁ : Bool) :
    log (joint.chanceWith h fun x y => x == e₀ && y == e₁) =
      log (joint.chanceWith h fun x _ => x == e₀) + log (joint.chanceWith h fun _ y => y == e₁) -
        log (joint.chanceWith h fun _ _ => true) := by
  have pos {seen : Bool → Bool → Bool} (possible : seen e₀ e₁) := joint.chanceWith_pos possible h
  have point : (joint.chanceWith h fun x y => x == e₀ && y == e₁) = joint.probability h e₀ e₁ := by
    cases h <;> cases e₀ <;> cases e₁ <;> simp [chanceWith, chance] <;> grind
  rw [← log_mul (pos (by simp)) (pos (by simp)), point]
  have : (joint.chanceWith h fun x _ => x == e₀) * (joint.chanceWith h fun _ y => y == e₁) =
      joint.probability h e₀ e₁ * joint.chanceWith h fun _ _ => true := by
    simpa [chanceWith] using (independent h e₀ e₁).symm
  rw [this, log_mul (joint.positive h e₀ e₁) (pos rfl)]
  grind

end Joint
end AttnProof.BP
