import AttnProof.BP.Claims.BeliefGraph
import AttnProof.BP.Examples.SigmoidTransformer

/-! # A layer whose graph changes with the beliefs, and one whose graph does not -/
namespace AttnProof.BP.Examples.BeliefGraph
open SigmoidTransformer

theorem first_is_round_on_its_graph :
    first.beliefs (first.apply start) = (attentionGraph first start).round (first.beliefs start) :=
  layer_is_round_on_its_graph (layer := first) (likeMindedLayer_gathers _) start_uncertain

/-- Its queries and keys read coordinate 1, and not the belief. -/
noncomputable def blind : SigmoidLayer Real 3 3 :=
  { first with heads h := { first.heads h with query := projectDim 1, key := projectDim 1 } }

theorem blind_keeps_its_graph :
    let y := blind.withBeliefs start fun _ => sigmoid 1
    blind.beliefs (blind.apply y) = (attentionGraph blind start).round (blind.beliefs y) :=
  one_graph_if_scores_are_fixed (layer := blind) (likeMindedLayer_gathers first.update)
    (fun _ => uncertain_sigmoid 1) fun _ => by
      funext i j
      simp [Head.score, blind, first, likeMindedLayer, projectDim, dot_mulVec_crossProject,
        mulVec_crossProject, SigmoidLayer.withBeliefs]

theorem real_one_graph_fails : ¬ OneGraphSuffices Real := one_graph_does_not_suffice

end AttnProof.BP.Examples.BeliefGraph
