import AttnProof.Forward.Ball.Functions
import AttnProof.Forward.Checker.Packed
import AttnProof.Forward.Spec.Network

/-! # Each operation of a network, on balls. `size` is how many entries to compute. -/
namespace AttnProof.Forward.Enclose

variable (bits size : Nat)

def unary (roots : Ball.Roots) : Unary → Ball → Ball
  | .relu, a => Ball.zero.max a
  | .gelu, a => a.mul bits (a.normalCdf bits roots)
  | .geluTanh, a => a.geluTanh bits roots
  | .silu, a => a.mul bits (a.sigmoid bits)
  | .sigmoid, a => a.sigmoid bits
  | .tanh, a => a.tanh bits
  | .erf, a => a.erf bits roots
  | .exp, a => a.exp bits
  | .log, a => a.log bits
  | .sqrt, a => a.sqrt bits
  | .cos, a => a.cos bits
  | .sin, a => a.sin bits

def binary : Binary → Ball → Ball → Ball
  | .add, a, b => a.add b
  | .sub, a, b => a.sub b
  | .mul, a, b => a.mul bits b
  | .div, a, b => a.div bits b
  | .max, a, b => a.max b

def embedding (rows width : Nat) (table ids : Nat → Ball) : Array Ball := tabulate size fun i =>
  let row := ((ids (i / width)).mid >>> bits).toNat
  let gap := (ids (i / width)).sub (.ofInt bits row)
  if row < rows && gap.nonnegative && gap.neg.nonnegative then table (row * width + i % width)
  else .unknown

def linear (inputs outputs : Nat) (x : Nat → Ball) : Known → Array Ball
  | .stored tensor place => packedLinear tensor place size inputs outputs x
  | .balls weight => tabulate size fun i => Ball.sum inputs fun j =>
    (x (i / outputs * inputs + j)).mul bits (ballAt weight (i % outputs * inputs + j))

def products (rows inner columns : Nat) (x y : Nat → Ball) : Array Ball := tabulate size fun i =>
  Ball.sum inner fun j =>
    (x (i / columns * inner + j)).mul bits (y ((i / columns / rows * columns + i % columns) * inner + j))

def rowSum (width : Nat) (x : Nat → Ball) : Array Ball := tabulate size fun row =>
  Ball.sum width fun j => x (row * width + j)

def rmsNorm (width : Nat) (epsilon : Rat) (x : Nat → Ball) : Array Ball :=
  let squares := rowSum (size / width) width fun j => (x j).mul bits (x j)
  let roots := tabulate (size / width) fun row =>
    (((ballAt squares row).over width).add (.ofRat bits epsilon)).sqrt bits
  tabulate size fun i => (x i).div bits (ballAt roots (i / width))

def layerNorm (width : Nat) (epsilon : Rat) (x : Nat → Ball) : Array Ball :=
  let sums := rowSum (size / width) width x
  let centred := tabulate size fun i => (x i).sub ((ballAt sums (i / width)).over width)
  rmsNorm bits size width epsilon (ballAt centred)

/-- The largest visible midpoint of a row. Any other number would be sound too. -/
def rowPeak (width : Nat) (x visible : Nat → Ball) (row : Nat) : Int :=
  let seen := (List.range' (row * width) width).filter fun i => (visible i).positive
  (seen.map fun i => (x i).mid).max?.getD 0

def softmax (width : Nat) (x visible : Nat → Ball) : Array Ball :=
  let peaks := tabulate (size / width) (rowPeak width x visible)
  let weights := tabulate size fun i => (visible i).unlessZero fun _ =>
    ((x i).sub (.around (peaks.getD (i / width) 0) 0)).exp bits
  let sums := rowSum (size / width) width (ballAt weights)
  tabulate size fun i => (visible i).unlessZero fun _ =>
    (ballAt weights i).div bits (ballAt sums (i / width))

def attention (heads : Heads) (scale : Rat) (query key value bias visible : Nat → Ball) :
    Array Ball :=
  let pairs := size / heads.valueWidth * heads.keys
  let factor := Ball.ofRat bits scale
  let dots := products bits pairs heads.queries heads.width heads.keys query key
  let scores := tabulate pairs fun i => (factor.mul bits (ballAt dots i)).add (bias i)
  let pattern := softmax bits pairs heads.keys (ballAt scores) visible
  tabulate size fun i =>
    let row := i / heads.valueWidth
    Ball.sum heads.keys fun j => (ballAt pattern (row * heads.keys + j)).mul bits
      (value ((row / heads.queries * heads.keys + j) * heads.valueWidth + i % heads.valueWidth))

def operation (known : Nat → Known) (operation : Operation) : Known :=
  let get (k : Nat) : Nat → Ball := (known k).get bits
  match operation with
  | .weight tensor => .stored tensor id
  | .given values => .balls (tabulate size fun i => .ofRat bits (values.getD i 0))
  | .view x offset axes =>
    match known x with
    | .stored tensor earlier => .stored tensor fun i => earlier (offset + place axes i)
    | .balls entries => .balls (tabulate size fun i => ballAt entries (offset + place axes i))
  | .gather x places => .balls (tabulate size fun i => get x (places.getD i 0))
  | .concat x y count =>
    .balls (tabulate size fun i => if i < count then get x i else get y (i - count))
  | .unary function x =>
    let roots := Ball.roots bits
    .balls (tabulate size fun i => unary bits roots function (get x i))
  | .binary function x y => .balls (tabulate size fun i => binary bits function (get x i) (get y i))
  | .embedding table ids rows width => .balls (embedding bits size rows width (get table) (get ids))
  | .linear x weight inputs outputs => .balls (linear bits size inputs outputs (get x) (known weight))
  | .products x y rows inner columns =>
    .balls (products bits size rows inner columns (get x) (get y))
  | .rowSum x width => .balls (rowSum size width (get x))
  | .rmsNorm x width epsilon => .balls (rmsNorm bits size width epsilon (get x))
  | .layerNorm x width epsilon => .balls (layerNorm bits size width epsilon (get x))
  | .softmax x visible width => .balls (softmax bits size width (get x) (get visible))
  | .attention query key value bias visible heads scale =>
    .balls (attention bits size heads scale (get query) (get key) (get value) (get bias) (get visible))

end AttnProof.Forward.Enclose
