import AttnProofBridge.BP.Joint.Check
import AttnProofBridge.BP.Query.Example

/-! # A joint posterior that is accepted, and one that is not -/
namespace AttnProof.Check.Examples

/-- The effect and then the cause, under soft evidence on the effect. -/
def jointPosterior : Joint where
  query := { causeAndEffect with likelihoods := [[1, 1], [1, 2, 0]] }
  variables := [1, 0]
  evidenceMass := 1
  entries := [2 / 5, 1 / 5, 0, 2 / 5, 0, 0]
  floats := [0.4000001, 0.2, 0, 0.3999999, 0, 0]
  tolerance := 0.000001

theorem jointPosterior_valid : jointPosterior.Valid :=
  Joint.check_sound (ranks := []) (sums := []) (by decide +kernel)

/-- The same table, read with the cause first. -/
def transposed : Joint := { jointPosterior with variables := [0, 1] }

theorem transposed_refused : transposed.check [] [] = false := by decide +kernel

theorem transposed_not_valid : ¬transposed.Valid := fun ⟨_, _, _, exact, _⟩ =>
  absurd exact (by decide +kernel)

end AttnProof.Check.Examples
