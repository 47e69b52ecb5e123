import AttnProof.Attention.Layer
import AttnProof.Attention.Lookup

/-!
# The constructed weights

One layer of two heads and 29 hidden units, the same for every network. Each token is a gate of an
arithmetic circuit: the heads fetch its two operands and the feed-forward combines them.
-/
namespace AttnProof.BP

/-! The 14 coordinates of a token. A number is held as its logarithm and a flag that is 1 unless
the number is zero. -/
namespace Slot
abbrev one : Fin 14 := 0
abbrev position : Fin 14 := 1
abbrev square : Fin 14 := 2
abbrev leftPointer : Fin 14 := 3
abbrev rightPointer : Fin 14 := 4
abbrev isSum : Fin 14 := 5
abbrev isProduct : Fin 14 := 6
abbrev isQuotient : Fin 14 := 7
abbrev log : Fin 14 := 8
abbrev flag : Fin 14 := 9
abbrev leftLog : Fin 14 := 10
abbrev leftFlag : Fin 14 := 11
abbrev rightLog : Fin 14 := 12
abbrev rightFlag : Fin 14 := 13
end Slot

variable {R : Type} [OrderedField R]

def positionCode : PositionCode 14 := ⟨Slot.one, Slot.position, Slot.square⟩

/-- The head that copies the number of the token at `pointer` into `toLog` and `toFlag`. -/
def fetchHead (pointer toLog toFlag : Fin 14) : Head R 14 2 :=
  lookupHead positionCode pointer 0 1
    (fun i j => crossProject Slot.log 0 i j + crossProject Slot.flag 1 i j)
    (fun i j => crossProject 0 toLog i j + crossProject 1 toFlag i j)

/-- A linear form on tokens, as integer coefficients of slots. -/
abbrev Form := List (Int × Fin 14)

def Form.row (form : Form) : Vec R 14 :=
  fun slot => ∑ term ∈ form, if term.2 = slot then (term.1 : R) else 0

/-- A hidden unit, which adds `relu gate * softplus up / divisor` to the slot `target`. -/
structure HiddenUnit where
  gate : Form
  up : Form
  target : Fin 14
  divisor : Int
  deriving Inhabited

/-- Two units that add `relu gate * up / divisor`, because `softplus u - softplus (-u) = u`. -/
def linearUnits (gate up : Form) (target : Fin 14) (divisor : Int) : List HiddenUnit :=
  [⟨gate, up, target, divisor⟩, ⟨gate, up.map fun term => (-term.1, term.2), target, -divisor⟩]

/-- Two units that add `sign * relu gate`. The factor 1024 cancels; it makes both softplus values
exact in float64, so that flags never drift. -/
def flagUnits (gate : Form) (target : Fin 14) (sign : Int) : List HiddenUnit :=
  linearUnits gate [(1024, Slot.one)] target (1024 * sign)

open Slot in
def hiddenUnits : List HiddenUnit :=
  let both (kind : Fin 14) : Form := [(1, kind), (1, leftFlag), (1, rightFlag), (-2, one)]
  let sumWithLeft : Form := [(1, isSum), (1, leftFlag), (-1, one)]
  let sumOfRightAlone : Form := [(1, isSum), (-1, leftFlag), (1, rightFlag), (-1, one)]
  let isGate : Form := [(1, isSum), (1, isProduct), (1, isQuotient)]
  let write (gate up : Form) := linearUnits gate up Slot.log 1 ++ flagUnits gate flag 1
  -- A sum is a + softplus (b - a), or its one operand that is not zero.
  [⟨both isSum, [(1, rightLog), (-1, leftLog)], Slot.log, 1⟩] ++
  write sumWithLeft [(1, leftLog)] ++
  write sumOfRightAlone [(1, rightLog)] ++
  write (both isProduct) [(1, leftLog), (1, rightLog)] ++
  write (both isQuotient) [(1, leftLog), (-1, rightLog)] ++
  -- A gate erases its old number, and every token erases the operands.
  linearUnits isGate [(1, Slot.log)] Slot.log (-1) ++
  flagUnits (isGate ++ [(1, flag), (-1, one)]) flag (-1) ++
  linearUnits [(1, one)] [(1, leftLog)] leftLog (-1) ++
  flagUnits [(1, leftFlag)] leftFlag (-1) ++
  linearUnits [(1, one)] [(1, rightLog)] rightLog (-1) ++
  flagUnits [(1, rightFlag)] rightFlag (-1)

/-- The layer. It mentions no network. -/
def gateLayer : Layer R 14 2 29 where
  heads := [fetchHead Slot.leftPointer Slot.leftLog Slot.leftFlag,
    fetchHead Slot.rightPointer Slot.rightLog Slot.rightFlag]
  feedForward :=
    { gate u := hiddenUnits[u.val]!.gate.row
      up u := hiddenUnits[u.val]!.up.row
      down slot u :=
        if hiddenUnits[u.val]!.target = slot then 1 / (hiddenUnits[u.val]!.divisor : R) else 0 }

/-- The λ at which the exported model runs. `exp (-1024)` is zero in float64. -/
def modelSharpness : Nat := 1024

end AttnProof.BP
