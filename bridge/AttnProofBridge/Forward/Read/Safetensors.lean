import AttnProof.Forward.Checker.Known
import AttnProofBridge.Core.Read.Node
import AttnProofBridge.Core.Read.Parse
import Std.Data.HashMap.Basic

/-! # Finding the tensors of a safetensors file. Their values stay in its bytes. -/
namespace AttnProof.Forward
open Read

structure Safetensors where
  name : String
  bytes : ByteArray
  /-- Where the tensors' bytes begin. -/
  data : Nat
  entries : Std.HashMap String Node

namespace Safetensors

def largestFile : Nat := 2 ^ 31

private def formats : List (String × Format) :=
  [("F16", .float16), ("BF16", .bfloat16), ("F32", .float32), ("F64", .float64)]

private def offsets (entry : Node) : Except String (Nat × Nat) := do
  let node ← entry.field "data_offsets"
  let [start, stop] ← node.list (·.natural) | node.expected "two offsets"
  return (start, stop)

def parse (name : String) (bytes : ByteArray) : Except String Safetensors := do
  let data := 8 + littleEndian bytes 0 8
  if bytes.size < data then throw "it is cut short, or is no safetensors file"
  let header : Node := ⟨.root, ← Json.parse (bytes.extract 8 data)⟩
  let entries := (← header.fields).filter (·.1 != "__metadata__")
  let stops ← entries.mapM fun (_, entry) => (·.2) <$> offsets entry
  let size := data + stops.max?.getD 0
  if bytes.size < size then throw s!"it is cut short: it has {bytes.size} of its {size} bytes"
  if size < bytes.size then throw s!"it has {bytes.size - size} bytes after its last tensor"
  return ⟨name, bytes, data, .ofList entries⟩

/-- The file that a field names. It must be in the working folder, which is the certificate's. -/
def read (field : Node) : ExceptT String IO Safetensors := do
  let name ← liftExcept field.string
  if name.any (· ∈ ['/', '\\']) then
    liftExcept <| field.fail s!"{excerpt name} must be the name of a file beside the certificate"
  let .ok found ← (System.FilePath.metadata name).toBaseIO
    | throw s!"{name} is missing. It must lie beside the certificate."
  if found.type != .file then throw s!"{name} is not a file"
  if largestFile < found.byteSize.toNat then throw s!"{name} is past the limit of 2 GiB"
  let .ok bytes ← (IO.FS.readBinFile name).toBaseIO | throw s!"{name} cannot be read"
  liftExcept <| (parse name bytes).mapError (s!"{name} is damaged: {·}")

/-- A tensor of floats, and its shape. -/
def tensor (file : Safetensors) (key : String) : Except String (Stored × List Nat) := do
  let some entry := file.entries[key]? | throw s!"{file.name} has no tensor {excerpt key}"
  Except.mapError (s!"{file.name}: {·}") do
    let dtype ← entry.field "dtype"
    let some format := formats.lookup (← dtype.string) | dtype.expected "F16, BF16, F32 or F64"
    let shape ← (← entry.field "shape").list (·.natural)
    let count := shape.foldl (· * ·) 1
    let (start, stop) ← offsets entry
    if stop != start + count * format.bytes then entry.fail "its bytes do not fit its shape"
    return (⟨file.bytes, format, file.data + start, count⟩, shape)

/-- A tensor that must have this shape, and be finite. -/
def weight (file : Safetensors) (key : String) (wanted : List Nat) : Except String Stored := do
  let (tensor, shape) ← file.tensor key
  if shape != wanted then
    throw s!"{file.name}: {excerpt key} has the shape {shape}, where the certificate has {wanted}"
  if tensor.span.high + 1 = tensor.format.exponents then
    throw s!"{file.name}: {excerpt key} holds NaN or an infinity"
  return tensor

end Safetensors
end AttnProof.Forward
