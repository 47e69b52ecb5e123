import AttnProof.Forward.Spec.Layers
import AttnProof.Forward.Spec.Stored

/-!
# A network, its forward pass, and what a certificate asserts of it

A network is a list of operations. Each makes one tensor from earlier ones, which it names by their
place in the list. A residual sum is `add`. RoPE is what PyTorch code writes for it: `cos` and `sin`
of the angles, times the tensor and a rearranged copy of it.
-/
namespace AttnProof.Forward

inductive Unary
  | relu | gelu | geluTanh | silu | sigmoid | tanh | erf | exp | log | sqrt | cos | sin

noncomputable def Unary.apply : Unary → Real → Real
  | relu => AttnProof.relu
  | gelu => Forward.gelu
  | geluTanh => Forward.geluTanh
  | silu => Forward.silu
  | sigmoid => AttnProof.sigmoid
  | tanh => Forward.tanh
  | erf => Forward.erf
  | exp => AttnProof.exp
  | log => AttnProof.log
  | sqrt => Forward.sqrt
  | cos => Forward.cos
  | sin => Forward.sin

inductive Binary
  | add | sub | mul | div | max

noncomputable def Binary.apply : Binary → Real → Real → Real
  | add, x, y => x + y
  | sub, x, y => x - y
  | mul, x, y => x * y
  | div, x, y => x / y
  | max, x, y => if x ≤ y then y else x

inductive Operation
  | weight (tensor : Stored)
  /-- An input, a mask or any other constant. -/
  | given (values : Array Rat)
  | view (x offset : Nat) (axes : List Axis)
  | gather (x : Nat) (places : Array Nat)
  /-- The first `count` entries of `x`, and then `y`. -/
  | concat (x y count : Nat)
  | unary (function : Unary) (x : Nat)
  | binary (function : Binary) (x y : Nat)
  | embedding (table ids rows width : Nat)
  | linear (x weight inputs outputs : Nat)
  | products (x y rows inner columns : Nat)
  | rowSum (x width : Nat)
  | rmsNorm (x width : Nat) (epsilon : Rat)
  | layerNorm (x width : Nat) (epsilon : Rat)
  | softmax (x visible width : Nat)
  | attention (query key value bias visible : Nat) (heads : Heads) (scale : Rat)

/-- The tensor that an operation makes, where `get k` is the one that operation `k` made. -/
noncomputable def Operation.apply (get : Nat → Tensor) : Operation → Tensor
  | weight tensor => fun i => ofRat (tensor.value i)
  | given values => fun i => ofRat (values.getD i 0)
  | view x offset axes => fun i => get x (offset + place axes i)
  | gather x places => fun i => get x (places.getD i 0)
  | concat x y count => fun i => if i < count then get x i else get y (i - count)
  | unary function x => fun i => function.apply (get x i)
  | binary function x y => fun i => function.apply (get x i) (get y i)
  | embedding table ids rows width => Forward.embedding rows width (get table) (get ids)
  | linear x w inputs outputs => Forward.linear inputs outputs (get x) (get w)
  | products x y rows inner columns => Forward.products rows inner columns (get x) (get y)
  | rowSum x width => Forward.rowSum width (get x)
  | rmsNorm x width epsilon => Forward.rmsNorm width (ofRat epsilon) (get x)
  | layerNorm x width epsilon => Forward.layerNorm width (ofRat epsilon) (get x)
  | softmax x visible width => maskedSoftmax width (get x) (get visible)
  | attention query key value bias visible heads scale =>
    Forward.attention heads (ofRat scale) (get query) (get key) (get value) (get bias) (get visible)

/-- The tensor at a place of a list. -/
noncomputable def tensorAt (tensors : List Tensor) (k : Nat) : Tensor := tensors.getD k fun _ => 0

/-- The forward pass: the tensor that each operation makes. -/
noncomputable def forward (network : List Operation) : Nat → Tensor :=
  tensorAt (network.foldl (fun made operation => made ++ [operation.apply (tensorAt made)]) [])

/-- What is stated of one output tensor. -/
structure Output where
  /-- The operation that makes it. -/
  operation : Nat
  values : Array Rat
  /-- The length of its last axis. -/
  width : Nat
  /-- Some rows, each with the column of its largest entry. -/
  largest : List (Nat × Nat)

def Output.Holds (output : Output) (tolerance : Rat) (real : Tensor) : Prop :=
  (∀ i < output.values.size, abs (real i - ofRat (output.values.getD i 0)) ≤ ofRat tolerance) ∧
    ∀ pair ∈ output.largest, ∀ column < output.width, column ≠ pair.2 →
      real (pair.1 * output.width + column) < real (pair.1 * output.width + pair.2)

structure Claim where
  network : List Operation
  outputs : List Output
  tolerance : Rat

/-- The forward pass over the real numbers gives the stated outputs. -/
def Claim.Valid (claim : Claim) : Prop :=
  ∀ output ∈ claim.outputs, output.Holds claim.tolerance (forward claim.network output.operation)

end AttnProof.Forward
