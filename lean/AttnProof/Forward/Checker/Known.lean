import AttnProof.Forward.Ball.Arithmetic
import AttnProof.Forward.Spec.Stored

/-! # What the checker knows of a tensor -/
namespace AttnProof.Forward

@[specialize] def tabulate {α : Type} (n : Nat) (entry : Nat → α) : Array α :=
  Array.ofFn (n := n) fun i => entry i

/-- Nothing is known of an entry that was not computed. -/
@[inline] def ballAt (balls : Array Ball) (i : Nat) : Ball := balls.getD i .unknown

/-- The range of a tensor's exponents, zeros aside. -/
structure Span where
  low : Nat
  high : Nat

def Stored.scan (tensor : Stored) : (count low high : Nat) → Span
  | 0, low, high => ⟨low, high⟩
  | i + 1, low, high =>
    let word := tensor.word i
    let exponent := tensor.format.exponent word
    if tensor.format.significand word = 0 then tensor.scan i low high
    else tensor.scan i (min low (exponent - 1)) (max high exponent)

def Stored.span (tensor : Stored) : Span := tensor.scan tensor.count tensor.format.exponents 0

/-- Each entry is a whole multiple of `2 ^ low / 2 ^ finest`. This is that multiple, with no sign. -/
@[inline] def Format.multiple (format : Format) (low word : Nat) : Nat :=
  format.significand word * twoPow (format.exponent word - 1 - low)

def Stored.ball (bits : Nat) (tensor : Stored) (i : Nat) : Ball :=
  if i < tensor.count then
    let word := tensor.word i
    let size := ((Ball.ofInt bits 1).times (tensor.format.multiple 0 word)).halved tensor.format.finest
    if tensor.format.negative word then size.neg else size
  else .zero

inductive Known
  | balls (entries : Array Ball)
  /-- Weights stay in their file, where they take a sixtieth of the room. Entry `i` is the file's
  entry `place i`. -/
  | stored (tensor : Stored) (place : Nat → Nat)

def Known.get (bits : Nat) : Known → Nat → Ball
  | balls entries, i => ballAt entries i
  | stored tensor place, i => tensor.ball bits (place i)

end AttnProof.Forward
