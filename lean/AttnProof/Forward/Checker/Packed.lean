import AttnProof.Forward.Checker.Known

/-!
# A linear layer, at one big multiplication for each weight

Nearly all the work of a language model is here. For each input coordinate, the midpoints of up to
16 tokens and one radius are the digits of a single big number. Multiplying it by a weight then
serves all those tokens at once. Positive and negative weights are summed apart, so no digit borrows.
-/
namespace AttnProof.Forward

/-- The number whose digits, of `width` bits and the lowest first, are `digit 0`, `digit 1`, …. -/
def pack (width : Nat) (digit : Nat → Nat) : (count : Nat) → Nat
  | 0 => 0
  | count + 1 => digit 0 + (pack width (fun s => digit (s + 1)) count) <<< width

/-- For the positive and for the negative weights of one output: the sum of their sizes, and the
sum of the packed inputs, each times the size of its weight. -/
structure Sums where
  plus : Nat
  minus : Nat
  plusSize : Nat
  minusSize : Nat

@[specialize] def accumulate (format : Format) (low : Nat) (word : Nat → Nat) (packed : Array Nat) :
    (count plus minus plusSize minusSize : Nat) → Sums
  | 0, plus, minus, plusSize, minusSize => ⟨plus, minus, plusSize, minusSize⟩
  | j + 1, plus, minus, plusSize, minusSize =>
    let weight := word j
    let size := format.multiple low weight
    let product := packed.getD j 0 * size
    if format.negative weight then
      accumulate format low word packed j plus (minus + product) plusSize (minusSize + size)
    else accumulate format low word packed j (plus + product) minus (plusSize + size) minusSize

/-- How the inputs of `tokens` tokens are packed. -/
structure Packing where
  tokens : Nat
  inputs : Nat
  /-- Added to each midpoint, to make it a digit. -/
  bias : Nat
  /-- For each coordinate, the largest radius of any token. -/
  radii : Array Nat
  width : Nat

namespace Packing
variable (packing : Packing) (x : (token coordinate : Nat) → Ball)

def digit (j s : Nat) : Nat :=
  if s < packing.tokens then ((x s j).mid + packing.bias).toNat else packing.radii.getD j 0

/-- Whether each digit holds what it should, and is at most twice the bias. -/
def fits : Bool :=
  packing.inputs.all fun j _ => packing.radii.getD j 0 ≤ packing.bias && packing.tokens.all fun t _ =>
    (x t j).known && (x t j).mid.natAbs ≤ packing.bias && (x t j).rad ≤ packing.radii.getD j 0

/-- One that fits, and whose digits have room for weights of `weightBits` bits. -/
def choose (tokens inputs weightBits : Nat) : Packing :=
  let largest (n : Nat) (size : Nat → Nat) := n.fold (fun i _ most => max most (size i)) 0
  let bias := largest inputs fun j => largest tokens fun t => max (x t j).mid.natAbs (x t j).rad
  { tokens, inputs, bias
    radii := tabulate inputs fun j => largest tokens fun t => (x t j).rad
    width := bias.log2 + 2 + inputs.log2 + 1 + weightBits }

/-- The weighted sum for each token, in multiples of the finest weight. -/
def unpack (sums : Sums) : Array Ball :=
  let mask := twoPow packing.width - 1
  let digitOf (number s : Nat) := number >>> (packing.width * s) &&& mask
  let shift : Int := ((sums.plusSize : Int) - sums.minusSize) * packing.bias
  let radius := digitOf sums.plus packing.tokens + digitOf sums.minus packing.tokens
  if (sums.plusSize + sums.minusSize) * (2 * packing.bias) ≤ mask then
    tabulate packing.tokens fun t =>
      .around ((digitOf sums.plus t : Int) - digitOf sums.minus t - shift) radius
  else #[]

end Packing

/-- The word at a place, where those past the end read as 0. -/
@[inline] def Stored.wordAt (tensor : Stored) (i : Nat) : Nat :=
  if i < tensor.count then tensor.word i else 0

/-- For each output, its ball at each of the tokens. -/
def packedBlock (tensor : Stored) (span : Span) (place : Nat → Nat) (tokens inputs outputs : Nat)
    (x : Nat → Nat → Ball) : Array (Array Ball) :=
  let format := tensor.format
  let packing := Packing.choose x tokens inputs (format.fractions.log2 + 1 + span.high - span.low)
  let packed := tabulate inputs fun j => pack packing.width (packing.digit x j) (tokens + 1)
  if packing.fits x then
    tabulate outputs fun output =>
      let word (j : Nat) := tensor.wordAt (place (output * inputs + j))
      let sums := packing.unpack (accumulate format span.low word packed inputs 0 0 0 0)
      let finest := twoPow span.low
      tabulate tokens fun t => ((ballAt sums t).times finest).halved format.finest
  else #[]

def packedLinear (tensor : Stored) (place : Nat → Nat) (size inputs outputs : Nat)
    (x : Nat → Ball) : Array Ball :=
  let rows := size / outputs
  let span := tensor.span
  let blocks := tabulate ((rows + 15) / 16) fun block =>
    packedBlock tensor span place (min 16 (rows - 16 * block)) inputs outputs
      fun t j => x ((16 * block + t) * inputs + j)
  tabulate size fun i =>
    ballAt ((blocks.getD (i / outputs / 16) #[]).getD (i % outputs) #[]) (i / outputs % 16)

end AttnProof.Forward
