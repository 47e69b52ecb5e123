import AttnProofBridge.Core.Explain.Words

/-! # The widest tolerance that a certificate may state -/
namespace AttnProof

/-- At a tolerance of 1 every probability would pass. -/
def Check.widestTolerance : Rat := mkRat 1 1000000

def Explain.wideTolerance (tolerance : Rat) : Option String :=
  if tolerance ≤ Check.widestTolerance then none else
  s!"the tolerance {decimal tolerance 3} is too wide: a certificate may state at most \
    {decimal Check.widestTolerance}"

end AttnProof
