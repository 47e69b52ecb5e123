import AttnProof.LRT.Proofs.Episodes

/-! # What the context tells a classifier, and what only the oracle knows -/
namespace AttnProof.LRT

/-- Equation 2, with equal class priors: the log-odds given the query and the context are the
log-likelihood ratio of the task that they came from. -/
def ContextLogitIsOracleRatio (R : Type) [ExpLogField R] : Prop :=
  ∀ (tasks n : Nat) (family : TaskFamily R tasks n), family.Proper →
    ∀ task context x, family.contextLogit context x = family.oracleLogit task x

variable {R : Type} [ExpLogField R] {tasks n : Nat} {family : TaskFamily R tasks n}

/-- `lrt.oracle-logit` (Section 2, Equation 2).

After one labelled point, the best odds are 5/3, where the oracle's are 3 or 1/3. -/
theorem context_logit_is_between :
    mirrorTasks.contextLogit [(1, true)] 1 = log (5 / 3 : R) ∧
      mirrorTasks.oracleLogit 0 1 = log (3 : R) ∧ mirrorTasks.oracleLogit 1 1 = log (1 / 3 : R) :=
  ⟨congrArg log (by
    simp [TaskFamily.marginal, TaskFamily.chance, mirrorTasks, List.finRange_succ]; grind),
    mirrorTasks_oracle⟩

/-- `lrt.oracle-logit` (Section 2, Equation 2).

No context, however long, mends it, and nor does an affine map or any other. Both tasks can give
any context, and their ratios differ. -/
theorem no_learner_has_oracle_logit (learner : Sample 2 → Fin 2 → R) (context : Sample 2) :
    ∃ task, 0 < (mirrorTasks (R := R)).chance task context ∧
      learner context 1 ≠ mirrorTasks.oracleLogit task 1 := by
  have differ : log (1 / 3 : R) < log 3 := (log_lt_log (by grind) (by grind)).mpr (by grind)
  by_cases first : learner context 1 = log 3
  · refine ⟨1, mirrorTasks_proper.chance_pos _ _, ?_⟩
    rw [first, mirrorTasks_oracle.2]
    exact (Std.ne_of_lt differ).symm
  · exact ⟨0, mirrorTasks_proper.chance_pos _ _, by rwa [mirrorTasks_oracle.1]⟩

/-- `lrt.oracle-logit` (Section 2, Equation 2).

The best logit given the context is not the oracle's ratio. -/
theorem context_logit_is_not_oracle_ratio : ¬ ContextLogitIsOracleRatio R := fun same =>
  have ⟨task, _, differ⟩ :=
    no_learner_has_oracle_logit (R := R) mirrorTasks.contextLogit [(1, true)]
  differ (same 2 2 _ mirrorTasks_proper task _ _)

/-- `lrt.context-logit` (Section 2, Equation 2 and the paragraph after it).

The best logit given the context is the log ratio of the predictive likelihoods. -/
theorem context_logit_is_predictive_ratio (proper : family.Proper) (context : Sample n)
    (x : Fin n) : family.contextLogit context x =
      log (family.predictive context true x / family.predictive context false x) := by
  have pos (label : Bool) : 0 < family.predictive context label x := proper.sum_pos fun _ =>
    mul_pos (div_pos (proper.chance_pos _ _) (proper.marginal_pos _)) (proper.likelihood_pos _ _ _)
  rw [TaskFamily.contextLogit, proper.marginal_cons, proper.marginal_cons,
    log_ratio_scale (pos _) (pos _) (div_pos (proper.marginal_pos _) (by grind))]

/-- `lrt.oracle-bound` (Section 3.1 and Table 2).

No classifier, randomised or not, is more accurate than the oracle, even if it is told the task. -/
theorem oracle_is_upper_bound (proper : family.Proper) (length : Nat)
    {classify : Fin tasks → Sample n → Fin n → R}
    (inside : ∀ task context x, 0 ≤ classify task context x ∧ classify task context x ≤ 1) :
    family.accuracy length classify ≤ family.oracleAccuracy length :=
  sum_le_sum fun context _ => sum_le_sum fun x _ => sum_le_sum fun task _ => by
    have same : family.oracleLogit task x = log (family.chance task ((x, true) :: context) /
        family.chance task ((x, false) :: context)) := by
      rw [TaskFamily.chance_cons, TaskFamily.chance_cons, log_ratio_scale
        (proper.likelihood_pos _ _ _) (proper.likelihood_pos _ _ _)
        (div_pos (proper.chance_pos _ _) (by grind))]
      rfl
    simp only [same]
    exact le_bySign (proper.chance_pos _ _) (proper.chance_pos _ _) (inside task context x)

/-- `lrt.ceiling` (not in the paper; bears on the optimality gap of Section 3.1).

No classifier that sees only the context and the query, randomised or not, passes the ceiling. -/
theorem ceiling_is_upper_bound (proper : family.Proper) (length : Nat)
    {classify : Sample n → Fin n → R}
    (inside : ∀ context x, 0 ≤ classify context x ∧ classify context x ≤ 1) :
    family.accuracy length (fun _ => classify) ≤ family.ceiling length :=
  sum_le_sum fun context _ => sum_le_sum fun x _ => by
    simp only [sum_add, ← mul_sum]
    exact le_bySign (proper.marginal_pos _) (proper.marginal_pos _) (inside context x)

/-- `lrt.ceiling` (not in the paper; bears on the optimality gap of Section 3.1).

The ceiling can lie below the oracle: with one labelled point, at 5/8 against 3/4. -/
theorem ceiling_can_be_below_oracle :
    mirrorTasks.ceiling 1 = (5 / 8 : R) ∧ mirrorTasks.oracleAccuracy 1 = (3 / 4 : R) := by
  have proper := mirrorTasks_proper (R := R)
  have learner (seen x : Fin 2) (label : Bool) :
      bySign (mirrorTasks.contextLogit [(seen, label)] x : R) =
        if (x == seen) = label then 1 else 0 := by
    rw [TaskFamily.contextLogit,
      bySign_log (div_pos (proper.marginal_pos _) (proper.marginal_pos _))]
    simp only [lt_div_iff (proper.marginal_pos _)]
    revert seen x label
    simp only [Fin.forall_fin_two, Bool.forall_bool]
    and_intros <;>
      simp [TaskFamily.marginal, TaskFamily.chance, mirrorTasks, List.finRange_succ] <;> grind
  have oracle (task x : Fin 2) :
      bySign (mirrorTasks.oracleLogit task x : R) = if x = task then 0 else 1 := by
    rw [TaskFamily.oracleLogit,
      bySign_log (div_pos (proper.likelihood_pos _ _ _) (proper.likelihood_pos _ _ _))]
    simp only [lt_div_iff (proper.likelihood_pos _ _ _)]
    clear learner
    by_cases same : x = task <;> simp [mirrorTasks, same] <;> grind
  simp [TaskFamily.ceiling, TaskFamily.oracleAccuracy, TaskFamily.accuracy, contexts,
    List.finRange_succ, learner, oracle]
  clear learner oracle proper
  simp [TaskFamily.chance, mirrorTasks]
  grind

end AttnProof.LRT
