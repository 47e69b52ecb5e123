import AttnProof.BP.Spec.FactorGraph
import AttnProof.Foundation.Rational

/-! # A graph with rational tables has the same posteriors in every ordered field -/
namespace AttnProof.BP.FactorGraph

variable {R : Type} [OrderedField R] {graph : FactorGraph Rat} {evidence : Evidence}

def embed (graph : FactorGraph Rat) : FactorGraph R :=
  ⟨graph.sizes, graph.factors.map fun factor => ⟨factor.scope, factor.entries.map ofRat⟩⟩

theorem WellFormed.embed (wellFormed : graph.WellFormed) :
    (graph.embed : FactorGraph R).WellFormed := by
  simpa only [WellFormed, FactorGraph.embed, List.forall_mem_map, List.length_map, ofRat_nonneg]
    using wellFormed

theorem embed_weight (x : Assignment) : graph.embed.weight x = (ofRat (graph.weight x) : R) := by
  simp only [weight, embed, prod_map, ofRat_prod, Factor.value, List.getD_eq_getElem?_getD,
    List.getElem?_map, ← ofRat_zero (R := R), Option.getD_map]

theorem embed_mass : graph.embed.mass evidence = (ofRat (graph.mass evidence) : R) := by
  simp only [mass, embed_weight, ofRat_sum, apply_ite ofRat, ofRat_zero]
  rfl

theorem embed_mass_pos (possible : 0 < graph.mass evidence) : (0 : R) < graph.embed.mass evidence :=
  embed_mass (R := R) ▸ ofRat_pos.mpr possible

theorem embed_posterior {v state : Nat} :
    graph.embed.posterior evidence v state = (ofRat (graph.posterior evidence v state) : R) := by
  simp only [posterior, embed_mass, ofRat_div]

end AttnProof.BP.FactorGraph
