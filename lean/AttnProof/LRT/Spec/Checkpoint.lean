import AttnProof.Forward.Spec.Encoder
import AttnProof.LRT.Spec.Classifier

/-! # The classifier that a checkpoint with no position codes holds -/
namespace AttnProof.LRT
open Forward

structure Checkpoint where
  (features width heads : Nat)
  centred : Bool
  (embedPoint embedLabel embedQuery readout : Parameters)
  layers : List EncoderWeights

noncomputable section

/-- Head `h` has the rows from `h * k` on of the three projections, and those columns of the output. -/
def headOf (layer : EncoderWeights) (d k h : Nat) : EncoderHead Real d k :=
  let part (map : Parameters) : Affine Real k d :=
    ⟨fun r c => map.weight.real ((h * k + r) * d + c), fun r => map.bias.real (h * k + r)⟩
  { query := part layer.query
    key := part layer.key
    value := part layer.value
    output r c := layer.output.weight.real (h * k + r * d + c)
    scale := 1 / sqrt (k : Real) }

def layerOf (layer : EncoderWeights) (d heads : Nat) : EncoderLayer Real d (d / heads) where
  heads := (List.range heads).map (headOf layer d (d / heads))
  outputBias c := layer.output.bias.real c
  attentionNorm := layer.attentionNorm.norm
  feedForward := layer.feedForward gelu
  feedNorm := layer.feedNorm.norm

def Checkpoint.classifier (model : Checkpoint) :
    Classifier Real model.features model.width (model.width / model.heads) where
  centred := model.centred
  embedPoint x := model.embedPoint.linear x
  embedLabel label := model.embedLabel.linear fun _ : Fin 1 => if label then 1 else 0
  embedQuery x := model.embedQuery.linear x
  positions := none
  layers := model.layers.map (layerOf · model.width model.heads)
  readout x := model.readout.linear x 0 (0 : Fin 1)

end

/-- Labelled points and a query, as exact numbers. -/
structure Prompt where
  /-- One point after another. -/
  points : Array Rat
  labels : Array Bool
  query : Array Rat

noncomputable def Prompt.context (sample : Prompt) (features : Nat) :
    Context Real sample.labels.size features :=
  fun j => (fun c => ofRat (sample.points.getD (j * features + c) 0), sample.labels[j])

noncomputable def Prompt.queried (sample : Prompt) (features : Nat) : Vec Real features :=
  fun c => ofRat (sample.query.getD c 0)

end AttnProof.LRT
