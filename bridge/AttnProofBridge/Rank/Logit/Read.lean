import AttnProofBridge.Forward.Read
import AttnProofBridge.Forward.Read.Checkpoint
import AttnProofBridge.Rank.Logit.Check
import AttnProofBridge.Rank.Traces.Read

/-! # Reading a certificate of a curve's logit. The sizes are the checkpoint's own. -/
namespace AttnProof.Read
open Forward

private def bound := 128

private def transformer (file : Safetensors) : Except String Rank.Transformer := do
  let ((width, heads), neurons) ← file.architecture "attnproof.rank.model" fun shape => do
    if ← readFlag shape "primes_only" then throw "a model that reads only primes cannot be certified"
    let hidden ← shape.field "hidden"
    if mostParts < (← hidden.extent "layer") then hidden.fail s!"the limit is {mostParts} layers"
    return (← readHeads shape, ← hidden.list (·.natural))
  return {
    bound, width, heads
    directions := ← file.weight "directions" [bound, width]
    positions := ← file.weight "positions" [bound + 1, width]
    layers := ← file.layers width neurons
    norm := ← file.norm "norm" width
    readout := ← file.linear "readout" width 1 }

def rankLogit (file : Safetensors) (root : Node) : Except String Check.RankLogit := do
  discard ((← root.field "traces").exactly bound "traces" integer)
  return ⟨← transformer file, ← curve root, ← (← root.field "logit").fraction, ← readTolerance root⟩

end AttnProof.Read
