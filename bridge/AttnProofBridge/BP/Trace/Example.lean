import AttnProofBridge.BP.Trace.Check

/-! # A trace that is accepted, and one that is not -/
namespace AttnProof.Check.Examples

/-- A product gate and two leaves. The gate's right pointer lies halfway between the leaves, so
softmax brings it the mean of their logarithms. -/
def streamWith (product flag : Rat) : Rows :=
  [[1, 0, 0, 1, 3 / 2, 0, 1, 0, product, flag, 0, 0, 0, 0],
    [1, 1, 1, 1, 1, 0, 0, 0, -1, 1, 0, 0, 0, 0],
    [1, 2, 4, 2, 2, 0, 0, 0, -2, 1, 0, 0, 0, 0]]

def trace : Trace := ⟨[streamWith 0 0, streamWith (-2.5) 1], 0.000001⟩

theorem trace_valid : trace.Valid := Trace.check_sound (by decide +kernel)

/-- The halfway pointer, rounded down as though attention had to pick one token. -/
theorem rounded_pointer_refused :
    Trace.check ⟨[streamWith 0 0, streamWith (-2) 1], 0.000001⟩ = false := by
  decide +kernel

end AttnProof.Check.Examples
