import AttnProofBridge.LRT.Ratios.Check

/-! # Log ratios that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

/-- The log ratios are 22/5 and 15/2 - 2 log 2. -/
def ratios : Ratios where
  tolerance := 1e-12
  mean := [⟨[3 / 5, 4 / 5], [1, 2], [2, 4], 22 / 5⟩]
  variance := [⟨1, 2, [2, 4], 6.113705638880109⟩]

theorem ratios_valid : ratios.Valid := Ratios.check_sound (by decide +kernel)

/-- The ratio of task A with the shift forgotten. -/
theorem uncentred_refused :
    { ratios with mean := [⟨[3 / 5, 4 / 5], [1, 2], [2, 4], 44 / 5⟩] }.check = false := by
  decide +kernel

/-- Negating both standard deviations leaves the closed form as it is, but makes no density. -/
theorem negative_deviations_refused :
    { ratios with variance := [⟨-1, -2, [2, 4], 6.113705638880109⟩] }.check = false := by
  decide +kernel

end AttnProof.Check.Examples
