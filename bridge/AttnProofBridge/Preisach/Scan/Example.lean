import AttnProofBridge.Preisach.Scan.Check

/-! # Outputs of three relays that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

def scanOutputs : ScanOutputs where
  tolerance := 1e-6
  grid := ⟨#[0, 1, 2], [[0, 0, 0], [1 / 3, 0, 0], [2, 4, 0]]⟩
  cases := [⟨[3 / 2, 2, 1 / 2, 3 / 2, -1], [0.333333, 6.333333, 2.333333, 2.333333, 0]⟩]

theorem scanOutputs_valid : scanOutputs.Valid := ScanOutputs.check_sound (by decide +kernel)

/-- The outputs of relays with no memory, which turn off as soon as the input is under α. -/
theorem memoryless_refused :
    { scanOutputs with cases := [⟨[2, 3 / 2], [19 / 3, 1 / 3]⟩] }.check = false := by
  decide +kernel

end AttnProof.Check.Examples
