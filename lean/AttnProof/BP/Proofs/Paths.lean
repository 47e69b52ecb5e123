import AttnProof.BP.Proofs.Forest

/-! # Listing the paths of a small graph, so that the kernel can find its cycles and diameter -/
namespace AttnProof.BP.FactorGraph

variable {R : Type} {graph : FactorGraph R} {a b : Node}

instance (graph : FactorGraph R) : (a b : Node) → Decidable (graph.Adjacent a b)
  | .variable v, .factor f | .factor f, .variable v =>
    inferInstanceAs (Decidable (v ∈ graph.scopeOf f))
  | .variable _, .variable _ | .factor _, .factor _ => isFalse id

instance decidableIsWalk (graph : FactorGraph R) :
    (nodes : List Node) → Decidable (graph.IsWalk nodes)
  | [] | [_] => isTrue trivial
  | _ :: b :: rest => @instDecidableAnd _ _ _ (decidableIsWalk graph (b :: rest))

/-- Every node that has an edge is among these. -/
def nodes (graph : FactorGraph R) : List Node :=
  (List.range graph.factors.length).flatMap fun f => .factor f :: (graph.scopeOf f).map .variable

theorem Adjacent.mem_nodes (adjacent : graph.Adjacent a b) : a ∈ graph.nodes := by
  match a, b, adjacent with
  | .variable _, .factor f, mem | .factor f, .variable _, mem =>
    exact List.mem_flatMap.mpr ⟨f, List.mem_range.mpr (lt_length_of_mem_scopeOf mem),
      by first | exact .head _ | exact .tail _ (List.mem_map_of_mem mem)⟩

/-- The paths with this many edges. -/
def paths (graph : FactorGraph R) : Nat → List (List Node)
  | 0 => graph.nodes.eraseDups.map ([·])
  | edges + 1 =>
    ((graph.paths edges).flatMap fun path => graph.nodes.eraseDups.map (· :: path)).filter
      fun path => path.Nodup ∧ graph.IsWalk path

theorem mem_paths {rest : List Node} (start : a ∈ graph.nodes) (nodup : (a :: rest).Nodup)
    (walk : graph.IsWalk (a :: rest)) : a :: rest ∈ graph.paths rest.length := by
  induction rest generalizing a with
  | nil => exact List.mem_map.mpr ⟨a, List.mem_eraseDups.mpr start, rfl⟩
  | cons b rest ih =>
    exact List.mem_filter.mpr ⟨List.mem_flatMap.mpr
      ⟨_, ih walk.1.symm.mem_nodes (List.nodup_cons.mp nodup).2 walk.2,
        List.mem_map.mpr ⟨a, List.mem_eraseDups.mpr start, rfl⟩⟩, decide_eq_true ⟨nodup, walk⟩⟩

theorem diameterAtMost_of_paths {bound : Nat} (none : graph.paths (bound + 1) = []) :
    graph.DiameterAtMost bound := by
  have longer (extra : Nat) : graph.paths (bound + 1 + extra) = [] := by
    induction extra with
    | zero => exact none
    | succ extra ih => rw [← Nat.add_assoc, paths, ih]; rfl
  rintro (_ | ⟨a, _ | ⟨b, rest⟩⟩) nodup walk
  · exact Nat.zero_le _
  · exact Nat.le_add_left _ _
  refine Nat.succ_le_succ (Nat.le_of_not_lt fun long => ?_)
  obtain ⟨extra, length⟩ := Nat.exists_eq_add_of_le (Nat.succ_le_of_lt long)
  have := mem_paths walk.1.mem_nodes nodup walk
  rw [length, longer] at this
  contradiction

theorem isForest_of_paths {bound : Nat} (short : graph.DiameterAtMost bound)
    (distinct : ∀ factor ∈ graph.factors, factor.scope.Nodup)
    (unclosed : ∀ edges ≤ bound, 2 ≤ edges → ∀ path ∈ graph.paths edges,
      ¬ graph.IsWalk (path ++ path.take 1)) : graph.IsForest := by
  refine ⟨distinct, ?_⟩
  rintro ⟨start, rest, long, nodup, cycle⟩
  have walk : graph.IsWalk (start :: rest) := by
    obtain rfl | ⟨front, last, rfl⟩ := List.eq_nil_or_concat rest
    · trivial
    · rw [List.concat_eq_append] at cycle ⊢
      exact (isWalk_append (front := start :: front) (back := [start]).mp (by simpa using cycle)).1
  obtain _ | ⟨next, rest⟩ := rest
  · contradiction
  exact unclosed _ (Nat.le_of_succ_le_succ (short _ nodup walk)) long _
    (mem_paths walk.1.mem_nodes nodup walk) cycle

end AttnProof.BP.FactorGraph
