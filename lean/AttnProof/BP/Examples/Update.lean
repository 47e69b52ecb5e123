import AttnProof.BP.Claims.Update
import AttnProof.Foundation.Real

/-! # The belief update on real numbers, and two distributions on which it is wrong -/
namespace AttnProof.BP.Examples.Update

theorem update_three_quarters_two_thirds : update (3 / 4 : Real) (2 / 3) = 6 / 7 :=
  (update_eq_normalised_product (a := (3 / 4 : Real)) (b := 2 / 3) (by grind [Uncertain])
    (by grind [Uncertain])).trans (by grind)

/-! ## Joint distributions -/

/-- Two independent sensors, right three times in four and two times in three. -/
noncomputable def sensors (prior : Real) (uncertain : Uncertain prior) : Joint Real where
  probability h e₀ e₁ := (if h then prior else 1 - prior) *
    (if e₀ = h then 3 / 4 else 1 / 4) * (if e₁ = h then 2 / 3 else 1 / 3)
  positive _ _ _ :=
    mul_pos (mul_pos (by grind [Uncertain]) (by split <;> grind)) (by split <;> grind)
  total := by simp; grind

theorem sensors_independent (prior : Real) (uncertain : Uncertain prior) :
    (sensors prior uncertain).ConditionallyIndependent := by
  intro h e₀ e₁
  cases h <;> cases e₀ <;> cases e₁ <;> simp [Joint.chance, sensors] <;> grind

theorem sensors_prior (prior : Real) (uncertain : Uncertain prior) :
    (sensors prior uncertain).prior = prior := by
  simp [Joint.prior, Joint.chance, sensors]
  grind

noncomputable def fair : Joint Real := sensors (1 / 2) (by grind [Uncertain])

noncomputable def rare : Joint Real := sensors (1 / 4) (by grind [Uncertain])

/-- Two sensors, each right three times in four, that tend to err together. -/
noncomputable def echo : Joint Real where
  probability h e₀ e₁ := if e₀ = h ∧ e₁ = h then 5 / 16 else 1 / 16
  positive _ _ _ := by split <;> grind
  total := by simp; grind

/-- The beliefs after the first sensor fires, after the second does, and after both do. -/
def Believes (joint : Joint Real) (first second both : Real) : Prop :=
  (joint.belief fun x _ => x == true) = first ∧ (joint.belief fun _ y => y == true) = second ∧
    (joint.belief fun x y => x == true && y == true) = both

theorem fair_believes : Believes fair (3 / 4) (2 / 3) (6 / 7) := by
  simp [Believes, Joint.belief, Joint.chance, fair, sensors]
  grind

theorem rare_believes : Believes rare (1 / 2) (2 / 5) (2 / 3) := by
  simp [Believes, Joint.belief, Joint.chance, rare, sensors]
  grind

theorem echo_believes : Believes echo (3 / 4) (3 / 4) (5 / 6) := by
  simp [Believes, Joint.belief, Joint.chance, echo]
  grind

theorem update_is_right_on_fair : fair.belief (fun x y => x == true && y == true) =
    update (fair.belief fun x _ => x == true) (fair.belief fun _ y => y == true) :=
  update_is_posterior fair (sensors_independent _ _) (sensors_prior _ _) true true

theorem prior_corrects_rare :
    (2 / 3 : Real) = sigmoid (logit (1 / 2) + logit (2 / 5) - logit (1 / 4)) := by
  have posterior := posterior_subtracts_prior rare (sensors_independent _ _) true true
  have ⟨first, second, both⟩ := rare_believes
  rwa [first, second, both, rare, sensors_prior] at posterior

/-- Without the uniform prior, U gives 2/5 where the posterior is 2/3. -/
theorem update_is_wrong_on_rare : rare.belief (fun x y => x == true && y == true) ≠
    update (rare.belief fun x _ => x == true) (rare.belief fun _ y => y == true) := by
  have ⟨first, second, both⟩ := rare_believes
  rw [first, second, both,
    update_eq_normalised_product (by grind [Uncertain]) (by grind [Uncertain])]
  clear first second both
  grind

theorem echo_uniform : echo.prior = 1 / 2 := by
  simp [Joint.prior, Joint.chance, echo]
  grind

/-- Without independence, U gives 9/10 where the posterior is 5/6. -/
theorem update_is_wrong_on_echo : echo.belief (fun x y => x == true && y == true) ≠
    update (echo.belief fun x _ => x == true) (echo.belief fun _ y => y == true) := by
  have ⟨first, second, both⟩ := echo_believes
  rw [first, second, both,
    update_eq_normalised_product (by grind [Uncertain]) (by grind [Uncertain])]
  clear first second both
  grind

theorem echo_not_independent : ¬ echo.ConditionallyIndependent := fun independent =>
  update_is_wrong_on_echo (update_is_posterior echo independent echo_uniform true true)

/-! ## Algebra and uniqueness -/

theorem update_swapped : update (2 / 3 : Real) (3 / 4) = 6 / 7 :=
  (update_comm (2 / 3 : Real) (3 / 4)).trans update_three_quarters_two_thirds

theorem update_regrouped :
    update (update (3 / 4 : Real) (2 / 3)) (1 / 5) = update (3 / 4) (update (2 / 3) (1 / 5)) :=
  update_assoc (3 / 4 : Real) (2 / 3) (1 / 5)

theorem doubled_weight_is_not_update :
    ¬ ∀ a b : Real, Uncertain a → Uncertain b → weightedUpdate ⟨2, 1, 0⟩ a b = update a b := by
  rw [update_weights_unique (⟨2, 1, 0⟩ : UpdateWeights Real), UpdateWeights.mk.injEq]
  grind

/-- Weights that err by 1/10 at each probe, and reach all three bounds. -/
noncomputable def nearWeights : UpdateWeights Real := ⟨6 / 5, 6 / 5, -1 / 10⟩

theorem nearWeights_close : ∀ probe ∈ [((0 : Real), (0 : Real)), (1, 0), (0, 1)],
    abs (logit (weightedUpdate nearWeights (sigmoid probe.1) (sigmoid probe.2)) -
      logit (update (sigmoid probe.1) (sigmoid probe.2))) ≤ 1 / 10 := by
  simp only [List.forall_mem_cons, logit_weightedUpdate, logit_update, logit_sigmoid, abs_le,
    nearWeights]
  grind

theorem nearWeights_near : abs nearWeights.bias ≤ 1 / 10 ∧
    abs (nearWeights.w₀ - 1) ≤ 2 * (1 / 10) ∧ abs (nearWeights.w₁ - 1) ≤ 2 * (1 / 10) :=
  update_weights_stable nearWeights (1 / 10) nearWeights_close

theorem relu_is_no_readout : ¬ ∀ a b : Real, Uncertain a → Uncertain b →
    relu (logit a + logit b) = a * b / (a * b + (1 - a) * (1 - b)) := by
  rw [sigmoid_is_only_readout (relu : Real → Real)]
  intro same
  have := sigmoid_pos (0 : Real)
  rw [← same] at this
  grind [relu]

/-! ## Not OR -/

theorem real_update_is_not_or : ¬ UpdateIsOr Real := update_is_not_or

theorem real_update_falls : update (1 / 10 : Real) (1 / 10) = 1 / 82 := update_falls_below_inputs

end AttnProof.BP.Examples.Update
