import AttnProof.BP.Proofs.SigmoidTransformer

/-! # A sigmoid transformer with any weights runs weighted belief propagation -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

For all weights, where the gathered values lie in (0, 1), a layer is one round of weighted
belief propagation on its implicit graph. -/
theorem layer_is_weighted_round (layer : SigmoidLayer R d k) (x : Tokens R n d) (i : Fin n)
    (inside : ∀ h, Uncertain (layer.gathered x h i)) :
    layer.apply x i layer.belief = (implicitGraph layer x).round i := by
  rw [layer.apply_belief, weightedUpdate_eq_normalised _ (inside 0) (inside 1)]
  simp only [WeightedGraph.round, layer.incoming_eq, prod_cons, prod_nil, layer.message_true,
    layer.message_false]
  simp [implicitGraph, SigmoidLayer.bundle, Lean.Grind.Semiring.mul_one,
    Lean.Grind.Semiring.one_mul]

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

L layers are L rounds, each on the graph of its own layer and input. -/
theorem layers_are_weighted_rounds (layers : List (SigmoidLayer R d k)) (x : Tokens R n d)
    (inside : ∀ l : Fin layers.length, ∀ h i,
      Uncertain (layers[l].gathered (runSigmoidLayers (layers.take l) x) h i))
    (l : Fin layers.length) (i : Fin n) :
    runSigmoidLayers (layers.take (l + 1)) x i layers[l].belief =
      (implicitGraph layers[l] (runSigmoidLayers (layers.take l) x)).round i := by
  rw [runSigmoidLayers_take_succ, layer_is_weighted_round _ _ i (inside l · i)]

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

If the heads gather beliefs and all beliefs lie in (0, 1), so do the gathered values and the
next beliefs, and what each variable sends in the implicit graph is its belief. -/
theorem belief_heads_stay_inside {layer : SigmoidLayer R d k} {x : Tokens R n d}
    (gathers : layer.GathersBeliefs) (beliefs : ∀ j, Uncertain (x j layer.belief)) (i : Fin n) :
    (∀ h, Uncertain (layer.gathered x h i)) ∧ Uncertain (layer.apply x i layer.belief) ∧
      ∀ bundle ∈ (implicitGraph layer x).incoming i, ∀ j, bundle.sent j = x j layer.belief :=
  ⟨(gathers.uncertain beliefs · i), layer.apply_belief x i ▸ uncertain_sigmoid _,
    by simp [layer.incoming_eq, SigmoidLayer.bundle, gathers _]⟩

/-- `bp.any-weights` (Theorems 1.1 and 6.1).

The graph is G(W, x) and not G(W): one layer, on two inputs that both hold proper beliefs, has
different edge weights. -/
theorem implicit_graph_depends_on_input :
    ∃ (layer : SigmoidLayer R 3 3) (x y : Tokens R 2 3), layer.GathersBeliefs ∧
      (∀ j, Uncertain (x j layer.belief) ∧ Uncertain (y j layer.belief)) ∧
      ((implicitGraph layer x).incoming 0).map (·.weight) ≠
        ((implicitGraph layer y).incoming 0).map (·.weight) := by
  refine ⟨likeMindedLayer ⟨1, 1, 0⟩, twoBeliefs (1 / 2), twoBeliefs (3 / 4),
    likeMindedLayer_gathers _, fun j => ?_, fun same => ?_⟩
  · constructor <;> exact twoBeliefs_uncertain (by grind [Uncertain]) _ _
  · have even := (likeMindedLayer_weights (R := R) ⟨1, 1, 0⟩ (1 / 2) 1).mpr rfl
    have first : ((likeMindedLayer ⟨1, 1, 0⟩).bundle (twoBeliefs (1 / 2 : R)) 0 1 0).weight =
      ((likeMindedLayer ⟨1, 1, 0⟩).bundle (twoBeliefs (3 / 4)) 0 1 0).weight :=
      (List.cons.inj same).1
    rw [first] at even
    exact absurd ((likeMindedLayer_weights _ _ _).mp even) (by clear same first even; grind)

end AttnProof.BP
