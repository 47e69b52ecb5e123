import AttnProofBridge.Core.Source

/-!
# Hints that the kernel can look up at once

A column of numbers is one long numeral, which the kernel shifts and masks by machine arithmetic.
Nothing need be proved of these lookups, since a checker takes its hints as arbitrary functions.
-/
namespace AttnProof.Source

def unpack (width packed i : Nat) : Nat :=
  (packed.shiftRight (width.mul i)).mod (Nat.pow (nat_lit 2) width)

/-- A term for `fun i => numbers[i]`. -/
def column (numbers : Array Nat) : String :=
  let width := (numbers.foldl max 0).log2 + 1
  let packed := numbers.foldr (fun n rest => rest <<< width + n) 0
  s!"(Source.unpack (nat_lit {width}) (nat_lit {packed}))"

def branch {α : Type} (middle : Nat) (before after : Nat → α) (i : Nat) : α :=
  middle.ble i |>.casesOn (before i) (after i)

/-- A term for `fun i => items[i]`, as a search tree. -/
def indexed (type : String) (items : Array String) : Source String :=
  tree 0 (items.size.log2 + 1)
where
  tree (first : Nat) : (height : Nat) → Source String
    | 0 => pure s!"(fun _ => {items.getD first ""})"
    | height + 1 => do
      let middle := first + 2 ^ height
      if items.size ≤ middle then return ← tree first height
      let term :=
        s!"(Source.branch (nat_lit {middle}) {← tree first height} {← tree middle height})"
      if height % 4 = 3 then part s!"Nat → {type}" term else pure term

end AttnProof.Source
