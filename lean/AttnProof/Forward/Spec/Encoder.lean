import AttnProof.Attention.Head
import AttnProof.Forward.Spec.Functions
import AttnProof.Forward.Spec.Stored

/-! # The parts of `attnproof.nn.EncoderLayer` on real vectors, with their weights in a file -/
namespace AttnProof.Forward

/-- The two tensors of an `nn.Linear` or an `nn.LayerNorm`. -/
structure Parameters where
  (weight bias : Stored)

structure EncoderWeights where
  (query key value output up down attentionNorm feedNorm : Parameters)
  /-- The number of neurons in the feed-forward. -/
  hidden : Nat

/-- PyTorch's default for LayerNorm. -/
def normEpsilon : Rat := 1 / 100000

noncomputable section
variable {n d k : Nat}

def Stored.real (tensor : Stored) (i : Nat) : Real := ofRat (tensor.value i)

/-- `k` outputs of an `nn.Linear`, from the output `first` on. -/
def Parameters.linear (map : Parameters) (x : Vec Real d) (first : Nat := 0) : Vec Real k := fun r =>
  dot (fun c => map.weight.real ((first + r) * d + c)) x + map.bias.real (first + r)

def Parameters.norm (norm : Parameters) (x : Vec Real d) : Vec Real d := fun c =>
  let centred (c : Fin d) := x c - (∑ j < d, x j) / (d : Real)
  centred c / sqrt ((∑ j < d, centred j * centred j) / (d : Real) + ofRat normEpsilon) *
    norm.weight.real c + norm.bias.real c

namespace EncoderWeights
variable (layer : EncoderWeights)

/-- What the head number `h`, of width `k`, adds to each token. -/
def head (k h : Nat) (x : Tokens Real n d) : Tokens Real n d := fun i =>
  let part (map : Parameters) (j : Fin n) : Vec Real k := map.linear (x j) (h * k)
  let scores (j : Fin n) := dot (part layer.query i) (part layer.key j)
  mulVec (fun r c => layer.output.weight.real (h * k + r * d + c)) fun c : Fin k =>
    ∑ j < n, softAttention (1 / sqrt (k : Real)) scores j * part layer.value j c

def attention (heads : Nat) (x : Tokens Real n d) : Tokens Real n d := fun i c =>
  (∑ h ∈ List.range heads, layer.head (d / heads) h x i c) + layer.output.bias.real c

def feedForward (activation : Real → Real) (x : Vec Real d) : Vec Real d :=
  layer.down.linear fun u : Fin layer.hidden => activation (layer.up.linear x 0 u)

end EncoderWeights
end
end AttnProof.Forward
