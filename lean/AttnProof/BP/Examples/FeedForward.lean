import AttnProof.BP.Claims.FeedForward
import AttnProof.Foundation.Real

/-! # A sigmoid feed-forward of two units, which misses U even when it is given the log-odds -/
namespace AttnProof.BP.Examples.FeedForward

noncomputable def net : Perceptron Real 2 2 :=
  ⟨fun u => if u = 0 then pairVec 1 1 else pairVec 2 (-1), pairVec 0 1, pairVec 4 (-1), -2⟩

theorem net_stays_away : sigmoid (-7) ≤ net.probability (pairVec 100 100) ∧
    net.probability (pairVec 100 100) ≤ 1 - sigmoid (-7) := by
  have reach : (∑ u < 2, abs (net.W₂ u)) + abs net.b₂ = 7 := by
    simp [net, pairVec, List.finRange_succ]
    grind [abs]
  exact reach ▸ (feed_forward_stays_away net (pairVec 100 100)).2

theorem net_is_not_update : ∃ a b, Uncertain a ∧ Uncertain b ∧
    net.probability (pairVec (logit a) (logit b)) ≠ weightedUpdate ⟨1, 1, 0⟩ a b :=
  feed_forward_is_no_update net (fun a b => pairVec (logit a) (logit b)) (w := ⟨1, 1, 0⟩)
    (.inl (by grind))

/-- The exception is real: a feed-forward with no units is a constant U_w. -/
theorem constant_is_update (bias a b : Real) :
    (⟨nofun, nofun, nofun, bias⟩ : Perceptron Real 2 0).probability (pairVec a b) =
      weightedUpdate ⟨0, 0, bias⟩ a b :=
  congrArg sigmoid (by simp [Perceptron.apply, dot]; grind)

theorem real_not_every_feed_forward_is_update : ¬ EveryFeedForwardIsUpdate Real :=
  not_every_feed_forward_is_update

end AttnProof.BP.Examples.FeedForward
