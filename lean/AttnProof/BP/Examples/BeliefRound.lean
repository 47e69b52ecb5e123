import AttnProof.BP.Claims.BeliefRound
import AttnProof.Foundation.Real

/-! # The paper's round on two short paths -/
namespace AttnProof.BP.Examples.BeliefRound

theorem path_wellFormed : (pathGraph 2 (4 / 5 : Real) (1 / 2)).WellFormed := by
  simp [FactorGraph.WellFormed, pathGraph, List.range_succ, prodOver]
  grind

theorem twentieth_round_overshoots : 16 / 17 ≤ pathBeliefs 2 (4 / 5 : Real) (1 / 2) 20 1 :=
  (belief_round_overshoots (R := Real) (rounds := 20) (by decide)).2

theorem real_belief_round_is_not_exact : ¬ BeliefRoundIsExact Real := belief_round_is_not_exact

theorem one_node_is_exact : pathBeliefs 1 (3 / 4 : Real) (2 / 3) 1 1 = 6 / 7 := by
  rw [belief_round_is_exact_for_one_node (a := (3 / 4 : Real)) (b := 2 / 3) (by grind [Uncertain])
    (by grind [Uncertain]) 0, pathGraph_posterior (.inl rfl)]
  grind

end AttnProof.BP.Examples.BeliefRound
