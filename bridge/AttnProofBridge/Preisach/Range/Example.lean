import AttnProofBridge.Preisach.Range.Check

/-! # Heads for the range that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

def maximumHead : GridHead := ⟨1, 0, 1, #[0, 1, 4], [[0, 0, 0], [1, 0, 0], [3, 0, 0]]⟩

def rangeHeads : RangeHeads where
  grid := [1, 4]
  heads := [maximumHead, ⟨-1, 0, 1, #[-5, -4, -1], [[0, 0, 0], [-4, 0, 0], [3, 0, 0]]⟩]
  cases := [⟨[4, 4, 1, 4], [0, 0, 3, 3]⟩]

theorem rangeHeads_valid : rangeHeads.Valid := RangeHeads.check_sound (by decide +kernel)

/-- The second head's upper relay turns off at −4, so it forgets the minimum. The stated outputs
are still right. -/
theorem forgetful_head_refused : { rangeHeads with
    heads := [maximumHead, ⟨-1, 0, 1, #[-5, -4, -1], [[0, 0, 0], [-4, 0, 0], [0, 3, 0]]⟩]
    }.check = false := by
  decide +kernel

end AttnProof.Check.Examples
