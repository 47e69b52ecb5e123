import AttnProof.BP.Claims.Efficient
import AttnProof.BP.Examples.Construction
import AttnProof.BP.Examples.Tree

/-! # The compiler on a loop with a three-state variable and a zero entry, and on a tree -/
namespace AttnProof.BP.Examples.Efficient
open FactorGraph Construction Elimination

theorem network_compilable : Compilable network.shape [2, 0, 1] 3 :=
  show Compilable triangle.shape _ _ from ⟨by decide, by decide, by decide, by decide⟩

/-- A noisy sighting, which halves the odds of the first state of variable 1. -/
noncomputable def sighting : SoftEvidence Real :=
  fun v state => if v = 1 ∧ state = 0 then 1 else 2

theorem sighting_nonneg : sighting.Nonneg := fun _ _ => by unfold sighting; split <;> grind

theorem soft_evidence_is_answered :
    (compile network.shape [2, 0, 1]).circuit.softAnswer hardAttention network sighting 0 1 =
      network.softPosterior sighting 0 1 :=
  (compiled_prompt_is_exact network_compilable network_wellFormed sighting_nonneg).2 0 1 (by decide)

theorem observation_is_answered :
    (compile network.shape [2, 0, 1]).circuit.answer gateLayer hardAttention network [(2, 1)] 1 2 =
      ofRat (1 / 13) :=
  (compiled_prompt_gives_posteriors network_compilable network_wellFormed seeing_last_possible
    (by decide)).trans posterior_given_last

/-- A star has width 1 from its leaves, and width 4 from its centre. -/
theorem order_matters :
    let star : GraphShape := ([2, 2, 2, 2, 2], [[0, 1], [0, 2], [0, 3], [0, 4]])
    inducedWidth star [1, 2, 3, 4, 0] = 1 ∧ inducedWidth star [0, 1, 2, 3, 4] = 4 := by
  decide +kernel

theorem network_is_small : (compile network.shape [2, 0, 1]).circuit.size ≤ 1296 :=
  Nat.le_trans (compiled_prompt_is_small network_compilable).1
    (show tokenBound triangle.shape _ _ ≤ _ by decide +kernel)

theorem tree_is_small : ∃ order, Compilable Tree.tree.shape order 3 ∧
    (compile Tree.tree.shape order).circuit.size ≤ 8 * 6 * 3 ^ 3 :=
  forest_prompt_is_linear Tree.tree_isForest Tree.tree_wellFormed (by decide) (by decide)
    (by decide) (by decide)

end AttnProof.BP.Examples.Efficient
