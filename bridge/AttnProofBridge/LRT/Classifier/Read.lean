import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.Forward.Read
import AttnProofBridge.Forward.Read.Checkpoint
import AttnProofBridge.LRT.Classifier.Check

/-! # Reading a certificate of a classifier's logit. The sizes are the checkpoint's own. -/
namespace AttnProof.Read
open Forward

private def checkpoint (file : Safetensors) : Except String LRT.Checkpoint := do
  let (features, (width, heads), neurons, centred) ← file.architecture "attnproof.lrt.model" fun shape => do
    if ← readFlag shape "positions" then throw "the model has position codes, so it can see the order"
    let neurons := List.replicate (← readSize shape "layers" mostParts) (← readSize shape "hidden")
    return (← readSize shape "features", ← readHeads shape, neurons, ← readFlag shape "centred")
  return {
    features, width, heads, centred
    embedPoint := ← file.linear "embed_point" features width
    embedLabel := ← file.linear "embed_label" 1 width
    embedQuery := ← file.linear "embed_query" features width
    readout := ← file.linear "readout" width 1
    layers := ← file.layers width neurons }

private def sample (root : Node) (features : Nat) : Except String LRT.Prompt := do
  let point (node : Node) := node.exactly features "features" (·.fraction)
  let points ← root.field "points"
  let count ← points.extent "point"
  let labels ← (← root.field "labels").exactly count "labels, one for each point" (·.index "label" 2)
  return ⟨(← points.list point).flatten.toArray, labels.toArray.map (· == 1),
    (← point (← root.field "query")).toArray⟩

def classifierLogit (file : Safetensors) (root : Node) : Except String Check.ClassifierLogit := do
  let model ← checkpoint file
  return ⟨model, ← sample root model.features, ← (← root.field "logit").fraction, ← readTolerance root⟩

end AttnProof.Read
