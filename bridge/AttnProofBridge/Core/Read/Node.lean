import AttnProofBridge.Core.Read.Json
import Std.Data.HashMap.Basic

/-! # Typed reading of JSON, with the path in every error -/
namespace AttnProof.Read

/-- A value and its place in the file. -/
structure Node where
  path : Path
  json : Json

/-- Halving keeps this fast on the thousands of digits that a tiny probability has. -/
private def decimal (digits : ByteArray) (start stop : Nat) : Nat :=
  if stop ≤ start + 18 then digits.foldl (fun n byte => 10 * n + (byte.toNat - 48)) 0 start stop
  else
    let middle := (start + stop) / 2
    decimal digits start middle * 10 ^ (stop - middle) + decimal digits middle stop
termination_by stop - start

private def natural? (text : String) : Option Nat :=
  if !text.isEmpty && text.all Char.isDigit then decimal text.toUTF8 0 text.utf8ByteSize else none

/-- Text from the file, short enough for a message. -/
def excerpt (text : String) : String :=
  if text.length ≤ 60 then s!"'{text}'" else s!"'{text.take 57}...'"

private def Json.describe : Json → String
  | .null => "null"
  | .boolean value => toString value
  | .number text => s!"the number {excerpt text}"
  | .string text => s!"the string {excerpt text}"
  | .array _ => "an array"
  | .object _ => "an object"

namespace Node
variable {α : Type} (node : Node)

def fail (cause : String) : Except String α := throw (node.path.error cause)

def expected (what : String) : Except String α :=
  node.fail s!"expected {what}, found {node.json.describe}"

def string : Except String String :=
  if let .string text := node.json then pure text else node.expected "a string"

def natural : Except String Nat := do
  if let .number text := node.json then
    if let some n := natural? text then return n
  node.expected "a natural number"

/-- An index into a list of `count` things. -/
def index (what : String) (count : Nat) : Except String Nat := do
  let i ← node.natural
  if i < count then return i else node.fail s!"unknown {what} {i}: there are {count}, from 0"

/-- A string `n/d` or `n`. -/
def fraction : Except String Rat := do
  let .string text := node.json | node.expected "a fraction in a string, such as \"1/2\""
  let negative := text.startsWith "-"
  let signed (n : Nat) : Int := if negative then -n else n
  match ((if negative then (text.drop 1).copy else text).splitOn "/").map natural? with
  | [some n] => return signed n
  | [some _, some 0] => node.fail s!"the fraction {excerpt text} has a zero denominator"
  | [some n, some d] => return mkRat (signed n) d
  | _ => node.fail s!"{excerpt text} is not a fraction n/d"

def items : Except String (List Node) :=
  if let .array items := node.json then pure (items.mapIdx (⟨node.path.index ·, ·⟩)).toList
  else node.expected "an array"

def list (read : Node → Except String α) : Except String (List α) := do (← node.items).mapM read

def fields : Except String (List (String × Node)) :=
  if let .object fields := node.json then
    pure (fields.toList.map fun (key, json) => (key, ⟨node.path.key key, json⟩))
  else node.expected "an object"

def field? (key : String) : Except String (Option Node) := (·.lookup key) <$> node.fields

def field (key : String) : Except String Node := do
  let some child ← node.field? key | node.fail s!"missing field '{key}'"
  return child

end Node

/-- Distinct names, numbered from 0. `what` says what they name. -/
structure Names where
  what : String
  names : Array String := #[]
  numbers : Std.HashMap String Nat := ∅

namespace Names

def read (what : String) (nodes : List Node) : Except String Names :=
  nodes.foldlM (init := { what }) fun ⟨_, names, numbers⟩ node => do
    let name ← node.string
    if numbers.contains name then node.fail s!"duplicate {what} {excerpt name}"
    let numbers := numbers.insert name names.size
    return ⟨what, names.push name, numbers⟩

def name (names : Names) (i : Nat) : String := names.names.getD i "?"

def find (names : Names) (place : Node) (name : String) : Except String Nat := do
  let some i := names.numbers[name]? | place.fail s!"unknown {names.what} {excerpt name}"
  return i

/-- The fields of an object whose keys are exactly these names, in the order of the names. -/
def arrange (names : Names) (object : Node) : Except String (List Node) := do
  let mut found := Array.replicate names.names.size none
  for (key, node) in ← object.fields do
    found := found.setIfInBounds (← names.find object key) (some node)
  found.toList.zipIdx.mapM fun
    | (some node, _) => pure node
    | (none, i) => object.fail s!"missing {names.what} {excerpt (names.name i)}"

end Names
end AttnProof.Read
