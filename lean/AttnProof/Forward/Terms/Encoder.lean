import AttnProof.Forward.Spec.Encoder
import AttnProof.Forward.Terms.Term

/-! # The parts of an encoder layer, as terms on `n` tokens of width `d` -/
namespace AttnProof.Forward.Term

def add (x y : Term) : Term := binary .add x y

def constant (value : Rat) (size : Nat) : Term := (given #[value]).view 0 [⟨size, 0⟩]

def strided (x : Term) (offset rows rowStride columns columnStride : Nat) : Term :=
  x.view offset [⟨columns, columnStride⟩, ⟨rows, rowStride⟩]

/-- `n` rows, each the `d` entries from `offset` on. -/
def repeated (x : Term) (offset n d : Nat) : Term := x.strided offset n 0 d 1

def affine (x : Term) (map : Parameters) (n inputs outputs : Nat) (first : Nat := 0) : Term :=
  (x.linear ((weight map.weight).strided (first * inputs) outputs inputs inputs 1) inputs outputs).add
    ((weight map.bias).repeated first n outputs)

def norm (x : Term) (norm : Parameters) (n d : Nat) : Term :=
  (binary .mul (x.layerNorm d normEpsilon) ((weight norm.weight).repeated 0 n d)).add
    ((weight norm.bias).repeated 0 n d)

def feedForward (x : Term) (layer : EncoderWeights) (activation : Unary) (n d : Nat) : Term :=
  (unary activation (x.affine layer.up n d layer.hidden)).affine layer.down n layer.hidden d

def unmasked (query key value : Term) (n k : Nat) : Term :=
  attention query key value (constant 0 (n * n)) (constant 1 (n * n)) ⟨n, n, k, k⟩

/-- A head on the input. Only the first `kept` tokens' results are worked out. -/
def head (layer : EncoderWeights) (kept n d k h : Nat) : Term :=
  let part (map : Parameters) := input.affine map n d k (h * k)
  let root := (unary .sqrt (given #[k])).strided 0 kept 0 k 0
  (unmasked (binary .div (part layer.query) root) (part layer.key) (part layer.value) n k).linear
    ((weight layer.output.weight).strided (h * k) d d k 1) k d

def selfAttention (layer : EncoderWeights) (heads kept n d : Nat) : Term :=
  (List.range heads).foldr (fun h => (head layer kept n d (d / heads) h).add)
    ((weight layer.output.bias).repeated 0 n d)

end AttnProof.Forward.Term
