import AttnProofBridge.BP.Weights.Check
import AttnProofBridge.Core.Read.Node

/-! # Reading a weights certificate -/
namespace AttnProof.Read
open Check

/-- The matrices, under the names that a file gives them. -/
def namedTensors (weights : Weights) : List (String × Rows) :=
  weights.heads.zipIdx.flatMap (fun (head, i) => [(s!"heads.{i}.query", head.query),
    (s!"heads.{i}.key", head.key), (s!"heads.{i}.value", head.value),
    (s!"heads.{i}.output", head.output)]) ++
  [("feed_forward.gate", weights.gate), ("feed_forward.up", weights.up),
    ("feed_forward.down", weights.down)]

structure WeightsFile where
  /-- A tensor that the file lacks is empty here. -/
  weights : Weights
  /-- The names of all tensors in the file. -/
  names : List String

private def rows (node : Node) : Except String Rows := do
  let items ← node.items
  let rows ← items.mapM (·.list Node.fraction)
  let width := (rows.headD []).length
  for (item, row) in items.zip rows do
    if row.length != width then item.fail s!"this row has {row.length} entries, row 0 has {width}"
  return rows

def weights (root : Node) : Except String WeightsFile := do
  let sharpness ← (← root.field "sharpness").fraction
  let tensors ← (← (← root.field "tensors").fields).mapM fun (name, node) =>
    (name, ·) <$> rows node
  let tensor (name : String) := (tensors.lookup name).getD []
  let heads := [0, 1].map fun (i : Nat) => ⟨tensor s!"heads.{i}.query", tensor s!"heads.{i}.key",
    tensor s!"heads.{i}.value", tensor s!"heads.{i}.output"⟩
  return ⟨⟨sharpness, heads, tensor "feed_forward.gate", tensor "feed_forward.up",
    tensor "feed_forward.down"⟩, tensors.map (·.1)⟩

end AttnProof.Read
