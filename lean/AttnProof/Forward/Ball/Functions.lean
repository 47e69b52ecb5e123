import AttnProof.Forward.Ball.Arithmetic

/-! # `exp`, roots and the activations, on balls -/
namespace AttnProof.Forward.Ball

variable (bits : Nat)

/-- Adds terms until one is lost in its own radius, and `settled` says that the rest of the series
is at most twice that term. -/
def sumFrom (next : Nat → Ball → Ball) (settled : Nat → Bool) :
    (fuel n : Nat) → (total term : Ball) → Ball
  | fuel + 1, n, total, term@(around m r) =>
    if m.natAbs ≤ r && settled n then total.add (around 0 (4 * r))
    else sumFrom next settled fuel (n + 1) (total.add term) (next n term)
  | _, _, _, _ => unknown

def series (next : Nat → Ball → Ball) (settled : Nat → Bool) (first : Ball) : Ball :=
  sumFrom next settled 1000000 0 zero first

/-- The series in which term `n + 1` is term `n` times `y / divisor n`. Beyond `limit`, the size of
`y` would make it too long. -/
def powerSeries (divisor : Nat → Nat) (limit : Nat) (first y : Ball) : Ball :=
  let size := y.mid.natAbs + y.rad
  if y.known && size ≤ limit * twoPow bits then
    series (fun n term => (mul bits term y).over (divisor n))
      (fun n => 2 * size ≤ divisor n * twoPow bits) first
  else unknown

def squared : (times : Nat) → Ball → Ball
  | 0, a => a
  | times + 1, a => let root := squared times a; mul bits root root

/-- `exp (m / 2 ^ bits)`: halve the argument until Taylor's series is short, and then square. -/
def expAt (m : Nat) : Ball :=
  let halvings := m.log2 + 8 + bits / 64 - bits
  let fine := bits + halvings
  let small := series (fun n term => (mul fine term (around m 0)).over (n + 1))
    (fun _ => 2 * m ≤ twoPow fine) (ofInt fine 1)
  (squared fine halvings small).halved halvings

/-- `exp` of anything larger would have 100,000 bits. -/
def largestExponent : Nat := 65536

def exp : Ball → Ball
  | unknown => unknown
  | around m r =>
    let unit := twoPow bits
    if m + r ≤ -(bits * unit : Nat) then around 0 1
    else if 2 * r ≤ unit ∧ m ≤ (largestExponent * unit : Nat) then
      let grown := expAt bits m.natAbs
      mul bits (if 0 ≤ m then grown else div bits (ofInt bits 1) grown) (around unit (2 * r))
    else unknown

/-- Near the square root, by Newton's method. Nothing needs proving of a guess. -/
def rootGuess (n : Nat) : Nat :=
  (n.log2.log2 + 3).repeat (fun guess => (guess + n / guess) / 2) (twoPow (n.log2 / 2 + 1))

def sqrt : Ball → Ball
  | unknown => unknown
  | a@(around m r) =>
    let unit := twoPow bits
    let guess := rootGuess (m.toNat * unit)
    if a.positive ∧ 0 < guess then
      around guess ((r * unit + (m * unit - guess * guess).natAbs) / guess + 1)
    else
      let square := (m.natAbs + r) * unit
      let bound := rootGuess square + 1
      if square ≤ bound * bound then around 0 bound else unknown

/-- Near the logarithm, by Newton's method. -/
def logGuess (a : Ball) : Int :=
  let step (guess : Int) := guess + (div bits a (exp bits (around guess 0))).mid - twoPow bits
  (bits.log2 + 4).repeat step (((a.mid.toNat.log2 : Int) - bits) * twoPow bits * 693147 / 1000000)

/-- If `z = x / exp guess`, then `log x - guess` lies between `1 - 1 / z` and `z - 1`. -/
def log (a : Ball) : Ball :=
  let guess := around (logGuess bits a) 0
  let one := ofInt bits 1
  let ratio := div bits a (exp bits guess)
  match ratio.sub one, one.sub (div bits one ratio) with
  | around m r, around n s =>
    if a.positive then guess.add (around 0 (m.natAbs + r + (n.natAbs + s))) else unknown
  | _, _ => unknown

/-- It takes `exp` of a negative number only, which cannot overflow. -/
def sigmoid (a : Ball) : Ball :=
  let one := ofInt bits 1
  if 0 ≤ a.mid then div bits one (one.add (exp bits a.neg))
  else one.sub (div bits one (one.add (exp bits a)))

def tanh (a : Ball) : Ball := ((sigmoid bits (a.times 2)).times 2).sub (ofInt bits 1)

def cos (a : Ball) : Ball :=
  powerSeries bits (fun n => (2 * n + 1) * (2 * n + 2)) (2 ^ 24) (ofInt bits 1) (mul bits a a).neg

def sin (a : Ball) : Ball :=
  powerSeries bits (fun n => (2 * n + 2) * (2 * n + 3)) (2 ^ 24) a (mul bits a a).neg

def pi : Ball :=
  series (fun n term => (term.times (n + 1)).over (2 * n + 3)) (fun _ => true) (ofInt bits 2)

/-- Square roots that the activations need, and that are worth computing only once. -/
structure Roots where
  ofTwo : Ball
  ofTwoPi : Ball
  ofTwoOverPi : Ball

def roots : Roots :=
  let two := ofInt bits 2
  ⟨sqrt bits two, sqrt bits (mul bits two (pi bits)), sqrt bits (div bits two (pi bits))⟩

def normalCdf (roots : Roots) (a : Ball) : Ball :=
  let square := mul bits a a
  let total := powerSeries bits (2 * · + 3) (2 * largestExponent) a square
  ((ofInt bits 1).over 2).add (div bits total (mul bits (exp bits (square.over 2)) roots.ofTwoPi))

def erf (roots : Roots) (a : Ball) : Ball :=
  ((normalCdf bits roots (mul bits roots.ofTwo a)).times 2).sub (ofInt bits 1)

def geluTanh (roots : Roots) (a : Ball) : Ball :=
  let cubic := a.add (((mul bits (mul bits a a) a).times 44715).over 1000000)
  mul bits (a.over 2) ((ofInt bits 1).add (tanh bits (mul bits roots.ofTwoOverPi cubic)))

end AttnProof.Forward.Ball
