import AttnProof.Forward.Spec.Network
import AttnProofBridge.Forward.Read.Safetensors

/-! # Reading one operation, and working out the size of its tensor -/
namespace AttnProof.Forward
open Read

/-- An operation, with the number of its tensor's entries. -/
abbrev Sized := Operation × Nat

private def unaries : List (String × Unary) :=
  [("relu", .relu), ("gelu", .gelu), ("gelu_tanh", .geluTanh), ("silu", .silu),
    ("sigmoid", .sigmoid), ("tanh", .tanh), ("erf", .erf), ("exp", .exp), ("log", .log),
    ("sqrt", .sqrt), ("cos", .cos), ("sin", .sin)]

private def binaries : List (String × Binary) :=
  [("add", .add), ("sub", .sub), ("mul", .mul), ("div", .div), ("max", .max)]

def readOperation (weights : Safetensors) (inputs : Array (Array Rat)) (earlier : Array Sized)
    (node : Node) : Except String Sized := do
  let operand (key : String) : Except String (Nat × Nat) := do
    let k ← (← node.field key).index "earlier operation" earlier.size
    return (k, (earlier[k]?.map (·.2)).getD 0)
  let naturals (key : String) := do (← node.field key).list (·.natural)
  let positive (key : String) : Except String Nat := do
    let field ← node.field key
    let n ← field.natural
    if n = 0 then field.fail "must be at least 1" else return n
  let rational (key : String) := do (← node.field key).fraction
  let ofSize (key : String) (wanted : Nat) : Except String Nat := do
    let (k, size) ← operand key
    if size = wanted then return k
    node.fail s!"'{key}' has {size} entries, and should have {wanted}"
  let inRows (key : String) (width : Nat) : Except String (Nat × Nat) := do
    let (k, size) ← operand key
    if size % width = 0 then return (k, size / width)
    node.fail s!"'{key}' has {size} entries, which is no multiple of {width}"
  let opNode ← node.field "op"
  let op ← opNode.string
  if let some function := unaries.lookup op then
    let (x, size) ← operand "x"
    return (.unary function x, size)
  if let some function := binaries.lookup op then
    let (x, size) ← operand "x"
    return (.binary function x (← ofSize "y" size), size)
  match op with
  | "weight" =>
    let tensor ← weights.weight (← (← node.field "name").string) (← naturals "shape")
    return (.weight tensor, tensor.count)
  | "input" =>
    let values := inputs.getD (← (← node.field "index").index "input" inputs.size) #[]
    return (.given values, values.size)
  | "constant" =>
    let values ← (← node.field "values").list (·.fraction)
    return (.given values.toArray, values.length)
  | "view" =>
    let (x, available) ← operand "x"
    let (shape, strides) := (← naturals "shape", ← naturals "strides")
    let offset ← (← node.field "offset").natural
    if shape.length != strides.length then node.fail "needs one stride for each axis"
    let axes := (shape.zipWith Axis.mk strides).reverse
    let size := shape.foldl (· * ·) 1
    if available ≤ offset + place axes (size - 1) then node.fail "reaches past the end of 'x'"
    return (.view x offset axes, size)
  | "gather" =>
    let (x, available) ← operand "x"
    let places ← (← node.field "places").list (·.index "entry" available)
    return (.gather x places.toArray, places.length)
  | "concat" =>
    let ((x, first), (y, second)) := (← operand "x", ← operand "y")
    return (.concat x y first, first + second)
  | "embedding" =>
    let width ← positive "width"
    let ((table, rows), (ids, count)) := (← inRows "table" width, ← operand "ids")
    return (.embedding table ids rows width, count * width)
  | "linear" =>
    let width ← positive "width"
    let ((x, rows), (weight, outputs)) := (← inRows "x" width, ← inRows "weight" width)
    return (.linear x weight width outputs, rows * outputs)
  | "products" =>
    let (rows, width, columns) := (← positive "rows", ← positive "width", ← positive "columns")
    let (x, batch) ← inRows "x" (rows * width)
    let y ← ofSize "y" (batch * columns * width)
    return (.products x y rows width columns, batch * rows * columns)
  | "sum" =>
    let width ← positive "width"
    let (x, rows) ← inRows "x" width
    return (.rowSum x width, rows)
  | "rms_norm" | "layer_norm" =>
    let width ← positive "width"
    let (x, rows) ← inRows "x" width
    let norm := if op == "rms_norm" then Operation.rmsNorm else .layerNorm
    return (norm x width (← rational "epsilon"), rows * width)
  | "softmax" =>
    let width ← positive "width"
    let (x, rows) ← inRows "x" width
    return (.softmax x (← ofSize "visible" (rows * width)) width, rows * width)
  | "attention" =>
    let heads : Heads :=
      ⟨← positive "queries", ← positive "keys", ← positive "width", ← positive "value_width"⟩
    let (query, count) ← inRows "query" (heads.queries * heads.width)
    let pairs := count * heads.queries * heads.keys
    let operation := Operation.attention query (← ofSize "key" (count * heads.keys * heads.width))
      (← ofSize "value" (count * heads.keys * heads.valueWidth)) (← ofSize "bias" pairs)
      (← ofSize "visible" pairs) heads (← rational "scale")
    return (operation, count * heads.queries * heads.valueWidth)
  | _ => opNode.fail s!"unknown operation {excerpt op}"

end AttnProof.Forward
