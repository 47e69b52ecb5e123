import AttnProof.Forward.Spec.Functions

/-!
# The layers of a transformer, over the real numbers

A tensor is flat, in PyTorch's order. So if its last axis has `width` entries, entry `i` is in row
`i / width` and column `i % width`. Every leading axis, such as the batch or the head, only makes
more rows.
-/
namespace AttnProof.Forward

/-- An axis of a view: its length, and how far a step along it moves in the tensor viewed. -/
structure Axis where
  size : Nat
  stride : Nat

/-- Where entry `i` of a view lies, as in `torch.as_strided`. The last axis comes first. Views give
`reshape`, `transpose`, slices and, with a stride of 0, broadcasting. -/
def place : List Axis → Nat → Nat
  | [], _ => 0
  | axis :: outer, i => i % axis.size * axis.stride + place outer (i / axis.size)

abbrev Tensor := Nat → Real

noncomputable section

/-- `F.embedding`: for each id, that row of the table. -/
def embedding (rows width : Nat) (table ids : Tensor) : Tensor := fun i =>
  ∑ row ∈ List.range rows, if ids (i / width) = row then table (row * width + i % width) else 0

/-- `F.linear` with no bias. The weight has `outputs` rows of `inputs` entries. -/
def linear (inputs outputs : Nat) (x weight : Tensor) : Tensor := fun i =>
  ∑ j ∈ List.range inputs, x (i / outputs * inputs + j) * weight (i % outputs * inputs + j)

/-- `x @ y.mT`, for batches of `rows` by `inner` matrices and of `columns` by `inner` ones. -/
def products (rows inner columns : Nat) (x y : Tensor) : Tensor := fun i =>
  let batch := i / columns / rows
  ∑ j ∈ List.range inner,
    x (i / columns * inner + j) * y ((batch * columns + i % columns) * inner + j)

/-- `x.sum(-1)`. -/
def rowSum (width : Nat) (x : Tensor) : Tensor := fun row =>
  ∑ j ∈ List.range width, x (row * width + j)

/-- `F.rms_norm` with no weight. -/
def rmsNorm (width : Nat) (epsilon : Real) (x : Tensor) : Tensor := fun i =>
  x i / sqrt (rowSum width (fun j => x j * x j) (i / width) / width + epsilon)

/-- `F.layer_norm` with no weight or bias. -/
def layerNorm (width : Nat) (epsilon : Real) (x : Tensor) : Tensor :=
  rmsNorm width epsilon fun i => x i - rowSum width x (i / width) / width

/-- `x.softmax(-1)`, with −∞ in place of each entry at which `visible` is 0. -/
def maskedSoftmax (width : Nat) (x visible : Tensor) : Tensor := fun i =>
  let weight (j : Nat) := if visible j = 0 then 0 else exp (x j)
  weight i / rowSum width weight (i / width)

/-- Each head has `queries` queries and `keys` keys of `width` entries, and `keys` values of
`valueWidth` entries. -/
structure Heads where
  queries : Nat
  keys : Nat
  width : Nat
  valueWidth : Nat

/-- `F.scaled_dot_product_attention`, for any number of heads. `bias` and `visible` have an entry
for each query and key, and are the finite and the infinite part of the mask. -/
def attention (heads : Heads) (scale : Real) (query key value bias visible : Tensor) : Tensor :=
  let scores i := scale * products heads.queries heads.width heads.keys query key i + bias i
  let pattern := maskedSoftmax heads.keys scores visible
  fun i =>
    let row := i / heads.valueWidth
    ∑ j ∈ List.range heads.keys, pattern (row * heads.keys + j) *
      value ((row / heads.queries * heads.keys + j) * heads.valueWidth + i % heads.valueWidth)

end
end AttnProof.Forward
