import AttnProof.BP.Proofs.Dag

/-! # Replacing each gate by a balanced tree of two-input gates -/
namespace AttnProof.BP.Dag

variable {Op α : Type} {meaning : Op → α → α → α} {allowed : Op → Prop} {inputs bound : Nat}
  {dag : Dag Op}

/-- What stays true of the two-input circuit while it is built. -/
structure Tidy (inputs : Nat) (allowed : Op → Prop) (bound : Nat) (dag : Dag Op) : Prop where
  inputs_eq : dag.inputs = inputs
  acyclic : dag.Acyclic
  twoInput : dag.TwoInput
  operations : ∀ gate ∈ dag.gates, allowed gate.operation
  shallow : dag.DepthAtMost bound

/-- The node computes `f`, at no more than the given depth. -/
structure Computes (meaning : Op → α → α → α) (dag : Dag Op) (node depth : Nat)
    (f : (Nat → α) → α) : Prop where
  inRange : node < dag.size
  shallow : dag.depthOf node ≤ depth
  value_eq : ∀ x, dag.value meaning x node = f x

/-- The new circuit computes whatever the old one did, at the same nodes. -/
def Keeps (meaning : Op → α → α → α) (old new : Dag Op) : Prop :=
  ∀ {node depth f}, Computes meaning old node depth f → Computes meaning new node depth f

theorem Computes.mono {node depth more : Nat} {f : (Nat → α) → α}
    (computes : Computes meaning dag node depth f) (le : depth ≤ more) :
    Computes meaning dag node more f :=
  ⟨computes.inRange, Nat.le_trans computes.shallow le, computes.value_eq⟩

theorem keeps_push (gate : Gate Op) : Keeps meaning dag (dag.push gate) :=
  fun ⟨inRange, shallow, value_eq⟩ =>
    ⟨size_push ▸ Nat.lt_succ_of_lt inRange, by rwa [depthOf, label_push_old inRange],
      fun x => (label_push_old inRange).trans (value_eq x)⟩

/-- One more gate combines two nodes. -/
theorem Tidy.join (tidy : Tidy inputs allowed bound dag) {op : Op} (ok : allowed op)
    {left right depth : Nat} {f g : (Nat → α) → α} (room : depth + 1 ≤ bound)
    (first : Computes meaning dag left depth f) (second : Computes meaning dag right depth g) :
    Tidy inputs allowed bound (dag.push ⟨op, left, [right]⟩) ∧
      Computes meaning (dag.push ⟨op, left, [right]⟩) dag.size (depth + 1)
        fun x => meaning op (f x) (g x) := by
  have shallow : max (dag.depthOf left) (dag.depthOf right) + 1 ≤ depth + 1 :=
    Nat.succ_le_succ (Nat.max_le.mpr ⟨first.shallow, second.shallow⟩)
  refine ⟨⟨tidy.inputs_eq, acyclic_push.mpr ⟨tidy.acyclic, ?_⟩,
    forall_gates_push.mpr ⟨tidy.twoInput, rfl⟩, forall_gates_push.mpr ⟨tidy.operations, ok⟩,
    depthAtMost_push.mpr ⟨tidy.shallow, Nat.le_trans shallow room⟩⟩,
    size_push ▸ Nat.lt_succ_self _, by rwa [depthOf, label_push_new], fun x => ?_⟩
  · simp [Gate.operands, first.inRange, second.inRange]
  · rw [← first.value_eq, ← second.value_eq]
    exact label_push_new

