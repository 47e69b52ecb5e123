import AttnProofBridge.BP.SigmoidTrace.Check
import AttnProofBridge.Core.Read.Shaped

/-!
# Reading a trace of a sigmoid transformer

The first stream sets the sizes, and each layer's first query matrix sets its key width.
-/
namespace AttnProof.Read
open Check

private def coordinate (d : Nat) (node : Node) : Except String (Fin d) := do
  let c ← node.natural
  if inRange : c < d then return ⟨c, inRange⟩
  else node.fail s!"unknown coordinate {c}: there are {d}, from 0"

private def head (d k : Nat) (node : Node) : Except String HeadWeights :=
  return ⟨← (← node.field "query").matrix k d, ← (← node.field "key").matrix k d,
    ← (← node.field "value").matrix k d, ← (← node.field "output").matrix d k⟩

private def update (node : Node) : Except String (BP.UpdateWeights Rat) := do
  match ← node.list Node.fraction with
  | [w₀, w₁, bias] => return ⟨w₀, w₁, bias⟩
  | weights => node.fail s!"expected 3 numbers (w0, w1 and the bias), found {weights.length}"

private def layer (n d : Nat) (node : Node) : Except String (TracedLayer d) := do
  let (first, second) ← (← node.field "heads").pair "heads" pure
  let keyWidth ← (← first.field "query").extent "row"
  return {
    keyWidth
    heads := (← head d keyWidth first, ← head d keyWidth second)
    sharpness := ← (← node.field "sharpness").fraction
    update := ← update (← node.field "update")
    belief := ← coordinate d (← node.field "belief")
    scratch := ← (← node.field "scratch").pair "coordinates" (coordinate d)
    graph := ← (← node.field "graph").pair "patterns" (·.matrix n n) }

def sigmoidTrace (root : Node) : Except String SigmoidTrace := do
  let tolerance ← (← root.field "tolerance").fraction
  let layers ← root.field "layers"
  let depth ← layers.extent "layer"
  let streams ← (← root.field "streams").exactly (depth + 1) "streams, one more than layers" pure
  let input := streams.headD root
  let tokens ← input.extent "token"
  let width ← ((← input.items).headD input).extent "coordinate"
  let streams ← streams.mapM (·.matrix tokens width)
  return { tolerance, tokens, width, layers := ← layers.list (layer tokens width), streams }

end AttnProof.Read
