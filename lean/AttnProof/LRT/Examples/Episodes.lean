import AttnProof.Foundation.Real
import AttnProof.LRT.Claims.Episodes

/-! # The two mirrored tasks, on the reals -/
namespace AttnProof.LRT.Examples.Episodes

noncomputable def family : TaskFamily Real 2 2 := mirrorTasks

/-- Answer with the label of the context's first point. -/
noncomputable def copyLabel (context : Sample 2) (_ : Fin 2) : Real :=
  if (context.headD (0, false)).2 then 1 else 0

theorem copyLabel_inside (context : Sample 2) (x : Fin 2) :
    0 ≤ copyLabel context x ∧ copyLabel context x ≤ 1 := by
  unfold copyLabel
  split <;> grind

theorem copying_is_below_ceiling : family.accuracy 32 (fun _ => copyLabel) ≤ family.ceiling 32 :=
  ceiling_is_upper_bound (family := family) mirrorTasks_proper 32 copyLabel_inside

theorem copying_is_below_oracle :
    family.accuracy 32 (fun _ => copyLabel) ≤ family.oracleAccuracy 32 :=
  oracle_is_upper_bound (family := family) mirrorTasks_proper 32 fun _ => copyLabel_inside

theorem predictive_ratio : family.contextLogit [(1, true)] 1 =
    log (family.predictive [(1, true)] true 1 / family.predictive [(1, true)] false 1) :=
  context_logit_is_predictive_ratio (family := family) mirrorTasks_proper _ _

theorem real_odds : family.contextLogit [(1, true)] 1 = log (5 / 3) :=
  context_logit_is_between.1

theorem real_gap : family.ceiling 1 = 5 / 8 ∧ family.oracleAccuracy 1 = 3 / 4 :=
  ceiling_can_be_below_oracle

theorem long_context_is_not_enough : ∃ task, 0 < family.chance task (List.replicate 32 (1, true)) ∧
    family.contextLogit (List.replicate 32 (1, true)) 1 ≠ family.oracleLogit task 1 :=
  no_learner_has_oracle_logit family.contextLogit _

theorem real_equation_fails : ¬ ContextLogitIsOracleRatio Real := context_logit_is_not_oracle_ratio

end AttnProof.LRT.Examples.Episodes
