import AttnProof.BP.Proofs.Buckets
import AttnProof.BP.Proofs.Forest

/-! # A forest can be eliminated from its leaves, which joins no new neighbours -/
namespace AttnProof.BP

theorem Arcs.nodup_neighbours {edges : Arcs} {n v : Nat} : (edges.neighbours n v).Nodup :=
  List.nodup_range.filter _

namespace FactorGraph

variable {R : Type} {graph : FactorGraph R} {remaining : List Nat}

/-- Some remaining variable meets the others in one factor at most, or a path would never end. -/
theorem IsForest.exists_leaf (forest : graph.IsForest) (nonempty : remaining ≠ []) :
    ∃ v ∈ remaining, ∃ f, ∀ u ∈ remaining, u ≠ v →
      ∀ g, v ∈ graph.scopeOf g → u ∈ graph.scopeOf g → g = f := by
  refine Classical.byContradiction fun none => ?_
  simp only [not_exists, not_and, Classical.not_forall] at none
  have paths (length : Nat) : ∃ v f rest, ∃ seen : List Nat, v ∈ remaining ∧
      (Node.variable v :: .factor f :: rest).Nodup ∧ graph.IsWalk
        (.variable v :: .factor f :: rest) ∧
      seen.length = length ∧ seen.Nodup ∧
      ∀ u ∈ seen, u ∈ remaining ∧ .variable u ∈ Node.variable v :: .factor f :: rest := by
    induction length with
    | zero =>
      obtain ⟨v, mem⟩ := List.exists_mem_of_ne_nil _ nonempty
      obtain ⟨_, _, _, g, touches, _⟩ := none v mem 0
      exact ⟨v, g, [], [], mem, by simp, ⟨touches, trivial⟩, rfl, .nil, nofun⟩
    | succ length ih =>
      obtain ⟨v, f, rest, seen, mem, nodup, walk, long, distinct, onPath⟩ := ih
      obtain ⟨u, remains, other, g, first, second, onward⟩ := none v mem f
      have across := forest.extend (c := .factor g) nodup walk first (by simpa using onward)
      have further := forest.extend (c := .variable u) across ⟨first, walk⟩ second
        (by simpa using other)
      exact ⟨u, g, _, u :: seen, remains, further, ⟨second, first, walk⟩, congrArg (· + 1) long,
        List.nodup_cons.mpr
          ⟨fun old => (List.nodup_cons.mp further).1 (.tail _ (onPath u old).2), distinct⟩,
        List.forall_mem_cons.mpr ⟨⟨remains, .head _⟩,
          fun w old => (onPath w old).imp_right fun on => .tail _ (.tail _ on)⟩⟩
  obtain ⟨_, _, _, seen, _, _, _, long, distinct, onPath⟩ := paths (remaining.length + 1)
  have := distinct.length_le_of_subset fun u mem => (onPath u mem).1
  omega

theorem IsForest.exists_narrow {n width : Nat} {edges : Arcs} (forest : graph.IsForest)
    (small : ∀ f, (graph.scopeOf f).length ≤ width + 1)
    (shared : ∀ a b, (a, b) ∈ edges →
      b ∈ remaining ∧ ∃ g, a ∈ graph.scopeOf g ∧ b ∈ graph.scopeOf g) :
    ∃ order : List Nat, order.Perm remaining ∧ edges.width n order ≤ width := by
  induction count : remaining.length generalizing remaining edges with
  | zero => exact ⟨[], List.eq_nil_of_length_eq_zero count ▸ .nil, Nat.zero_le _⟩
  | succ _ ih =>
    obtain ⟨v, mem, f, only⟩ := forest.exists_leaf (List.ne_nil_of_length_eq_add_one count)
    have around (u : Nat) (near : u ∈ edges.neighbours n v) :
        u ∈ remaining.erase v ∧ v ∈ graph.scopeOf f ∧ u ∈ graph.scopeOf f :=
      have ⟨_, other, edge⟩ := Arcs.mem_neighbours.mp near
      have ⟨remains, g, both⟩ := shared v u edge
      ⟨(List.mem_erase_of_ne other).mpr remains, only u remains other g both.1 both.2 ▸ both⟩
    obtain ⟨order, same, narrow⟩ := ih (remaining := remaining.erase v)
      (edges := edges.eliminate n v)
      (fun a b edge => (Arcs.mem_eliminate.mp edge).elim
        (fun ⟨first, second⟩ => ⟨(around b second).1, f, (around a first).2.2,
          (around b second).2.2⟩)
        fun ⟨old, _, other⟩ => (shared a b old).imp_left (List.mem_erase_of_ne other).mpr)
      (by rw [List.length_erase_of_mem mem, count]; rfl)
    refine ⟨v :: order, (same.cons v).trans (List.perm_cons_erase mem).symm,
      Nat.max_le.mpr ⟨?_, narrow⟩⟩
    by_cases alone : edges.neighbours n v = []
    · simp [alone]
    obtain ⟨u, near⟩ := List.exists_mem_of_ne_nil _ alone
    have distinct : (v :: edges.neighbours n v).Nodup := List.nodup_cons.mpr
      ⟨fun self => (Arcs.mem_neighbours.mp self).2.1 rfl, Arcs.nodup_neighbours⟩
    exact Nat.le_of_succ_le_succ (Nat.le_trans (distinct.length_le_of_subset
      (List.cons_subset.mpr ⟨(around u near).2.1, fun w near => (around w near).2.2⟩)) (small f))

theorem IsForest.exists_order {width : Nat} (forest : graph.IsForest)
    (declared : ∀ factor ∈ graph.factors, ∀ v ∈ factor.scope, v < graph.sizes.length)
    (small : ∀ factor ∈ graph.factors, factor.scope.length ≤ width + 1) :
    ∃ order : List Nat, order.Perm (List.range graph.sizes.length) ∧
      inducedWidth graph.shape order ≤ width := by
  refine forest.exists_narrow (fun f => ?_) fun a b edge => ?_
  · by_cases inRange : f < graph.factors.length
    · exact small _ (by simp [factorAt, inRange])
    · simp [scopeOf, factorAt, inRange]
  · obtain ⟨_, listed, both⟩ := List.mem_flatMap.mp edge
    obtain ⟨factor, mem, rfl⟩ := List.mem_map.mp listed
    obtain ⟨g, found⟩ := List.getElem?_of_mem mem
    exact ⟨List.mem_range.mpr (declared factor mem b (mem_clique.mp both).2), g,
      by simpa [scopeOf, factorAt, found] using mem_clique.mp both⟩

end FactorGraph
end AttnProof.BP
