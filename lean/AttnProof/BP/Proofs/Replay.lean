import AttnProof.BP.Spec.Plan

/-! # Replaying a plan's steps, on shapes, tables or anything else -/
namespace AttnProof.BP

variable {T : Type} {rule : (Nat → Option T) → Step → Option T} {done results : List T}
  {steps : List Step}

theorem replay_some (replayed : replay rule done steps = some results) :
    ∃ added, results = done ++ added ∧ added.length = steps.length ∧
      ∀ i (_ : i < steps.length), rule ((done ++ added.take i)[·]?) steps[i] = added[i]? := by
  induction steps generalizing done with
  | nil => exact ⟨[], by simpa [replay, eq_comm] using replayed⟩
  | cons step rest ih =>
    obtain ⟨result, first, later⟩ := Option.bind_eq_some_iff.mp replayed
    obtain ⟨added, rfl, length, each⟩ := ih later
    refine ⟨result :: added, by simp, by simpa, fun i inRange => ?_⟩
    cases i with
    | zero => simpa using first
    | succ i => simpa using each i (by simpa using inRange)

/-- Each step has a result, which the rule made from results of the replay. -/
theorem replay_step (replayed : replay rule [] steps = some results) {i : Nat}
    (inRange : i < steps.length) : ∃ earlier result, results[i]? = some result ∧
      rule earlier steps[i] = some result ∧
      ∀ a operand, earlier a = some operand → a < i ∧ results[a]? = some operand := by
  obtain ⟨_, rfl, length, each⟩ := replay_some replayed
  exact ⟨((results.take i)[·]?), results[i], by simp,
    by simpa [length, inRange] using each i inRange, by grind⟩

theorem replay_length (replayed : replay rule [] steps = some results) :
    results.length = steps.length := by
  obtain ⟨_, rfl, length, _⟩ := replay_some replayed
  exact length

/-- What the rule preserves holds of every result. -/
theorem replay_induction {motive : Nat → T → Prop} (replayed : replay rule [] steps = some results)
    (preserved : ∀ i (_ : i < steps.length) earlier result,
      (∀ a operand, earlier a = some operand → motive a operand) →
      rule earlier steps[i] = some result → motive i result)
    {i : Nat} {result : T} (found : results[i]? = some result) : motive i result := by
  induction i using Nat.strongRecOn generalizing result with
  | _ i ih =>
    have inRange : i < steps.length := by have := replay_length replayed; grind
    obtain ⟨earlier, _, same, made, operands⟩ := replay_step replayed inRange
    exact preserved i inRange earlier result
      (fun a operand known => ih a (operands a operand known).1 (operands a operand known).2)
      (by rw [made, ← same, found])

end AttnProof.BP