/-- A tree of height `e` folds up to `2 ^ e` nodes: fold each half, and join the two. -/
theorem Tidy.tree (tidy : Tidy inputs allowed bound dag) {op : Op} (ok : allowed op)
    (associative : Std.Associative (meaning op)) {place : Nat → Nat} {known : (Nat → α) → Nat → α}
    {depth e first : Nat} {rest : List Nat} (few : rest.length < 2 ^ e) (room : depth + e ≤ bound)
    (ready : ∀ j ∈ first :: rest, Computes meaning dag (place j) depth (known · j)) :
    ∃ new node, Tidy inputs allowed bound new ∧ Keeps meaning dag new ∧
      new.size = dag.size + rest.length ∧ Computes meaning new node (depth + e)
        fun x => (rest.map (known x)).foldl (meaning op) (known x first) := by
  induction e generalizing dag first rest with
  | zero =>
    obtain rfl : rest = [] := by simpa using few
    exact ⟨dag, place first, tidy, id, rfl, ready first (.head _)⟩
  | succ e ih =>
    by_cases fits : rest.length < 2 ^ e
    · have ⟨new, node, tidy, keeps, size, computes⟩ := ih tidy fits (by omega) ready
      exact ⟨new, node, tidy, keeps, size, computes.mono (by omega)⟩
    have := Nat.two_pow_pos e
    obtain ⟨early, middle, late, rfl, half⟩ :
        ∃ early middle late, rest = early ++ middle :: late ∧ early.length = 2 ^ e - 1 :=
      ⟨rest.take (2 ^ e - 1), rest[2 ^ e - 1], rest.drop (2 ^ e - 1 + 1),
        by rw [List.getElem_cons_drop, List.take_append_drop], List.length_take_of_le (by omega)⟩
    simp only [List.length_append, List.length_cons] at few ⊢
    rw [← List.cons_append, List.forall_mem_append] at ready
    have ⟨one, left, tidy, keeps₁, size₁, computes₁⟩ := ih tidy (by omega) (by omega) ready.1
    have ⟨two, right, tidy, keeps₂, size₂, computes₂⟩ :=
      ih tidy (by omega) (by omega) fun j mem => keeps₁ (ready.2 j mem)
    have ⟨tidy, computes⟩ := tidy.join (depth := depth + e) ok room (keeps₂ computes₁) computes₂
    refine ⟨_, two.size, tidy, fun old => keeps_push _ (keeps₂ (keeps₁ old)),
      by rw [size_push]; omega, ?_⟩
    simpa only [List.map_append, List.map_cons, List.foldl_append, List.foldl_cons,
      List.foldl_assoc, Nat.add_assoc] using computes

/-- A node at depth `δ` gets a place at depth `δ * e`. -/
theorem exists_balanced {k d e : Nat} (height : k ≤ 2 ^ e)
    (associative : ∀ op, allowed op → Std.Associative (meaning op)) (acyclic : dag.Acyclic)
    (fanIn : dag.FanInAtMost k) (shallow : dag.DepthAtMost d)
    (operations : ∀ gate ∈ dag.gates, allowed gate.operation) :
    ∃ (binary : Dag Op) (place : Nat → Nat), Tidy dag.inputs allowed (d * e) binary ∧
      binary.size ≤ dag.inputs + dag.gates.length * (k - 1) ∧ ∀ i < dag.size,
        Computes meaning binary (place i) (dag.depthOf i * e) (dag.value meaning · i) := by
  induction dag using push_induction with
  | empty inputs =>
    exact ⟨⟨inputs, []⟩, id, ⟨rfl, nofun, nofun, nofun, fun _ _ => Nat.zero_le _⟩,
      Nat.le_add_right _ _, fun i inRange => ⟨inRange, Nat.zero_le _, fun _ => rfl⟩⟩
  | step dag gate ih =>
    rw [acyclic_push] at acyclic
    rw [FanInAtMost, forall_gates_push] at fanIn
    rw [depthAtMost_push] at shallow
    rw [forall_gates_push] at operations
    have few : gate.rest.length + 1 ≤ k := fanIn.2
    have ⟨binary, place, tidy, small, placed⟩ := ih acyclic.1 fanIn.1 shallow.1 operations.1
    have ⟨new, node, tidy, keeps, size, computes⟩ := tidy.tree operations.2
      (associative _ operations.2) (known := dag.value meaning) (Nat.le_trans few height)
      (Nat.succ_mul _ e ▸ Nat.mul_le_mul_right e shallow.2) fun j mem =>
        (placed j (acyclic.2 j mem)).mono (Nat.mul_le_mul_right e (Gate.le_fold_max _ mem))
    refine ⟨new, fun i => if i = dag.size then node else place i, tidy, ?_, ?_⟩
    · simp only [push, List.length_append, List.length_singleton, Nat.succ_mul]
      omega
    · rw [size_push, Nat.forall_lt_succ_right]
      refine ⟨fun i old => ?_, ?_⟩
      · simp only [depthOf, value, label_push_old old, if_neg (Nat.ne_of_lt old)]
        exact keeps (placed i old)
      · simp only [depthOf, value, label_push_new, if_true, Nat.succ_mul]
        exact computes

end AttnProof.BP.Dag
