import AttnProofBridge.Rank.Head.Check
import AttnProofBridge.Rank.Shared.Read

/-! # Reading a certificate of the Mestre-Nagao head -/
namespace AttnProof.Read
open Check

private def maxHeadTraces := 20000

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
