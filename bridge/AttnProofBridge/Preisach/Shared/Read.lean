import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.Preisach.Shared.Samples

/-! # Reading grids of relays, and samples -/
namespace AttnProof.Read
open Check

private def maxLevels := 256

private def maxSamples := 100000

/-- Every double has a denominator of at most 1,075 bits, and so has every sum of doubles. -/
private def maxDenominatorBits := 2048

def gridLevels (node : Node) : Except String (List Rat) := do
  let count ← node.extent "level"
  if maxLevels < count then node.fail s!"{count} levels, but the limit is {maxLevels}"
  node.list Node.fraction

def relayGrid (node : Node) : Except String RelayGrid := do
  let levels ← gridLevels (← node.field "levels")
  let measure ← node.field "measure"
  let weights ← measure.matrix levels.length levels.length
  discard <| weights.flatten.foldlM (init := 1) fun common weight =>
    let common := Nat.lcm common weight.den
    if common.log2 < maxDenominatorBits then pure common
    else measure.fail s!"the common denominator has more than {maxDenominatorBits} bits"
  return ⟨levels.toArray, weights⟩

def sampleCases (root : Node) : Except String (List Samples) := do
  let node ← root.field "cases"
  discard (node.extent "case")
  let total := (← node.list fun case => do (← case.field "input").extent "sample").sum
  if maxSamples < total then node.fail s!"{total} samples, but the limit is {maxSamples}"
  node.list fun case => do
    let input ← (← case.field "input").list Node.fraction
    return ⟨input, ← (← case.field "output").exactly input.length "outputs, one for each sample"
      Node.fraction⟩

end AttnProof.Read
