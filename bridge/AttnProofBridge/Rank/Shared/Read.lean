import AttnProofBridge.Core.Read.Shaped

/-! # Reading traces -/
namespace AttnProof.Read

def maxTraces := 1000

private def maxBits := 4096

def integer (node : Node) : Except String Int := do
  let q ← node.fraction
  if q.den ≠ 1 then node.expected "an integer"
  if maxBits ≤ q.num.natAbs.log2 then node.fail s!"the integer has more than {maxBits} bits"
  return q.num

end AttnProof.Read
