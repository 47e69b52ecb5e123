import AttnProof.BP.Proofs.JoinAll

/-!
# Bucket elimination follows the elimination of vertices

The scope of each waiting table is a clique of the graph. So a bucket mentions only its variable
and that variable's neighbours.
-/
namespace AttnProof.BP

theorem mem_clique {a b : Nat} {vertices : List Nat} :
    (a, b) ∈ clique vertices ↔ a ∈ vertices ∧ b ∈ vertices := by
  simp [clique]

theorem Arcs.mem_neighbours {edges : Arcs} {n u v : Nat} :
    u ∈ edges.neighbours n v ↔ u < n ∧ u ≠ v ∧ (v, u) ∈ edges := by
  simp [neighbours]

theorem Arcs.mem_eliminate {edges : Arcs} {n a b v : Nat} : (a, b) ∈ edges.eliminate n v ↔
    a ∈ edges.neighbours n v ∧ b ∈ edges.neighbours n v ∨ (a, b) ∈ edges ∧ a ≠ v ∧ b ≠ v := by
  simp [eliminate, mem_clique]

namespace TableTree

/-- The tables that wait for the variables `remaining` to be eliminated from the graph `edges`. -/
structure Waiting (n width : Nat) (edges : Arcs) (remaining : List Nat) (pool : List TableTree) :
    Prop where
  fits : ∀ tree ∈ pool, tree.Fits n width
  joined : ∀ tree ∈ pool, ∀ a ∈ tree.scope, ∀ b ∈ tree.scope, b ≠ a → (a, b) ∈ edges
  live : ∀ v, v ∈ remaining ↔ ∃ tree ∈ pool, v ∈ tree.scope

variable {n width v : Nat} {edges : Arcs} {rest order : List Nat} {pool : List TableTree}

theorem mem_bucket {tree : TableTree} :
    tree ∈ pool.filter (v ∈ ·.scope) ↔ tree ∈ pool ∧ v ∈ tree.scope := by simp

theorem mem_others {tree : TableTree} :
    tree ∈ pool.filter (v ∉ ·.scope) ↔ tree ∈ pool ∧ v ∉ tree.scope := by simp

theorem bucket_perm (pool : List TableTree) (v : Nat) :
    (pool.filter (v ∈ ·.scope) ++ pool.filter (v ∉ ·.scope)).Perm pool := by
  simp only [decide_not]
  exact List.filter_append_perm _ _

namespace Waiting

theorem bucket_ne_nil (waiting : Waiting n width edges (v :: rest) pool) :
    pool.filter (v ∈ ·.scope) ≠ [] :=
  have ⟨_, mem⟩ := (waiting.live v).mp (.head _)
  List.ne_nil_of_mem (mem_bucket.mpr mem)

theorem message_scope (waiting : Waiting n width edges (v :: rest) pool) :
    (sum v (joinAll (pool.filter (v ∈ ·.scope)))).scope ⊆ edges.neighbours n v := fun u mem => by
  obtain ⟨⟨tree, inBucket, mem⟩, other⟩ :=
    (mem_scope_sum.mp mem).imp_left (mem_scope_joinAll waiting.bucket_ne_nil).mp
  have ⟨inPool, mentions⟩ := mem_bucket.mp inBucket
  exact Arcs.mem_neighbours.mpr
    ⟨(waiting.fits _ inPool).declared u mem, other, waiting.joined _ inPool v mentions u mem other⟩

theorem step (waiting : Waiting n width edges (v :: rest) pool) (fresh : v ∉ rest)
    (narrow : (edges.neighbours n v).length ≤ width) :
    Waiting n width (edges.eliminate n v) rest (eliminate pool v) := by
  have nonempty := waiting.bucket_ne_nil
  have ⟨fits, within⟩ := fits_joinAll (n := n) (bag := v :: edges.neighbours n v) nonempty
    (Nat.succ_le_succ narrow) fun tree inBucket =>
      ⟨waiting.fits _ (mem_bucket.mp inBucket).1, fun u mem => List.mem_cons.mpr
        (Decidable.or_iff_not_imp_left.mpr fun other => waiting.message_scope
          (mem_scope_sum.mpr ⟨(mem_scope_joinAll nonempty).mpr ⟨tree, inBucket, mem⟩, other⟩))⟩
  refine ⟨List.forall_mem_cons.mpr ⟨⟨fits, ?_, ?_⟩, fun _ mem =>
    waiting.fits _ (mem_others.mp mem).1⟩,
    List.forall_mem_cons.mpr ⟨fun a first b second _ => ?_, fun tree mem a first b second ne => ?_⟩,
    fun u => ?_⟩
  · have ⟨tree, mem⟩ := (waiting.live v).mp (.head _)
    exact (mem_scope_joinAll nonempty).mpr ⟨tree, mem_bucket.mpr mem, mem.2⟩
  · exact Nat.le_trans ((scope_nodup _).length_le_of_subset within) (Nat.succ_le_succ narrow)
  · exact Arcs.mem_eliminate.mpr (.inl ⟨waiting.message_scope first, waiting.message_scope second⟩)
  · have ⟨inPool, absent⟩ := mem_others.mp mem
    exact Arcs.mem_eliminate.mpr (.inr ⟨waiting.joined _ inPool a first b second ne,
      fun same => absent (same ▸ first), fun same => absent (same ▸ second)⟩)
  · have live := waiting.live u
    simp only [eliminate, List.mem_cons, or_and_right, exists_or, exists_eq_left, mem_scope_sum,
      mem_scope_joinAll nonempty, mem_bucket, mem_others] at live ⊢
    clear fits within nonempty narrow waiting
    grind

