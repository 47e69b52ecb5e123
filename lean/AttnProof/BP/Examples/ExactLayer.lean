import AttnProof.BP.Claims.ExactLayer
import AttnProof.BP.Claims.RoundLayer
import AttnProof.Foundation.Real

/-! # The two exact layers, on a ring of three nodes -/
namespace AttnProof.BP.Examples.ExactLayer

def ring (h : Fin 2) (i : Fin 3) : Fin 3 := if h = 0 then i - 1 else i + 1

theorem real_round_is_exact : (roundLayer (R := Real)).ExactOnAllGraphs nodeTokens :=
  round_layer_is_exact

/-- The flipped layer meets every hypothesis. -/
theorem flipped_bias_is_forced : (flippedLayer (R := Real)).update.bias = 0 :=
  (exact_layer_is_forced (layer := flippedLayer (R := Real)) (rule := hardAttention)
    (x := nodeTokens 3 ring) (i := 1) (left := ring 0 1) (right := ring 1 1)
    (pattern := fun h j => if j = ring h 1 then 1 else 0) (by decide)
    (fun h beliefs _ =>
      funext (hardAttention_of_strict_max (affineLayer_peaks (-1) 1 ring beliefs h 1)))
    (fun h => (sum_fin_eq_single (ring h 1) fun _ other => if_neg other).trans (if_pos rfl))
    (flipped_layer_is_exact.2 3 ring 1)).1

noncomputable def ringScores : Mat Real 3 3 :=
  (roundLayer.heads 0).score (roundLayer.withBeliefs (nodeTokens 3 ring) fun _ => 1 / 2)

theorem ring_peaks (i : Fin 3) : PeaksAt ringScores i (ring 0 i) :=
  affineLayer_peaks (R := Real) 1 0 ring (fun _ => 1 / 2) 0 i

theorem ring_needs_rank_two : ¬ RankOne ringScores :=
  three_targets_need_rank_two (by decide) (ring_peaks 0) (ring_peaks 1) (ring_peaks 2)

noncomputable def papersHead : Head Real 8 8 :=
  ⟨projectDim 1, projectDim 1, crossProject 0 4, projectDim 4⟩

theorem papers_head_has_rank_one : RankOne (papersHead.score (nodeTokens 3 ring)) :=
  projected_key_has_rank_one (head := papersHead) (index := 1) rfl _

theorem real_rank_is_not_forced : ¬ ExactLayersHaveRankOne Real :=
  exact_layers_need_not_have_rank_one

end AttnProof.BP.Examples.ExactLayer
