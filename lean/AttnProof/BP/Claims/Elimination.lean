import AttnProof.BP.Proofs.Elimination

/-! # Variable elimination is exact -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R]

/-- `bp.elimination` (not in the paper; bears on the exact posteriors of Theorem 1.2).

Eliminating all variables, in any order, gives the sum over all assignments. -/
theorem elimination_gives_mass (graph : FactorGraph R) (evidence : Evidence) {order : List Nat}
    (all : order.Perm (List.range graph.sizes.length)) {x : Assignment}
    (assigned : x ∈ assignments graph.sizes) :
    graph.eliminateAll evidence order x = graph.mass evidence := by
  rw [graph.eliminateAll_eq_sumVariables, graph.sumVariables_eq_mass evidence all assigned]

/-- `bp.elimination` (not in the paper; bears on the exact posteriors of Theorem 1.2).

Eliminating all variables but `v`, in any order, gives the unnormalised marginal of `v`. -/
theorem elimination_gives_marginal (graph : FactorGraph R) (evidence : Evidence) {v : Nat}
    {order : List Nat} (rest : (v :: order).Perm (List.range graph.sizes.length)) {x : Assignment}
    (assigned : x ∈ assignments graph.sizes) :
    graph.eliminateAll evidence order x = graph.mass ((v, x.getD v 0) :: evidence) := by
  rw [graph.eliminateAll_eq_sumVariables, graph.sumVariables_eq_marginal evidence rest assigned]

end AttnProof.BP
