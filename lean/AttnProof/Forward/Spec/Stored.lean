/-! # The exact value of each float in a file -/
namespace AttnProof.Forward

/-- A binary format of IEEE 754. A word holds, from the top, a sign, an exponent and a fraction. -/
structure Format where
  bytes : Nat
  /-- How many values the exponent can take. -/
  exponents : Nat
  /-- How many values the fraction can take. -/
  fractions : Nat
  /-- The least positive number is `1 / 2 ^ finest`. -/
  finest : Nat

namespace Format

def float16 : Format := ⟨2, 2 ^ 5, 2 ^ 10, 24⟩
def bfloat16 : Format := ⟨2, 2 ^ 8, 2 ^ 7, 133⟩
def float32 : Format := ⟨4, 2 ^ 8, 2 ^ 23, 149⟩
def float64 : Format := ⟨8, 2 ^ 11, 2 ^ 52, 1074⟩

variable (format : Format) (word : Nat)

@[inline] def negative : Bool := format.exponents ≤ word / format.fractions

@[inline] def exponent : Nat := word / format.fractions % format.exponents

/-- The fraction, with the leading 1 that all but the subnormal numbers have. -/
@[inline] def significand : Nat :=
  word % format.fractions + if format.exponent word = 0 then 0 else format.fractions

/-- The highest exponent stands for NaN and the infinities. A file with one is not read. -/
def value : Rat :=
  (if format.negative word then -1 else 1) *
    ((format.significand word * 2 ^ (format.exponent word - 1) : Nat) / (2 ^ format.finest : Nat))

end Format

/-- The number in `count` bytes, the lowest first. -/
def littleEndian (file : ByteArray) (start : Nat) : (count : Nat) → Nat
  | 0 => 0
  | count + 1 => (file.get! start).toNat + 256 * littleEndian file (start + 1) count

/-- A tensor of a safetensors file: `count` floats, from the byte `start` on. -/
structure Stored where
  file : ByteArray
  format : Format
  start : Nat
  count : Nat

def Stored.word (tensor : Stored) (i : Nat) : Nat :=
  littleEndian tensor.file (tensor.start + i * tensor.format.bytes) tensor.format.bytes

def Stored.value (tensor : Stored) (i : Nat) : Rat :=
  if i < tensor.count then tensor.format.value (tensor.word i) else 0

end AttnProof.Forward
