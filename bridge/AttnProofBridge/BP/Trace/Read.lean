import AttnProofBridge.BP.Trace.Check
import AttnProofBridge.Core.Read.Shaped

/-! # Reading a trace certificate -/
namespace AttnProof.Read
open Check

def trace (root : Node) : Except String Trace := do
  let streamsNode ← root.field "streams"
  let nodes@(first :: _ :: _) ← streamsNode.items
    | streamsNode.fail "expected at least 2 streams: the prompt, and one after each layer"
  let tokens ← first.extent "token"
  let streams ← nodes.mapM
    (·.exactly tokens "tokens, as in stream 0" (·.exactly 14 "coordinates" Node.fraction))
  return ⟨streams, ← (← root.field "tolerance").fraction⟩

end AttnProof.Read