theorem product_step {R : Type} [OrderedField R] (graph : FactorGraph R) (soft : SoftEvidence R)
    (waiting : Waiting n width edges (v :: rest) pool) :
    (fun x => ∏ tree ∈ eliminate pool v, tree.value graph soft x) =
      sumVariables graph.sizes [v] fun x => ∏ tree ∈ pool, tree.value graph soft x := by
  funext x
  simp only [← prod_perm (bucket_perm pool v), prod_append, ← value_joinAll waiting.bucket_ne_nil]
  have ignores : Ignores (fun x => ∏ tree ∈ pool.filter (v ∉ ·.scope), tree.value graph soft x) v :=
    fun y state => prod_congr fun tree mem =>
      (value_dependsOn tree).ignores (mem_others.mp mem).2 y state
  exact (sumVariables_mul_right (List.forall_mem_singleton.mpr ignores)).symm

theorem finish {R : Type} [OrderedField R] (graph : FactorGraph R)
    (waiting : Waiting n width edges order pool) (nodup : order.Nodup)
    (narrow : edges.width n order ≤ width) :
    (∃ edges, Waiting n width edges [] (order.foldl eliminate pool)) ∧
    ((order.foldl eliminate pool).flatMap pieces).Perm (pool.flatMap pieces) ∧
    ((order.foldl eliminate pool).flatMap summed).length =
      (pool.flatMap summed).length + order.length ∧
    ∀ soft x, ∏ tree ∈ order.foldl eliminate pool, tree.value graph soft x =
      sumVariables graph.sizes order (fun x => ∏ tree ∈ pool, tree.value graph soft x) x := by
  induction order generalizing edges pool with
  | nil => exact ⟨⟨_, waiting⟩, .refl _, rfl, fun _ _ => rfl⟩
  | cons v rest ih =>
    rw [Arcs.width, Nat.max_le] at narrow
    rw [List.nodup_cons] at nodup
    have ⟨final, same, counted, product⟩ := ih (waiting.step nodup.1 narrow.1) nodup.2 narrow.2
    have split {α : Type} (f : TableTree → List α) := (bucket_perm pool v).flatMap_right f
    simp only [List.flatMap_append] at split
    refine ⟨final, same.trans ?_, counted.trans ?_, fun soft x => (product soft x).trans ?_⟩
    · rw [eliminate, List.flatMap_cons, pieces, pieces_joinAll waiting.bucket_ne_nil]
      exact split _
    · rw [eliminate, List.flatMap_cons, summed, summed_joinAll waiting.bucket_ne_nil,
        List.cons_append, List.length_cons, (split _).length_eq, List.length_cons]
      omega
    · rw [waiting.product_step, ← sumVariables_append,
        sumVariables_perm (List.perm_append_singleton v rest)]

theorem height_le {below : Nat → Nat} {tallest levels : Nat}
    (waiting : Waiting n width edges order pool) (nodup : order.Nodup)
    (narrow : edges.width n order ≤ width) (few : pool.length ≤ 2 ^ levels)
    (short : edges.height n below order ≤ tallest)
    (each : ∀ tree ∈ pool, tree.height ≤ tallest * (levels + 1) ∧
      ∀ u ∈ tree.scope, tree.height ≤ below u * (levels + 1)) :
    (joinAll (order.foldl eliminate pool)).height ≤ tallest * (levels + 1) + levels := by
  induction order generalizing edges pool below with
  | nil => exact height_joinAll (fun tree mem => (each tree mem).1) few
  | cons v rest ih =>
    rw [Arcs.width, Nat.max_le] at narrow
    rw [Arcs.height, Nat.max_le] at short
    rw [List.nodup_cons] at nodup
    have lengths := List.length_append ▸ (bucket_perm pool v).length_eq
    have nonempty := List.length_pos_iff.mpr waiting.bucket_ne_nil
    have joined := height_joinAll (trees := pool.filter (v ∈ ·.scope)) (levels := levels)
      (fun tree mem => (each tree (mem_bucket.mp mem).1).2 v (mem_bucket.mp mem).2) (by omega)
    have message : (sum v (joinAll (pool.filter (v ∈ ·.scope)))).height ≤
      (below v + 1) * (levels + 1) := by rw [height, Nat.succ_mul]; omega
    refine ih (waiting.step nodup.1 narrow.1) nodup.2 narrow.2
      (by rw [eliminate, List.length_cons]; omega) short.2 (List.forall_mem_cons.mpr
      ⟨⟨Nat.le_trans message (Nat.mul_le_mul_right _ short.1), fun u mem => ?_⟩, fun tree mem =>
        ?_⟩)
    · rw [if_pos (waiting.message_scope mem)]
      exact Nat.le_trans message (Nat.mul_le_mul_right _ (Nat.le_max_right _ _))
    · exact (each tree (mem_others.mp mem).1).imp_right fun old u mem =>
        Nat.le_trans (old u mem) (Nat.mul_le_mul_right _ (by split <;> omega))

end Waiting
end TableTree
end AttnProof.BP
