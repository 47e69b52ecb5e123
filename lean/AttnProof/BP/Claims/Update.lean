import AttnProof.BP.Proofs.Update

/-! # What the belief update U is, and what it is not -/
namespace AttnProof.BP

/-- The claim that the feed-forward is OR: for some weights, U_w gives the probability that at
least one of two independent events occurs. -/
def UpdateIsOr (R : Type) [ExpLogField R] : Prop :=
  ∃ w : UpdateWeights R, ∀ a b, Uncertain a → Uncertain b → weightedUpdate w a b = a + b - a * b

variable {R : Type} [ExpLogField R]

/-- `bp.update` (Sections 2.2.2, 3.1 and 3.2).

U(a, b) = ab / (ab + (1 - a)(1 - b)). -/
theorem update_eq_normalised_product {a b : R} (ha : Uncertain a) (hb : Uncertain b) :
    update a b = a * b / (a * b + (1 - a) * (1 - b)) := by
  have ha' : 0 < 1 - a := by grind [Uncertain]
  have hb' : 0 < 1 - b := by grind [Uncertain]
  rw [← sigmoid_log_sub_log (mul_pos ha.1 hb.1) (mul_pos ha' hb'), log_mul ha.1 hb.1,
    log_mul ha' hb', update, ha.logit_eq, hb.logit_eq]
  congr 1
  grind

/-- `bp.update` (Sections 2.2.2, 3.1 and 3.2).

With conditionally independent observations and any prior, the log-odds of P(H | e₀, e₁) are
those of P(H | e₀) and P(H | e₁) added, with those of the prior subtracted once. -/
theorem posterior_subtracts_prior (joint : Joint R) (independent : joint.ConditionallyIndependent)
    (e₀ e₁ : Bool) :
    joint.belief (fun x y => x == e₀ && y == e₁) =
      sigmoid (logit (joint.belief fun x _ => x == e₀) + logit (joint.belief fun _ y => y == e₁)
        - logit joint.prior) := by
  rw [joint.prior_eq_belief]
  iterate 4 rw [joint.belief_eq_sigmoid (e₀ := e₀) (e₁ := e₁) (by simp)]
  simp only [logit_sigmoid, joint.log_chanceWith_both independent]
  congr 1
  grind

/-- `bp.update` (Sections 2.2.2, 3.1 and 3.2).

With conditionally independent observations and a uniform prior, U turns P(H | e₀) and
P(H | e₁) into P(H | e₀, e₁). -/
theorem update_is_posterior (joint : Joint R) (independent : joint.ConditionallyIndependent)
    (uniform : joint.prior = 1 / 2) (e₀ e₁ : Bool) :
    joint.belief (fun x y => x == e₀ && y == e₁) =
      update (joint.belief fun x _ => x == e₀) (joint.belief fun _ y => y == e₁) := by
  rw [posterior_subtracts_prior joint independent, uniform, logit_one_half, update]
  congr 1
  grind

/-- `bp.update` (Sections 2.2.2, 3.1 and 3.2).

U is commutative. -/
theorem update_comm (a b : R) : update a b = update b a :=
  congrArg sigmoid (by grind)

/-- `bp.update` (Sections 2.2.2, 3.1 and 3.2).

U is associative. -/
theorem update_assoc (a b c : R) : update (update a b) c = update a (update b c) :=
  congrArg sigmoid (by grind [logit_update])

/-- `bp.unique-ffn` (Theorems 1.4 and 6.2, the feed-forward).

If the log-odds of U_w are within `e` of those of U at three probes, the weights are near
(1, 1, 0). -/
theorem update_weights_stable (w : UpdateWeights R) (e : R)
    (close : ∀ probe ∈ [((0 : R), (0 : R)), (1, 0), (0, 1)],
      abs (logit (weightedUpdate w (sigmoid probe.1) (sigmoid probe.2)) -
        logit (update (sigmoid probe.1) (sigmoid probe.2))) ≤ e) :
    abs w.bias ≤ e ∧ abs (w.w₀ - 1) ≤ 2 * e ∧ abs (w.w₁ - 1) ≤ 2 * e := by
  simp only [List.forall_mem_cons, logit_weightedUpdate, logit_update, logit_sigmoid, abs_le]
    at close ⊢
  grind

/-- `bp.unique-ffn` (Theorems 1.4 and 6.2, the feed-forward).

U_w is U for the weights (1, 1, 0) and for no others. -/
theorem update_weights_unique (w : UpdateWeights R) :
    (∀ a b, Uncertain a → Uncertain b → weightedUpdate w a b = update a b) ↔ w = ⟨1, 1, 0⟩ := by
  refine ⟨fun same => ?_, fun standard a b _ _ => congrArg sigmoid (by grind)⟩
  have near := update_weights_stable w 0 fun probe _ => by
    rw [same _ _ (uncertain_sigmoid _) (uncertain_sigmoid _), abs_le]
    grind
  cases w
  simp only [abs_le, UpdateWeights.mk.injEq] at near ⊢
  grind

/-- `bp.unique-sigmoid` (Section 3.5).

The sigmoid, and no other function, turns added log-odds into the posterior. -/
theorem sigmoid_is_only_readout (readout : R → R) :
    (∀ a b, Uncertain a → Uncertain b →
      readout (logit a + logit b) = a * b / (a * b + (1 - a) * (1 - b))) ↔ readout = sigmoid := by
  refine ⟨fun reads => funext fun x => ?_, fun same _ _ => same ▸ update_eq_normalised_product⟩
  have := (reads _ _ (uncertain_sigmoid x) (uncertain_sigmoid 0)).trans
    (update_eq_normalised_product (uncertain_sigmoid x) (uncertain_sigmoid 0)).symm
  rwa [update, logit_sigmoid, logit_sigmoid, show x + 0 = x by grind] at this

/-- `bp.update-and-noisy-or` (not in the paper; bears on the word OR in Section 8.2).

No weights make U_w an OR. On {1/2, 2/3}² the odds of OR are 3, 5, 5 and 8, and
3 · 8 ≠ 5 · 5. -/
theorem update_is_not_or : ¬ UpdateIsOr R := by
  intro ⟨w, isOr⟩
  have half : Uncertain (1 / 2 : R) := by grind [Uncertain]
  have twoThirds : Uncertain (2 / 3 : R) := by grind [Uncertain]
  have cross := weightedUpdate_odds_cross w (1 / 2) (2 / 3) (1 / 2) (2 / 3)
  simp only [isOr, half, twoThirds] at cross
  grind

/-- `bp.update-and-noisy-or` (not in the paper; bears on the word OR in Section 8.2).

U can fall below both of its inputs, which no OR does. -/
theorem update_falls_below_inputs : update (1 / 10 : R) (1 / 10) = 1 / 82 := by
  have tenth : Uncertain (1 / 10 : R) := by grind [Uncertain]
  rw [update_eq_normalised_product tenth tenth]
  grind

end AttnProof.BP
