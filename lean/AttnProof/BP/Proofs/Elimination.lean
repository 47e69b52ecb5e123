import AttnProof.BP.Proofs.Assignments
import AttnProof.BP.Spec.Elimination

/-! # Each step of variable elimination sums one variable out of the product of all potentials -/
namespace AttnProof.BP

variable {R : Type} {sizes : List Nat} {potentials : List (Potential R)} {v : Nat}

/-- The potential depends on no variable outside its declared scope. -/
def Potential.KeepsToScope (p : Potential R) : Prop := ∀ v, v ∉ p.scope → Ignores p.value v

variable [OrderedField R]

/-- The product of the potentials, as one function of the assignment. -/
def potentialProduct (potentials : List (Potential R)) (x : Assignment) : R :=
  ∏ p ∈ potentials, p.value x

theorem potentialProduct_ignores (keep : ∀ p ∈ potentials, p.KeepsToScope)
    (absent : ∀ p ∈ potentials, v ∉ p.scope) : Ignores (potentialProduct potentials) v :=
  fun x state => prod_congr fun p mem => keep p mem v (absent p mem) x state

theorem eliminate_keepsToScope (keep : ∀ p ∈ potentials, p.KeepsToScope) :
    ∀ p ∈ eliminate sizes potentials v, p.KeepsToScope := by
  refine List.forall_mem_cons.mpr ⟨fun w absent => ?_, fun p mem => keep p (by grind)⟩
  by_cases same : w = v
  · intro x state
    simp only [same, List.set_set]
  · have ignores : Ignores (potentialProduct (potentials.filter (v ∈ ·.scope))) w :=
      potentialProduct_ignores (by grind) (by grind)
    exact ignores.sumVariables (vs := [v])

theorem potentialProduct_eliminate (keep : ∀ p ∈ potentials, p.KeepsToScope) :
    potentialProduct (eliminate sizes potentials v) =
      sumVariables sizes [v] (potentialProduct potentials) := by
  have split : potentialProduct potentials = fun x =>
      potentialProduct (potentials.filter (v ∈ ·.scope)) x *
        potentialProduct (potentials.filter (v ∉ ·.scope)) x := funext fun x => by
    simp only [potentialProduct, ← prod_append, decide_not]
    exact prod_perm (List.filter_append_perm _ _).symm
  funext x
  rw [split, sumVariables_mul_right fun _ _ => potentialProduct_ignores (by grind) (by grind)]
  rfl

theorem potentialProduct_foldl_eliminate (keep : ∀ p ∈ potentials, p.KeepsToScope)
    (order : List Nat) (x : Assignment) :
    potentialProduct (order.foldl (eliminate sizes) potentials) x =
      sumVariables sizes order (potentialProduct potentials) x := by
  induction order generalizing potentials with
  | nil => rfl
  | cons v order ih =>
    rw [List.foldl_cons, ih (eliminate_keepsToScope keep), potentialProduct_eliminate keep,
      ← sumVariables_append, sumVariables_perm (List.perm_append_singleton v order)]

namespace FactorGraph

variable (graph : FactorGraph R) (evidence : Evidence)

theorem potentials_keepToScope : ∀ p ∈ graph.potentials evidence, p.KeepsToScope := by
  simp only [FactorGraph.potentials, List.forall_mem_append, List.forall_mem_map]
  refine ⟨fun _ _ _ => Factor.value_ignores, fun seen _ v absent x state => ?_⟩
  simp only [List.getElem?_set_ne (show v ≠ seen.1 by simpa using absent)]

theorem potentialProduct_potentials :
    potentialProduct (graph.potentials evidence) = graph.observedWeight evidence := by
  funext x
  have indicators : (∏ seen ∈ evidence, if x[seen.1]? = some seen.2 then (1 : R) else 0) =
      if ∀ seen ∈ evidence, x[seen.1]? = some seen.2 then 1 else 0 := by
    induction evidence with
    | nil => simp
    | cons seen evidence ih =>
      simp only [prod_cons, ih, List.forall_mem_cons]
      split <;> simp only [*, true_and, false_and, if_false] <;> grind
  simp only [potentialProduct, FactorGraph.potentials, prod_append, prod_map, indicators,
    observedWeight, weight]
  split <;> grind

theorem eliminateAll_eq_sumVariables (order : List Nat) (x : Assignment) :
    graph.eliminateAll evidence order x =
      sumVariables graph.sizes order (graph.observedWeight evidence) x := by
  rw [← potentialProduct_potentials]
  exact potentialProduct_foldl_eliminate (graph.potentials_keepToScope evidence) order x

end FactorGraph
end AttnProof.BP
