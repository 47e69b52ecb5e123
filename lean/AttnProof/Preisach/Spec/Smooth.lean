import AttnProof.Preisach.Spec.Relay
import AttnProof.Preisach.Spec.Stack

/-!
# Smooth relays

This follows `enclosed` in `attnproof.preisach.kernels`. A sample is given by its *key*: its place
among the `L` levels, from 0 to L − 1. The weight of the relay from level `j` to level `i` is spread
evenly over the thresholds with i − 1 < α ≤ i, j ≤ β < j + 1 and β < α.
-/
namespace AttnProof.Preisach

variable {R : Type} [OrderedField R] {L : Nat}

/-- How much of the way from level `j` to the next the key `x` has gone. -/
def ramp (j : Nat) (x : R) : R :=
  if x ≤ (j : R) then 0 else if x ≤ (j : R) + 1 then x - (j : R) else 1

/-- The share of a relay's thresholds with low ≤ β < α ≤ high: of a triangle, or of a square. -/
def enclosed (i j : Nat) (high low : R) : R :=
  if i = j + 1 then (ramp j high - ramp j low) * (ramp j high - ramp j low)
  else ramp (i - 1) high * (1 - ramp j low)

/-- Each rise turns on what it encloses, and each fall turns it off. -/
def swings (share : R → R → R) (up : Bool) (previous : R) : List R → R
  | [] => 0
  | x :: later => (if up then share x previous else -share previous x) + swings share (!up) x later

/-- How much of a smooth relay is on after the keys `u`. -/
def smoothRelay (i j : Nat) (u : List R) : R := swings (enclosed i j) true 0 (stack u)

/-- The sum over the relays of a grid, of each one's weight times its value. -/
def overGrid (weights : Mat R L L) (value : Nat → Nat → R) : R :=
  ∑ i < L, ∑ j ∈ (List.finRange L).filter (· < i), weights i j * value i j

/-- The smooth Preisach operator. -/
def smoothPal (weights : Mat R L L) (u : List R) : R := overGrid weights (smoothRelay · · u)

/-- The hard relay from level `j` to level `i`, as 0 or 1. -/
def hardRelay (i j : Nat) (u : List R) : R := if Relay.state ⟨(i : R), (j : R)⟩ u then 1 else 0

def KeepsOrder (f : R → R) : Prop := ∀ x y, x ≤ y → f x ≤ f y

def OnLevel (x : R) : Prop := ∃ level : Nat, x = (level : R)

end AttnProof.Preisach
