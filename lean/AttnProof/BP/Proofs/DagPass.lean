import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.Dag

/-! # The constructed layer evaluates a circuit of two-input gates, one level in each pass -/
namespace AttnProof.BP.Dag

variable {R : Type} [ExpLogField R] {dag : Dag Operation} {i : Nat}

theorem associative_of_ne_quotient {operation : Operation} (notQuotient : operation ≠ .quotient) :
    Std.Associative (operation.apply (R := R)) :=
  ⟨fun a b c => by cases operation <;> grind [Operation.apply]⟩

/-- Every node is an input, or is wired to the two earlier nodes that give it its value. -/
theorem wire_cases (acyclic : dag.Acyclic) (twoInput : dag.TwoInput) (x : Nat → R)
    (inRange : i < dag.size) :
    i < dag.inputs ∧ dag.wire i = .leaf ∨ ∃ operation left right,
      dag.wire i = .gate operation left right ∧ left < i ∧ right < i ∧
      dag.depthOf i = max (dag.depthOf left) (dag.depthOf right) + 1 ∧
      dag.value Operation.apply x i =
        operation.apply (dag.value Operation.apply x left) (dag.value Operation.apply x right) := by
  by_cases input : i < dag.inputs
  · exact .inl ⟨input, if_pos input⟩
  obtain ⟨⟨operation, left, rest⟩, found⟩ : ∃ gate, dag.gates[i - dag.inputs]? = some gate :=
    ⟨_, List.getElem?_eq_getElem (by rw [size] at inRange; omega)⟩
  obtain ⟨right, rfl⟩ : ∃ right, rest = [right] :=
    List.length_eq_one_iff.mp (Nat.succ.inj (twoInput _ (List.mem_of_getElem? found)))
  have placed := List.mk_mem_zipIdx_iff_le_and_getElem?_sub.mpr ⟨Nat.le_of_not_lt input, found⟩
  exact .inr ⟨operation, left, right, by rw [wire, if_neg input, found],
    acyclic _ placed left (.head _), acyclic _ placed right (.tail _ (.head _)),
    acyclic.label_gate (fun gate u v same => by rw [gate.fold_congr _ u v same]) placed,
    acyclic.label_gate (fun gate => gate.fold_congr _) placed⟩

theorem readToken_run (acyclic : dag.Acyclic) (twoInput : dag.TwoInput) {x : Nat → R}
    (nonneg : ∀ i < dag.inputs, 0 ≤ x i) {passes : Nat} (inRange : i < dag.size)
    (enough : dag.depthOf i ≤ passes) :
    readToken (gateLayer.run hardAttention passes (dag.prompt x)) i =
      dag.value Operation.apply x i := by
  have within (i : Nat) (inRange : i < dag.size) : (dag.wire i).Within dag.size := by
    rcases wire_cases acyclic twoInput x inRange with ⟨_, wired⟩ | ⟨_, _, _, wired, _, _, _⟩ <;>
      rw [wired]
    · trivial
    · exact ⟨by omega, by omega⟩
  rw [prompt, gateLayer_run_hard within, readToken_tokens _ _ inRange]
  induction i using Nat.strongRecOn generalizing passes with | ind i ih => ?_
  rcases wire_cases acyclic twoInput x inRange with ⟨input, wired⟩ | ⟨_, _, _, wired, _, _, _, eq⟩
  · clear enough ih
    induction passes with
    | succ _ kept => rwa [Nat.repeat, nextNumber_leaf wired]
    | zero =>
      rw [value, label_input input]
      by_cases zero : x i = 0
      · simp [Nat.repeat, zero, LogNumber.value]
      · simpa [Nat.repeat, zero, input, LogNumber.value] using
          exp_log (Std.lt_of_le_of_ne (nonneg i input) (Ne.symm zero))
  · obtain ⟨earlier, rfl⟩ : ∃ earlier, passes = earlier + 1 := ⟨passes - 1, by omega⟩
    rw [Nat.repeat, nextNumber_gate wired, Operation.value_combine, eq]
    congr 1 <;> exact ih _ (by omega) (by omega) (by omega)

end AttnProof.BP.Dag
