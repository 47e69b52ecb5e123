import AttnProof.Foundation.Rounding

/-! # The number that a `Float` stands for, in Lean's logical model of IEEE 754 -/
namespace AttnProof
open Float.Model

/-- Half a unit in the last of 53 bits, and half the least subnormal number. -/
def binary64 : Precision Rat := ⟨2 ^ (-53 : Int), 2 ^ (-1075 : Int)⟩

def signValue : UnpackedFloat.Sign → Rat
  | .positive => 1
  | .negative => -1

/-- Infinities and NaN get 0. -/
def unpackedValue : UnpackedFloat → Rat
  | .finite sign mantissa exponent _ => signValue sign * ((mantissa : Rat) * 2 ^ exponent)
  | _ => 0

def floatValue (x : Float) : Rat := unpackedValue x.toModel.unpack

end AttnProof
