import AttnProof.BP.Claims.RoundedJoint
import AttnProof.BP.Examples.RoundedCircuit

/-! # Joints of two variables: in real floats, and in logarithms -/
namespace AttnProof.BP.Examples.RoundedJoint
open Lean.Grind
open RoundedCircuit (machine machine_nonneg logs)

theorem in_pairs {α : Type} (term : Nat → Expression α) :
    (Expression.sum (.sum (term 0) (term 1)) (.sum (term 2) (term 3))).SumOf
      ((List.range 4).map term) :=
  .join (.join (.single _) (.single _) (.refl _)) (.join (.single _) (.single _) (.refl _))
    (.refl _)

/-- A chain of three variables, of which the last is seen. -/
def chain : Query Rat where
  graph := ⟨[2, 2, 2],
    [⟨[0], [0.5, 0.5]⟩, ⟨[0, 1], [0.1, 0.9, 0.7, 0.3]⟩, ⟨[1, 2], [0.8, 0.2, 0.4, 0.6]⟩]⟩
  interventions := []
  observations := [(2, 1)]
  likelihoods := [[1, 1], [1, 1], [1, 1]]

/-- The uniform first table is left out, so these are twice the masses. -/
def cells (cell : Nat) : Expression Rat :=
  .product (.leaf ([0.1, 0.9, 0.7, 0.3].getD cell 0) 1) (.leaf ([0.2, 0.6].getD (cell % 2) 0) 1)

def floats (cell : Nat) : Float := [0.1, 0.9, 0.7, 0.3].getD cell 0 * [0.2, 0.6].getD (cell % 2) 0

def total : Float := (floats 0 + floats 1) + (floats 2 + floats 3)

theorem chain_masses : chain.HasMasses [0, 1] cells 2 :=
  ⟨by decide, by decide, by simp only [cells, Expression.Nonneg]; decide +kernel, by decide +kernel⟩

theorem cells_round : ∀ cell < 4,
    (cells cell).Yields binary64.inRange (floatValue (floats cell)) := by
  intro cell inRange
  refine .product (x := floatValue ([0.1, 0.9, 0.7, 0.3].getD cell 0))
    (y := floatValue ([0.2, 0.6].getD (cell % 2) 0)) (.leaf ⟨_, rfl, ?_⟩) (.leaf ⟨_, rfl, ?_⟩)
    ?_ <;> (revert cell; unfold Precision.Rounds; decide +kernel)

theorem chain_normalises : Normalises binary64.inRange binary64 (fun s => floatValue (floats s)) 4 2
    (floatValue total) (floatValue (floats 2 / total)) := by
  refine ⟨⟨_, in_pairs _, .sum (x := floatValue (floats 0 + floats 1))
    (y := floatValue (floats 2 + floats 3)) (.sum (.leaf rfl) (.leaf rfl) ?_)
    (.sum (.leaf rfl) (.leaf rfl) ?_) ?_⟩, ?_⟩ <;> (unfold Precision.Rounds; decide +kernel)

/-- The answer is inexact, and so the theorem has something to say. -/
theorem chain_joint_is_close : floatValue (floats 2 / total) ≠ chain.posterior [0, 1] [1, 0] ∧
    abs (floatValue (floats 2 / total) - chain.posterior [0, 1] [1, 0]) ≤ 3e-15 :=
  ⟨by decide +kernel, Rat.le_trans (joint_in_range_is_close (count := 3) (cell := 2)
    Ieee.binary64_nonneg chain_masses (by decide) (by decide +kernel)
    (fun cell inRange => ⟨Nat.le_refl _, cells_round cell inRange⟩) chain_normalises
    (by decide +kernel)) (by decide +kernel)⟩

/-- Two independent faults, each far too rare for a float. -/
noncomputable def faults : Query Real where
  graph := ⟨[2, 2], [⟨[0], [exp (logs 0), exp (logs 1)]⟩, ⟨[1], [exp (logs 0), exp (logs 1)]⟩]⟩
  interventions := []
  observations := []
  likelihoods := [[1, 1], [1, 1]]

noncomputable def fault (state : Nat) : Expression Real := .leaf (exp (logs state)) 1

noncomputable def cellLog (cell : Nat) : Real := logs (cell / 2) + logs (cell % 2)

noncomputable def weights (cell : Nat) : Real := exp (cellLog cell - 0)

theorem faults_masses :
    faults.HasMasses [0, 1] (fun cell => .product (fault (cell / 2)) (fault (cell % 2))) 1 := by
  refine ⟨by decide, OrderedRing.zero_lt_one,
    fun _ _ => ⟨Std.le_of_lt (exp_pos _), Std.le_of_lt (exp_pos _)⟩, fun cell inRange => ?_⟩
  obtain rfl | rfl | rfl | rfl : cell = 0 ∨ cell = 1 ∨ cell = 2 ∨ cell = 3 := by
    have : cell < 4 := inRange
    omega
  all_goals simp [Query.massOf, Query.jointStates, Query.weight, Query.priorWeight, faults, fault,
    assignments, List.range_succ, Factor.value, entryIndex, Expression.value, Semiring.add_zero,
    AddCommMonoid.zero_add, Semiring.one_mul, Semiring.mul_one]

theorem fault_enters (state : Nat) : (fault state).YieldsLog machine 2000 (some (logs state)) :=
  .leaf (exp_pos _) (machine_nonneg.inRange.roundsTimes_self _ _)
    (by rw [log_exp]; exact machine_nonneg.rounds_self _) (by grind only [abs, logs])

theorem unrounded (x : Real) : machine.Rounds x x := machine_nonneg.rounds_self x

theorem both_faults_are_close :
    abs (weights 3 / ((weights 0 + weights 1) + (weights 2 + weights 3)) -
      faults.posterior [0, 1] [1, 1]) ≤ logRoundingErrorBound machine.relative 3 4 2000 := by
  refine joint_in_logs_is_close (logs := fun cell => some (cellLog cell)) (numbers := weights)
    (peak := 0) (cell := 3) machine_nonneg machine_nonneg.1 faults_masses (by decide)
    (fun _ _ => ⟨Nat.le_refl _, .product (fault_enters _) (fault_enters _) (unrounded _)
      (by grind only [abs, cellLog, logs]), _, unrounded _, unrounded _⟩)
    (by grind only [abs])
    ⟨⟨_, in_pairs _, .sum (.sum (.leaf rfl) (.leaf rfl) (unrounded _))
      (.sum (.leaf rfl) (.leaf rfl) (unrounded _)) (unrounded _)⟩, unrounded _⟩ ?_ ?_
  · have positive (cell : Nat) : 0 < weights cell := exp_pos _
    have : cellLog 0 - 0 + 1 ≤ weights 0 := add_one_le_exp _
    have : cellLog 0 = 0 + 0 := rfl
    grind only [positive 1, positive 2, positive 3]
  · show 3 * logRoundingErrorBound (ofRat 1e-15 : Real) 3 4 2000 ≤ 1
    simpa only [logRoundingErrorBound, ofRat_mul, ofRat_add, ofRat_natCast, ofRat_ofNat] using
      (ofRat_le_ofRat (R := Real)).mpr (show 3 * logRoundingErrorBound 1e-15 3 4 2000 ≤ 1 by
        decide +kernel)

end AttnProof.BP.Examples.RoundedJoint
