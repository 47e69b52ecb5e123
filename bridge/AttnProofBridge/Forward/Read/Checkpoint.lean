import AttnProof.Forward.Spec.Encoder
import AttnProofBridge.Forward.Read.Safetensors

/-! # Reading one of our checkpoints: its architecture, and the weights of its layers -/
namespace AttnProof.Forward
open Read

/-- The most layers, and the most heads a layer. -/
def mostParts : Nat := 16

def readSize (architecture : Node) (key : String) (limit : Nat := 2 ^ 16) : Except String Nat := do
  let node ← architecture.field key
  let size ← node.natural
  if size = 0 || limit < size then node.fail s!"must be from 1 to {limit}" else return size

def readFlag (architecture : Node) (key : String) : Except String Bool := do
  let node ← architecture.field key
  if let .boolean value := node.json then return value else node.expected "true or false"

/-- The width of the tokens, and the number of heads. -/
def readHeads (architecture : Node) : Except String (Nat × Nat) := do
  let (width, heads) := (← readSize architecture "width", ← readSize architecture "heads" mostParts)
  if width % heads != 0 then architecture.fail s!"{heads} heads do not divide the width {width}"
  return (width, heads)

namespace Safetensors
variable (file : Safetensors)

/-- `read` is given the architecture in the metadata of a checkpoint of this format. -/
def architecture {α : Type} (format : String) (read : Node → Except String α) : Except String α :=
  Except.mapError (s!"{file.name}: {·}") do
    let header : Node := ⟨.root, ← Json.parse (file.bytes.extract 8 file.data)⟩
    let text ← (← (← header.field "__metadata__").field "attnproof").string
    let ours : Node := ⟨.root, ← Json.parse text.toUTF8⟩
    if (← (← ours.field "format").string) != format || (← (← ours.field "version").natural) != 1 then
      throw s!"it is no checkpoint of {format}, version 1"
    read (← ours.field "architecture")

def linear (name : String) (inputs outputs : Nat) : Except String Parameters :=
  return ⟨← file.weight s!"{name}.weight" [outputs, inputs], ← file.weight s!"{name}.bias" [outputs]⟩

def norm (name : String) (width : Nat) : Except String Parameters :=
  return ⟨← file.weight s!"{name}.weight" [width], ← file.weight s!"{name}.bias" [width]⟩

/-- A layer for each of these numbers of neurons. -/
def layers (width : Nat) (neurons : List Nat) : Except String (List EncoderWeights) :=
  neurons.zipIdx.mapM fun (hidden, i) => do
    let projection (name : String) := file.linear s!"layers.{i}.attention.{name}" width width
    return ⟨← projection "query", ← projection "key", ← projection "value", ← projection "output",
      ← file.linear s!"layers.{i}.up" width hidden, ← file.linear s!"layers.{i}.down" hidden width,
      ← file.norm s!"layers.{i}.attention_norm" width, ← file.norm s!"layers.{i}.feed_norm" width, hidden⟩

end Safetensors
end AttnProof.Forward
