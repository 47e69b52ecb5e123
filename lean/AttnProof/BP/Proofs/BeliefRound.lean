import AttnProof.BP.Proofs.Perceptron
import AttnProof.BP.Spec.BeliefRound

/-! # Paths of one and of two inner nodes: their marginals, and the rounds in log-odds -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {inner : Nat} {a b : R}

theorem pathGraph_posterior (short : inner = 1 ∨ inner = 2) (a b : R) :
    (pathGraph inner a b).posterior [] 1 1 = a * b / (a * b + (1 - a) * (1 - b)) := by
  rcases short with rfl | rfl <;>
    simp [FactorGraph.posterior, FactorGraph.mass, FactorGraph.weight, Factor.value, pathGraph,
      assignments, entryIndex, List.range_succ, List.replicate, Semiring.mul_zero, Semiring.mul_one,
      Semiring.add_zero, AddCommMonoid.zero_add, Semiring.add_comm ((1 - a) * (1 - b))]

theorem pathBeliefs_succ (rounds v : Nat) : pathBeliefs inner a b (rounds + 1) v =
    if 1 ≤ v ∧ v ≤ inner then
      update (pathBeliefs inner a b rounds (v - 1)) (pathBeliefs inner a b rounds (v + 1))
    else pathBeliefs inner a b rounds v := by
  by_cases unobserved : 1 ≤ v ∧ v ≤ inner <;>
    simp only [pathBeliefs, Nat.repeat, beliefRound, unobserved, and_self, if_true, if_false]

theorem pathBeliefs_ends (rounds : Nat) :
    pathBeliefs inner a b rounds 0 = a ∧ pathBeliefs inner a b rounds (inner + 1) = b := by
  induction rounds with
  | zero => simp [pathBeliefs, Nat.repeat]
  | succ rounds ih => simpa [pathBeliefs_succ, Nat.not_succ_le_self] using ih

/-- On A - x - y - B with B at 1/2, x counts A once more every second round. -/
theorem pathBeliefs_echo (a : R) (rounds : Nat) :
    logit (pathBeliefs 2 a (1 / 2) rounds 1) = (((rounds + 1) / 2 : Nat) : R) * logit a ∧
      logit (pathBeliefs 2 a (1 / 2) rounds 2) = ((rounds / 2 : Nat) : R) * logit a := by
  induction rounds with
  | zero => simp [pathBeliefs, Nat.repeat, logit_one_half, Semiring.natCast_zero, Semiring.zero_mul]
  | succ rounds ih =>
    simp [pathBeliefs_succ, logit_update, ih, pathBeliefs_ends (inner := 2), logit_one_half,
      show (rounds + 1 + 1) / 2 = rounds / 2 + 1 by omega, Semiring.natCast_succ,
      Semiring.right_distrib, Semiring.one_mul, Semiring.add_zero, Semiring.add_comm (logit a)]

/-- From the third round on, x has counted A at least twice. -/
theorem update_self_le_pathBeliefs (leans : 0 ≤ logit a) {rounds : Nat} (late : 3 ≤ rounds) :
    update a a ≤ pathBeliefs 2 a (1 / 2) rounds 1 := by
  have inside : Uncertain (pathBeliefs 2 a (1 / 2) rounds 1) := by
    obtain ⟨earlier, rfl⟩ : ∃ earlier, rounds = earlier + 1 := ⟨rounds - 1, by omega⟩
    rw [pathBeliefs_succ, if_pos (by decide)]
    exact uncertain_sigmoid _
  rw [← inside.sigmoid_logit, (pathBeliefs_echo a rounds).1]
  refine sigmoid_le_sigmoid (Std.le_trans (by clear inside; grind) (mul_le_mul_right
    (OrderedRing.natCast_le_natCast_of_le 2 _ (by omega)) leans))

theorem logit_four_fifths_nonneg : 0 ≤ logit (4 / 5 : R) := by
  rw [← log_one, logit, show (4 / 5 : R) / (1 - 4 / 5) = 4 by grind]
  exact (log_le_log (by grind) (by grind)).mpr (by grind)

end AttnProof.BP
