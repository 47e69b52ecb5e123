import AttnProofBridge.Check.RankHead
import AttnProofBridge.Check.RankTraces
import AttnProofBridge.Read.Shaped

/-! # Reading certificates of traces, and of the Mestre-Nagao head -/
namespace AttnProof.Read
open Check

private def maxTraces := 1000

/-- Trying all points takes time that grows like the cube of the number of traces. -/
private def maxCubes := 10 * maxTraces ^ 3

private def maxHeadTraces := 20000

private def maxBits := 4096

private def integer (node : Node) : Except String Int := do
  let q ← node.fraction
  if q.den ≠ 1 then node.expected "an integer"
  if maxBits ≤ q.num.natAbs.log2 then node.fail s!"the integer has more than {maxBits} bits"
  return q.num

private def curve (node : Node) : Except String CurveTraces := do
  let a ← (← node.field "equation").exactly 5 "coefficients, a1 a2 a3 a4 a6" integer
  let traces ← node.field "traces"
  let count ← traces.extent "trace"
  if maxTraces < count then traces.fail s!"{count} traces, but the limit is {maxTraces}"
  return ⟨⟨a.getD 0 0, a.getD 1 0, a.getD 2 0, a.getD 3 0, a.getD 4 0⟩, ← traces.list integer⟩

def rankTraces (root : Node) : Except String RankTraces := do
  let node ← root.field "curves"
  discard (node.extent "curve")
  let curves ← node.list curve
  if maxCubes < (curves.map (·.traces.length ^ 3)).sum then
    node.fail s!"the limit is the work of {maxCubes / maxTraces ^ 3} curves of {maxTraces} traces, \
      or {maxCubes / 128 ^ 3} of 128"
  return ⟨curves⟩

def rankHead (root : Node) : Except String RankHead := do
  let boundNode ← root.field "bound"
  let bound ← boundNode.natural
  if bound < 2 || maxTraces < bound then boundNode.expected s!"a bound from 2 to {maxTraces}"
  let cases ← root.field "cases"
  let total := bound * (← cases.extent "case")
  if maxHeadTraces < total then cases.fail s!"{total} traces, but the limit is {maxHeadTraces}"
  let matrix (key : String) (rows columns : Nat) := do (← root.field key).matrix rows columns
  return {
    tolerance := ← (← root.field "tolerance").fraction
    bound
    gap := ← (← root.field "gap").fraction
    direction := ← (← root.field "direction").exactly 3 "entries" Node.fraction
    positions := ← matrix "positions" (bound + 1) 3
    weights := ⟨← matrix "query" 1 3, ← matrix "key" 1 3, ← matrix "value" 1 3,
      ← matrix "output" 3 1⟩
    cases := ← cases.list fun case =>
      return ⟨← (← case.field "traces").exactly bound "traces, as the bound says" integer,
        ← (← case.field "masked").fraction, ← (← case.field "unmasked").fraction⟩ }

end AttnProof.Read
