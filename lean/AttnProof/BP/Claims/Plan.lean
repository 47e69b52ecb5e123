import AttnProof.BP.Proofs.Plan

/-!
# A plan that passes the structural check is exact

The evidence must be about declared variables: a plan has indicators for those only.
-/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {plan : Plan} {graph : FactorGraph R} {evidence : Evidence}
  {tables : Nat → Assignment → R} {x : Assignment}

/-- `bp.evidence-mass` (not in the paper; bears on the partition function of Section 2.1).

The total of a checked plan is the mass of the evidence. -/
theorem plan_gives_mass (checked : plan.check graph.sizes.length (graph.factors.map (·.scope)))
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length)
    (computes : plan.Computes graph evidence tables) (assigned : x ∈ assignments graph.sizes) :
    tables plan.total x = graph.mass evidence :=
  ((computes.toSoft declared).total checked assigned).trans (graph.softMass_toSoft declared)

/-- Output `v` of a checked plan holds, for each state of `v`, the mass of that state and the
evidence together. -/
theorem plan_gives_marginal (checked : plan.check graph.sizes.length (graph.factors.map (·.scope)))
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length)
    (computes : plan.Computes graph evidence tables) (assigned : x ∈ assignments graph.sizes)
    {v : Nat} (inRange : v < graph.sizes.length) :
    tables (plan.outputs.getD v 0) x = graph.mass ((v, x.getD v 0) :: evidence) :=
  ((computes.toSoft declared).output checked assigned inRange).trans
    (graph.softMassAt_toSoft declared)

end AttnProof.BP
