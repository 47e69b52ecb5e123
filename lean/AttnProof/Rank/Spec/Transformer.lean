import AttnProof.Forward.Spec.Encoder
import AttnProof.Rank.Spec.MestreNagao

/-! # The trained transformer of `attnproof.rank.model`, from the traces to the logit of rank 1 -/
namespace AttnProof.Rank
open Forward

structure Transformer where
  /-- It reads a_1 to a_`bound`. -/
  bound : Nat
  (width heads : Nat)
  (directions positions : Stored)
  layers : List EncoderWeights
  (norm readout : Parameters)

noncomputable section

/-- A pre-norm layer with ReLU. -/
def preNorm {n d : Nat} (heads : Nat) (x : Tokens Real n d) (layer : EncoderWeights) :
    Tokens Real n d := fun i =>
  let attended c := x i c + layer.attention heads (fun j => layer.attentionNorm.norm (x j)) i c
  fun c => attended c + layer.feedForward relu (layer.feedNorm.norm attended) c

/-- Token 0 is CLS. Token n is a_n / (2 √n) times a direction. Each has a position code. -/
def Transformer.embed (model : Transformer) (a : Nat → Int) :
    Tokens Real (model.bound + 1) model.width := fun n c =>
  (if n.val = 0 then 0 else
    normalised (fun n => (a n : Real)) n * model.directions.real ((n - 1) * model.width + c)) +
  model.positions.real (n * model.width + c)

def Transformer.logit (model : Transformer) (a : Nat → Int) : Real :=
  let final := model.layers.foldl (preNorm model.heads) (model.embed a)
  model.readout.linear (model.norm.norm (final 0)) 0 (0 : Fin 1)

end
end AttnProof.Rank
