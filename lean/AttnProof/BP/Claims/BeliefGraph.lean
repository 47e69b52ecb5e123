import AttnProof.BP.Claims.SigmoidTransformer
import AttnProof.BP.Proofs.BeliefGraph

/-! # A graph for each input, and not one graph for all -/
namespace AttnProof.BP

/-- Theorem 6.1 with one graph for all beliefs. The graph may depend on the weights, the length and
everything in the tokens but the beliefs, and need not be the paper's. -/
def OneGraphSuffices (R : Type) [ExpLogField R] : Prop :=
  ∀ (n d k : Nat) (layer : SigmoidLayer R d k) (x : Tokens R n d), layer.GathersBeliefs →
    ∃ graph : BeliefGraph R n, ∀ beliefs : Vec R n, (∀ j, Uncertain (beliefs j)) →
      layer.beliefs (layer.apply (layer.withBeliefs x beliefs)) = graph.round beliefs

variable {R : Type} [ExpLogField R] {n d k : Nat} {layer : SigmoidLayer R d k}

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

If the heads gather beliefs, the layer takes them to those of one round on the graph of its
attention weights, whatever the queries, the keys and U_w. -/
theorem layer_is_round_on_its_graph (gathers : layer.GathersBeliefs) {x : Tokens R n d}
    (inside : ∀ j, Uncertain (layer.beliefs x j)) :
    layer.beliefs (layer.apply x) = (attentionGraph layer x).round (layer.beliefs x) := by
  funext i
  rw [SigmoidLayer.beliefs, layer_is_weighted_round layer x i (gathers.uncertain inside · i)]
  simp only [WeightedGraph.round, layer.incoming_eq, prod_cons, prod_nil, Bundle.message,
    SigmoidLayer.bundle, gathers _ _]
  rfl

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

The graph of one input serves every other with the same scores. So if the scores ignore the
beliefs, one graph serves all beliefs. -/
theorem one_graph_if_scores_are_fixed (gathers : layer.GathersBeliefs) {x y : Tokens R n d}
    (inside : ∀ j, Uncertain (layer.beliefs y j))
    (fixed : ∀ h, (layer.heads h).score y = (layer.heads h).score x) :
    layer.beliefs (layer.apply y) = (attentionGraph layer x).round (layer.beliefs y) := by
  simp only [layer_is_round_on_its_graph gathers inside, attentionGraph, fixed]

/-- `bp.one-graph` (Theorems 1.1 and 6.1, with one graph).

A head that favours the higher belief maps (1/2, 3/4) and (1/2, 1/4) to results that add up to
more than 1, and (1/2, 1/2) to 1/2. No round on a fixed graph does both. -/
theorem one_graph_does_not_suffice : ¬ OneGraphSuffices R := fun enough => by
  have ⟨graph, same⟩ := enough 2 3 3 _ (fun _ _ => 0) (likeMindedLayer_gathers ⟨1, 0, 0⟩)
  have result (second : R) (inside : Uncertain second) : ∃ share,
      (second < 1 / 2 → share < 1 / 2) ∧ (1 / 2 < second → 1 / 2 < share) ∧
      graph.round (fun j => if j = 0 then 1 / 2 else second) 0 =
        1 / 2 + share * (second - 1 / 2) := by
    rw [← same (fun j => if j = 0 then 1 / 2 else second) fun j => twoBeliefs_uncertain inside j 0]
    exact likeMindedLayer_next inside _
  clear same enough
  have ⟨_, _, _, neutral⟩ := result (1 / 2) (by clear result; grind [Uncertain])
  have ⟨high, _, more, above⟩ := result (3 / 4) (by clear result neutral; grind [Uncertain])
  have ⟨low, less, _, below⟩ := result (1 / 4) (by clear result neutral above; grind [Uncertain])
  clear result
  simp only [ite_self] at neutral
  have flips := BeliefGraph.round_flip (neutral.trans (by grind))
    fun j => if j = 0 then 1 / 2 else 3 / 4
  rw [show (fun j : Fin 2 => (1 - if j = 0 then 1 / 2 else 3 / 4 : R)) =
    fun j => if j = 0 then 1 / 2 else 1 / 4 by funext j; split <;> grind, above, below] at flips
  clear neutral above below
  grind

end AttnProof.BP
