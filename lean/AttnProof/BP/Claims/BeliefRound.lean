import AttnProof.BP.Claims.Update
import AttnProof.BP.Proofs.BeliefRound

/-! # Passing beliefs, in place of messages, counts evidence more than once -/
namespace AttnProof.BP

/-- The claim that the paper's round is exact on trees, for paths alone: from some round on, the
belief of every unobserved node is its marginal. -/
def BeliefRoundIsExact (R : Type) [ExpLogField R] : Prop :=
  ∀ (inner : Nat) (a b : R), Uncertain a → Uncertain b → ∃ enough, ∀ rounds ≥ enough,
    ∀ v, 1 ≤ v → v ≤ inner →
      pathBeliefs inner a b rounds v = (pathGraph inner a b).posterior [] v 1

variable {R : Type} [ExpLogField R]

/-- `bp.belief-round-exact` (Sections 2.2.1 and 2.2.3, and Corollary 7.4).

On A - x - y - B, with A at 4/5 and B at 1/2, the marginal of x is 4/5. In every round from the
third on its belief is at least 16/17, because A's evidence comes back through y. -/
theorem belief_round_overshoots {rounds : Nat} (late : 3 ≤ rounds) :
    (pathGraph 2 (4 / 5 : R) (1 / 2)).posterior [] 1 1 = 4 / 5 ∧
      16 / 17 ≤ pathBeliefs 2 (4 / 5 : R) (1 / 2) rounds 1 := by
  have twice : update (4 / 5 : R) (4 / 5) = 16 / 17 :=
    (update_eq_normalised_product (by grind [Uncertain]) (by grind [Uncertain])).trans (by grind)
  exact ⟨(pathGraph_posterior (.inr rfl) _ _).trans (by clear twice; grind),
    twice ▸ update_self_le_pathBeliefs logit_four_fifths_nonneg late⟩

/-- `bp.belief-round-exact` (Sections 2.2.1 and 2.2.3, and Corollary 7.4).

The paper's round is not exact, even on a path. -/
theorem belief_round_is_not_exact : ¬ BeliefRoundIsExact R := fun exact => by
  have ⟨enough, same⟩ := exact 2 (4 / 5) (1 / 2) (by grind [Uncertain]) (by grind [Uncertain])
  have ⟨marginal, belief⟩ := belief_round_overshoots (R := R) (Nat.le_add_left 3 enough)
  rw [same _ (by omega) 1 (by decide) (by decide), marginal] at belief
  clear same marginal
  grind

/-- `bp.belief-round-exact` (Sections 2.2.1 and 2.2.3, and Corollary 7.4).

With one inner node nothing can come back, and a single round is exact, as is every later. -/
theorem belief_round_is_exact_for_one_node {a b : R} (ha : Uncertain a) (hb : Uncertain b)
    (more : Nat) : pathBeliefs 1 a b (more + 1) 1 = (pathGraph 1 a b).posterior [] 1 1 := by
  rw [pathGraph_posterior (.inl rfl), ← update_eq_normalised_product ha hb]
  simp [pathBeliefs_succ, pathBeliefs_ends (inner := 1)]

end AttnProof.BP
