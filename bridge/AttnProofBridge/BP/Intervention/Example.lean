import AttnProofBridge.BP.Intervention.Check
import AttnProofBridge.BP.Query.Example

/-! # Setting an effect says nothing of its cause, although seeing it does -/
namespace AttnProof.Check.Examples

def setEffect : Intervention where
  query := { causeAndEffect with interventions := [(1, 2)] }
  evidenceMass := 1
  marginals := [[2 / 5, 3 / 5], [0, 0, 1]]
  floats := [[0.4000001, 0.5999999], [0, 0, 1]]
  tolerance := 0.000001

def cutPlan : BP.Plan where
  steps := [.factor 0, .factor 1, .factor 2, .factor 3, .evidence 0, .evidence 1, .multiply 0 1,
    .multiply 6 2, .multiply 7 3, .multiply 8 4, .multiply 9 5, .sumOut 10 1, .sumOut 10 0,
    .sumOut 11 0]
  outputs := [11, 12]
  total := 13

theorem setEffect_valid : setEffect.Valid :=
  Intervention.check_sound (ranks := [0, 1]) (plan := cutPlan) (by decide +kernel)

/-- The answer that observing the effect would have. -/
def asIfSeen : Intervention :=
  { setEffect with marginals := [[0, 1], [0, 0, 1]], floats := [[0, 1], [0, 0, 1]] }

theorem asIfSeen_refused : asIfSeen.check [0, 1] cutPlan = false := by decide +kernel

theorem asIfSeen_not_valid : ¬asIfSeen.Valid := fun ⟨_, _, _, _, exact⟩ =>
  absurd (exact 0 0 (by decide)).1 (by decide +kernel)

end AttnProof.Check.Examples
