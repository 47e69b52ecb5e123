import AttnProof.BP.Examples.Plan
import AttnProofBridge.BP.Posterior.Check

/-! # A posterior certificate that is accepted, and some that are not -/
namespace AttnProof.Check.Examples
open BP.Examples.Plan

def posterior : Posterior where
  graph := graph
  evidence := seen
  evidenceMass := 17 / 30
  marginals := [[5 / 68, 63 / 68], [0, 0, 1]]
  floats := [[0.0735, 0.9265], [0, 0, 1]]
  tolerance := 0.0001

theorem posterior_valid : posterior.Valid :=
  Posterior.check_sound (plan := plan) (by decide +kernel)

/-- The prior, stated as though the evidence did not matter. -/
def unconditioned : Posterior :=
  let prior := [[1 / 4, 3 / 4], [0, 0, 1]]
  { posterior with marginals := prior, floats := prior }

theorem unconditioned_refused : unconditioned.check plan = false := by decide +kernel

theorem unconditioned_not_valid : ¬unconditioned.Valid := fun ⟨_, _, _, _, _, exact⟩ =>
  absurd (exact 0 0 (by decide)).1 (by decide +kernel)

theorem loose_floats_refused :
    { posterior with tolerance := 0.00001 : Posterior }.check plan = false := by decide +kernel

theorem hasty_plan_refused : posterior.check hasty = false := by decide +kernel

end AttnProof.Check.Examples
