import AttnProof.BP.Proofs.SoftPosterior
import AttnProof.BP.Spec.Query

/-! # A query as one factor graph with observations, and sums over all but some variables -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {sizes kept vs states : List Nat} {x : Assignment}

/-- Summing out all variables but `kept` gives the sum over the assignments that agree on those. -/
theorem sumVariables_all_but_list {f : Assignment → R}
    (rest : (kept ++ vs).Perm (List.range sizes.length)) (assigned : x ∈ assignments sizes) :
    sumVariables sizes vs f x = ∑ y ∈ assignments sizes,
      if kept.map (y.getD · 0) = kept.map (x.getD · 0) then f y else 0 := by
  induction kept generalizing vs f with
  | nil => simpa using sumVariables_all rest assigned
  | cons v kept ih =>
    have declared : v < sizes.length := List.mem_range.mp (rest.subset (.head _))
    have absent : v ∉ vs := fun mem =>
      (List.nodup_cons.mp (rest.nodup_iff.mpr List.nodup_range)).1 (List.mem_append_right _ mem)
    have ⟨length, inRange⟩ := mem_assignments.mp assigned
    let keep (y : Assignment) : R := if y.getD v 0 = x.getD v 0 then 1 else 0
    have ignores : ∀ w ∈ vs, Ignores keep w := fun w mem y state => by
      simp only [keep, List.getD_eq_getElem?_getD,
        List.getElem?_set_ne (show w ≠ v from fun same => absent (same ▸ mem))]
    have kept_at (state : Nat) : keep (x.set v state) = if state = x.getD v 0 then 1 else 0 := by
      simp [keep, length, declared]
    have unchanged : x.set v (x.getD v 0) = x := by simp [length, declared]
    refine Eq.trans ?_ ((ih (f := fun y => keep y * f y) (List.perm_middle.trans rest)).trans
      (sum_congr fun y _ => ?_))
    · simp only [sumVariables, sumVariables_mul_left ignores, kept_at]
      rw [sum_eq_single List.nodup_range (List.mem_range.mpr (inRange v declared))
        fun _ _ other => by rw [if_neg other, Lean.Grind.Semiring.zero_mul],
        if_pos rfl, unchanged, Lean.Grind.Semiring.one_mul]
    · simp only [keep, List.map_cons, List.cons.injEq]
      by_cases same : y.getD v 0 = x.getD v 0 <;>
        simp only [same, if_true, if_false, true_and, false_and, Lean.Grind.Semiring.one_mul,
          Lean.Grind.Semiring.zero_mul, ite_self]

/-- A full assignment of `count` variables in which these have these states. -/
def extend (count : Nat) : (variables states : List Nat) → Assignment
  | v :: variables, state :: states => (extend count variables states).set v state
  | _, _ => List.replicate count 0

theorem extend_spec (positive : ∀ size ∈ sizes, 0 < size) (distinct : kept.Nodup)
    (joint : states ∈ assignments (kept.map (sizes.getD · 0))) :
    extend sizes.length kept states ∈ assignments sizes ∧
      kept.map ((extend sizes.length kept states).getD · 0) = states := by
  induction kept generalizing states with
  | nil => exact ⟨zeros_mem_assignments positive, (List.mem_singleton.mp joint).symm⟩
  | cons v kept ih =>
    simp only [List.map_cons, assignments, List.mem_flatMap, List.mem_map, List.mem_range] at joint
    obtain ⟨state, inRange, states, joint, rfl⟩ := joint
    have ⟨absent, distinct⟩ := List.nodup_cons.mp distinct
    have ⟨assigned, agrees⟩ := ih distinct joint
    refine ⟨set_mem_assignments assigned inRange, List.cons_eq_cons.mpr
      ⟨?_, (List.map_congr_left fun w mem => ?_).trans agrees⟩⟩
    · simp [extend, length_of_mem_assignments assigned, lt_length_of_lt_getD inRange]
    · simp only [extend, List.getD_eq_getElem?_getD,
        List.getElem?_set_ne (show v ≠ w from fun same => absent (same ▸ mem))]

namespace Query
variable (query : Query R)

/-- The network with the number 1 in place of the table of each variable that is set. -/
def cut : FactorGraph R :=
  ⟨query.graph.sizes, query.graph.factors.map fun factor =>
    if ∃ set ∈ query.interventions, factor.scope.getLast? = some set.1 then ⟨[], [1]⟩ else factor⟩

/-- That network, with the soft evidence as tables of its own. -/
def seen : FactorGraph R := query.cut.withLikelihoods query.likelihoods

def fixed : Evidence := query.observations ++ query.interventions

theorem observedWeight_cut : query.cut.observedWeight query.interventions = query.priorWeight := by
  funext x
  simp only [FactorGraph.observedWeight, priorWeight, FactorGraph.weight, cut, prod_map,
    apply_ite (Factor.value · query.graph.sizes x)]
  rfl

theorem observedWeight_seen : query.seen.observedWeight query.fixed = query.weight := by
  funext x
  simp only [weight, ← observedWeight_cut, FactorGraph.observedWeight, seen,
    FactorGraph.weight_withLikelihoods]
  unfold fixed
  by_cases observed : ∀ seen ∈ query.observations, x[seen.1]? = some seen.2
  · by_cases set : ∀ set ∈ query.interventions, x[set.1]? = some set.2
    · rw [if_pos (List.forall_mem_append.mpr ⟨observed, set⟩), if_pos observed, if_pos set]
      rfl
    · rw [if_neg fun all => set (List.forall_mem_append.mp all).2, if_pos observed, if_neg set,
        Lean.Grind.Semiring.zero_mul]
  · rw [if_neg fun all => observed (List.forall_mem_append.mp all).1, if_neg observed]

theorem mass_seen : query.seen.mass query.fixed = query.mass :=
  congrArg (sumOver _) query.observedWeight_seen

theorem posterior_seen {v state : Nat} (declared : v < query.graph.sizes.length) :
    query.seen.posterior query.fixed v state = query.posterior [v] [state] := by
  rw [FactorGraph.posterior, mass_seen, FactorGraph.mass_cons, observedWeight_seen]
  refine congrArg (· / _) (sum_congr fun x assigned => ?_)
  have length : x.length = query.graph.sizes.length := length_of_mem_assignments assigned
  simp [length, declared]

end Query
end AttnProof.BP
