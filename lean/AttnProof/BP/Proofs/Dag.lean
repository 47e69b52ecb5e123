import AttnProof.BP.Spec.Dag

/-! # Building a circuit one gate at a time -/
namespace AttnProof.BP.Dag

variable {Op α : Type} {dag : Dag Op} {gate : Gate Op} {rule : Gate Op → (Nat → α) → α}
  {start : Nat → α}

def push (dag : Dag Op) (gate : Gate Op) : Dag Op := ⟨dag.inputs, dag.gates ++ [gate]⟩

theorem push_induction {P : Dag Op → Prop} (empty : ∀ inputs, P ⟨inputs, []⟩)
    (step : ∀ dag gate, P dag → P (dag.push gate)) (dag : Dag Op) : P dag := by
  have (gates : List (Gate Op)) : P ⟨dag.inputs, gates.reverse⟩ := by
    induction gates with
    | nil => exact empty _
    | cons gate gates ih => exact List.reverse_cons ▸ step _ gate ih
  simpa using this dag.gates.reverse

theorem size_push : (dag.push gate).size = dag.size + 1 := by simp [push, size, Nat.add_assoc]

theorem forall_gates_push {P : Gate Op → Prop} :
    (∀ g ∈ (dag.push gate).gates, P g) ↔ (∀ g ∈ dag.gates, P g) ∧ P gate := by
  simp only [push, List.forall_mem_append, List.forall_mem_singleton]

theorem zipIdx_push : (dag.push gate).gates.zipIdx (dag.push gate).inputs =
    dag.gates.zipIdx dag.inputs ++ [(gate, dag.size)] := by
  simp [push, size, List.zipIdx_append]

theorem acyclic_push :
    (dag.push gate).Acyclic ↔ dag.Acyclic ∧ ∀ j ∈ gate.operands, j < dag.size := by
  simp only [Acyclic, zipIdx_push, List.forall_mem_append, List.forall_mem_singleton]

theorem label_push_new :
    (dag.push gate).label rule start dag.size = rule gate (dag.label rule start) := by
  simp [label, zipIdx_push]

theorem label_push_old {i : Nat} (old : i < dag.size) :
    (dag.push gate).label rule start i = dag.label rule start i := by
  simp [label, zipIdx_push, Nat.ne_of_lt old]

theorem depthAtMost_push {d : Nat} :
    (dag.push gate).DepthAtMost d ↔ dag.DepthAtMost d ∧ gate.fold max dag.depthOf + 1 ≤ d := by
  simp +contextual only [DepthAtMost, size_push, Nat.forall_lt_succ_right, depthOf, label_push_new,
    label_push_old]

theorem label_input {i : Nat} (input : i < dag.inputs) : dag.label rule start i = start i := by
  induction dag using push_induction with
  | empty => rfl
  | step dag gate ih => rw [label_push_old (dag := dag) (Nat.lt_add_right _ input), ih input]

/-- A rule that reads only the operands still holds when all later gates have been labelled. -/
theorem Acyclic.label_gate (acyclic : dag.Acyclic)
    (reads : ∀ gate u v, (∀ j ∈ gate.operands, u j = v j) → rule gate u = rule gate v) {i : Nat}
    (placed : (gate, i) ∈ dag.gates.zipIdx dag.inputs) :
    dag.label rule start i = rule gate (dag.label rule start) := by
  induction dag using push_induction with
  | empty => contradiction
  | step dag last ih =>
    have earlier := acyclic _ placed
    rw [zipIdx_push, List.mem_append, List.mem_singleton] at placed
    rcases placed with old | ⟨⟨⟩⟩
    · have inRange : i < dag.size := (List.mem_zipIdx old).2.1
      rw [label_push_old inRange, ih (acyclic_push.mp acyclic).1 old]
      exact reads _ _ _ fun j mem => (label_push_old (Nat.lt_trans (earlier j mem) inRange)).symm
    · rw [label_push_new]
      exact reads _ _ _ fun j mem => (label_push_old (earlier j mem)).symm

theorem Gate.fold_congr (gate : Gate Op) (combine : α → α → α) (u v : Nat → α)
    (same : ∀ j ∈ gate.operands, u j = v j) : gate.fold combine u = gate.fold combine v := by
  rw [fold, fold, same _ (.head _), List.map_congr_left fun j mem => same j (.tail _ mem)]

theorem Gate.le_fold_max (known : Nat → Nat) {j : Nat} (mem : j ∈ gate.operands) :
    known j ≤ gate.fold max known :=
  ((List.max?_eq_some_iff (xs := gate.operands.map known)).mp rfl).2 _ (List.mem_map_of_mem mem)

end AttnProof.BP.Dag
