import AttnProofBridge.Forward.Job

/-! # Reading a certificate of a forward pass, and the files that it names -/
namespace AttnProof.Forward
open Read

private def fractions (node : Node) : Except String (Array Rat) :=
  List.toArray <$> node.list (·.fraction)

def readTolerance (root : Node) : Except String Rat := do
  let node ← root.field "tolerance"
  let tolerance ← node.fraction
  if tolerance ≤ 0 then node.fail "must be above 0" else return tolerance

private def readOutput (sizes : Array Nat) (stated result : Node) : Except String Output := do
  let operation ← (← result.field "operation").index "operation" sizes.size
  let (values, size) := (← fractions stated, sizes.getD operation 0)
  if values.size != size then stated.fail s!"has {values.size} entries, and its tensor has {size}"
  let shapeNode ← result.field "shape"
  let shape ← shapeNode.list (·.natural)
  if shape.foldl (· * ·) 1 != size then shapeNode.fail s!"does not have {size} entries"
  let width := shape.getLast?.getD 1
  let largest ← (← result.field "largest").list fun pair => do
    let [row, column] ← pair.items | pair.expected "a row and a column"
    return (← row.index "row" (size / width), ← column.index "column" width)
  return { operation, values, width, largest }

/-- The network and its outputs, on these inputs. -/
def readJob (weights : Safetensors) (inputs : Array (Array Rat)) (root : Node) :
    Except String Job := do
  let sized ← (← (← root.field "operations").items).foldlM (init := #[]) fun earlier node =>
    earlier.push <$> readOperation weights inputs earlier node
  let sizes := sized.map (·.2)
  let outputsNode ← root.field "outputs"
  let (stated, results) := (← outputsNode.items, ← (← root.field "results").items)
  if stated.isEmpty then outputsNode.fail "states no output"
  if stated.length != results.length then outputsNode.fail "needs one list for each of 'results'"
  let outputs ← (stated.zip results).mapM fun (values, result) => readOutput sizes values result
  return { claim := ⟨(sized.map (·.1)).toList, outputs, ← readTolerance root⟩, sizes }

/-- The layers whose activations the file holds. -/
private def readLayers (activations : Safetensors) (sizes : Array Nat) (root : Node) :
    Except String (List Layer) := do
  (← (← root.field "layers").items).filterMapM fun node => do
    let name ← (← node.field "name").string
    let operation ← (← node.field "operation").index "operation" sizes.size
    unless activations.entries.contains name do return none
    let (activation, _) ← activations.tensor name
    return if activation.count = sizes.getD operation 0 then some ⟨name, operation, activation⟩ else none

/-- The activations only explain a failure, so a certificate is checked without them too. -/
def read (root : Node) : ExceptT String IO Job := do
  let weights ← Safetensors.read (← liftExcept (root.field "weights"))
  let inputs ← liftExcept do (← root.field "inputs").list fractions
  let job ← liftExcept (readJob weights inputs.toArray root)
  let some field ← liftExcept (root.field? "activations") | return job
  let .ok activations ← ExceptT.lift (Safetensors.read field).run | return job
  return { job with layers := ← liftExcept (readLayers activations job.sizes root) }

end AttnProof.Forward
