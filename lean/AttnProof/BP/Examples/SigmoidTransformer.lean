import AttnProof.BP.Claims.SigmoidTransformer
import AttnProof.Foundation.Real

/-! # Two sigmoid layers, with weights far from (1, 1, 0), on two tokens -/
namespace AttnProof.BP.Examples.SigmoidTransformer

noncomputable def first : SigmoidLayer Real 3 3 := likeMindedLayer ⟨2, -1, 1 / 3⟩

noncomputable def second : SigmoidLayer Real 3 3 := likeMindedLayer ⟨1 / 2, 3, -1⟩

noncomputable def start : Tokens Real 2 3 := twoBeliefs (4 / 5)

theorem start_uncertain (j : Fin 2) : Uncertain (start j first.belief) :=
  twoBeliefs_uncertain (by grind [Uncertain]) _ _

theorem first_stays_inside : (∀ h, Uncertain (first.gathered start h 1)) ∧
    Uncertain (first.apply start 1 first.belief) ∧
    ∀ bundle ∈ (implicitGraph first start).incoming 1, ∀ j, bundle.sent j = start j first.belief :=
  belief_heads_stay_inside (layer := first) (likeMindedLayer_gathers _) start_uncertain 1

theorem first_is_round : first.apply start 1 first.belief = (implicitGraph first start).round 1 :=
  layer_is_weighted_round first start 1 first_stays_inside.1

theorem both_stay_inside : ∀ l : Fin [first, second].length, ∀ h i,
    Uncertain ([first, second][l].gathered (runSigmoidLayers ([first, second].take l) start) h i)
  | ⟨0, _⟩ => (likeMindedLayer_gathers _).uncertain start_uncertain
  | ⟨1, _⟩ => (likeMindedLayer_gathers _).uncertain fun j =>
    (belief_heads_stay_inside (layer := first) (likeMindedLayer_gathers _) start_uncertain j).2.1

theorem second_is_round : runSigmoidLayers [first, second] start 0 second.belief =
    (implicitGraph second (first.apply start)).round 0 :=
  layers_are_weighted_rounds [first, second] start both_stay_inside ⟨1, by decide⟩ 0

theorem real_graph_depends_on_input :
    ∃ (layer : SigmoidLayer Real 3 3) (x y : Tokens Real 2 3), layer.GathersBeliefs ∧
      (∀ j, Uncertain (x j layer.belief) ∧ Uncertain (y j layer.belief)) ∧
      ((implicitGraph layer x).incoming 0).map (·.weight) ≠
        ((implicitGraph layer y).incoming 0).map (·.weight) :=
  implicit_graph_depends_on_input

end AttnProof.BP.Examples.SigmoidTransformer
