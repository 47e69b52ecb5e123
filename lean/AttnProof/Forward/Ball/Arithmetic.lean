/-!
# Balls: real numbers known to within a radius

The arithmetic is in fixed point, with `bits` binary places, and always rounds outwards. Through a
deep network a radius grows by hundreds of bits, so floats would not do.
-/
namespace AttnProof.Forward

/-- `2 ^ k`. The runtime would build a big number even for a small power. -/
@[inline] def twoPow (k : Nat) : Nat :=
  if k < 62 then ((1 : UInt64) <<< k.toUInt64).toNat else 1 <<< k

inductive Ball
  /-- Any number. An operation gives this when it cannot do better. -/
  | unknown
  /-- The numbers within `rad / 2 ^ bits` of `mid / 2 ^ bits`. -/
  | around (mid : Int) (rad : Nat)

namespace Ball

def known : Ball → Bool
  | unknown => false
  | around .. => true

def mid : Ball → Int
  | unknown => 0
  | around m _ => m

def rad : Ball → Nat
  | unknown => 0
  | around _ r => r

def zero : Ball := around 0 0

def ofInt (bits : Nat) (n : Int) : Ball := around (n * twoPow bits) 0

def neg : Ball → Ball
  | unknown => unknown
  | around m r => around (-m) r

def add : Ball → Ball → Ball
  | around m r, around n s => around (m + n) (r + s)
  | _, _ => unknown

def sub (a b : Ball) : Ball := a.add b.neg

def times (k : Nat) : Ball → Ball
  | unknown => unknown
  | around m r => around (m * k) (r * k)

def over (d : Nat) : Ball → Ball
  | unknown => unknown
  | around m r => if d = 0 then unknown else around (m / d) (r / d + 2)

/-- Divided by `2 ^ k`. -/
def halved (k : Nat) : Ball → Ball
  | unknown => unknown
  | around m r => around (m >>> k) (r >>> k + 2)

/-- A whole number stays exact, so that it can serve as an id or a mask. -/
def ofRat (bits : Nat) (q : Rat) : Ball :=
  if q.den = 1 then ofInt bits q.num else (ofInt bits q.num).over q.den

def mul (bits : Nat) : Ball → Ball → Ball
  | around m r, around n s => (around (m * n) (m.natAbs * s + r * (n.natAbs + s))).halved bits
  | _, _ => unknown

def div (bits : Nat) : Ball → Ball → Ball
  | around m r, around n s =>
    if n.natAbs ≤ s then unknown else
    let unit := twoPow bits
    let quotient := m * unit / n
    let slack := r * unit + (m * unit - quotient * n).natAbs + quotient.natAbs * s
    around quotient (slack / (n.natAbs - s) + 1)
  | _, _ => unknown

def max : Ball → Ball → Ball
  | around m r, around n s =>
    if m + r ≤ n - s then around n s
    else if n + s ≤ m - r then around m r
    else around (if m ≤ n then n else m) (r + s)
  | _, _ => unknown

/-- Whether every number in it is above 0. -/
def positive : Ball → Bool
  | unknown => false
  | around m r => r < m

def nonnegative : Ball → Bool
  | unknown => false
  | around m r => r ≤ m

/-- 0 if `flag` is 0, and otherwise `value`, which is computed only then. -/
@[inline] def unlessZero (flag : Ball) (value : Unit → Ball) : Ball :=
  if flag.positive then value () else if flag.nonnegative && flag.neg.nonnegative then zero else unknown

@[specialize] def sum (n : Nat) (term : Nat → Ball) : Ball :=
  n.fold (fun j _ total => total.add (term j)) zero

end Ball
end AttnProof.Forward
