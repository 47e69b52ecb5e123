import AttnProofBridge.Core.Read.Node

/-! # Arrays whose lengths are known -/
namespace AttnProof.Read.Node

variable {α : Type} (node : Node)

/-- The length of an array that must hold at least one `what`. -/
def extent (what : String) : Except String Nat := do
  let length := (← node.items).length
  if length = 0 then node.fail s!"expected at least one {what}, found none" else return length

/-- An array of exactly `count` items. `what` names them, and may say where the count comes from. -/
def exactly (count : Nat) (what : String) (read : Node → Except String α) :
    Except String (List α) := do
  let items ← node.items
  if items.length = count then items.mapM read
  else node.fail s!"expected {count} {what}, found {items.length}"

def pair (what : String) (read : Node → Except String α) : Except String (α × α) := do
  match ← node.items with
  | [first, second] => return (← read first, ← read second)
  | items => node.fail s!"expected 2 {what}, found {items.length}"

def matrix (rows columns : Nat) : Except String (List (List Rat)) :=
  node.exactly rows "rows" (·.exactly columns "entries" fraction)

end AttnProof.Read.Node
