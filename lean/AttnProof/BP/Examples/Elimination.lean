import AttnProof.BP.Claims.Elimination

/-! # Variable elimination on a graph with a loop, a three-state variable and a zero entry -/
namespace AttnProof.BP.Examples.Elimination

def triangle : FactorGraph Rat where
  sizes := [2, 3, 2]
  factors := [⟨[0, 1], [1, 2, 0, 3, 1, 4]⟩, ⟨[1, 2], [2, 1, 1, 3, 5, 1]⟩,
    ⟨[2, 0], [1 / 2, 1, 2, 1 / 3]⟩]

theorem triangle_wellFormed : triangle.WellFormed := by
  unfold FactorGraph.WellFormed
  decide +kernel

/-- The theorem gives the equation, and the kernel sums over the twelve assignments. -/
theorem mass_by_elimination : triangle.eliminateAll [(2, 1)] [1, 2, 0] [0, 0, 0] = 52 / 3 :=
  (elimination_gives_mass triangle [(2, 1)] (order := [1, 2, 0]) (by decide)
    (x := [0, 0, 0]) (by decide)).trans (by decide +kernel)

theorem marginal_by_elimination : triangle.eliminateAll [(2, 1)] [2, 0] [0, 2, 0] = 4 / 3 :=
  (elimination_gives_marginal triangle [(2, 1)] (v := 1) (order := [2, 0]) (by decide)
    (x := [0, 2, 0]) (by decide)).trans (by decide +kernel)

/-- Running the algorithm itself, in another order, gives the same number. -/
theorem mass_by_running : triangle.eliminateAll [(2, 1)] [0, 1, 2] [1, 2, 0] = 52 / 3 := by
  decide +kernel

/-- The order must name each variable once: leaving one out, or repeating one, is wrong. -/
theorem wrong_orders_miss_mass :
    triangle.eliminateAll [(2, 1)] [1, 2] [0, 0, 0] ≠ triangle.mass [(2, 1)] ∧
      triangle.eliminateAll [(2, 1)] [1, 2, 0, 1] [0, 0, 0] ≠ triangle.mass [(2, 1)] := by
  decide +kernel

end AttnProof.BP.Examples.Elimination
