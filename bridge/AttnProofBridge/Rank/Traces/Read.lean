import AttnProofBridge.Rank.Shared.Read
import AttnProofBridge.Rank.Traces.Check

/-! # Reading a certificate of curves' traces -/
namespace AttnProof.Read
open Check

/-- Trying all points takes time that grows like the cube of the number of traces. -/
private def maxCubes := 10 * maxTraces ^ 3

def curve (node : Node) : Except String CurveTraces := do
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

end AttnProof.Read
