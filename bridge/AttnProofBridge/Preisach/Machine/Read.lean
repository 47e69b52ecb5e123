import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.Preisach.Machine.Check

/-! # Reading a certificate of a Turing machine's run -/
namespace AttnProof.Read
open Check Preisach.Machines

structure NamedMachine where
  states : Names
  symbols : Names
  claim : Machine states.names.size symbols.names.size

private def maxEntries := 500000
private def maxWord := 1000
private def maxGenerated := 10001

private def among (names : Names) (node : Node) : Except String (Fin names.names.size) := do
  let name ← node.string
  let i ← names.find node name
  if h : i < names.names.size then return ⟨i, h⟩ else node.fail s!"unknown {excerpt name}"

private def move (node : Node) : Except String Move := do
  match ← node.string with
  | "L" => return .left
  | "S" => return .stay
  | "R" => return .right
  | _ => node.expected "\"L\", \"S\" or \"R\""

private def turingMachine (states symbols : Names) (node : Node) :
    Except String (TuringMachine states.names.size symbols.names.size) := do
  let place (q a : Nat) := q * symbols.names.size + a
  let mut table := Array.replicate (states.names.size * symbols.names.size) none
  for rule in ← (← node.field "rules").items do
    let [q, a, write, direction, next] ← rule.items
      | rule.fail "expected [state, read, write, move, next]"
    let i := place (← among states q) (← among symbols a)
    if (table.getD i none).isSome then rule.fail "a second rule for this state and symbol"
    table := table.setIfInBounds i
      (some (← among symbols write, ← move direction, ← among states next))
  return ⟨← among states (← node.field "start"), ← among symbols (← node.field "blank"),
    fun q a => table.getD (place q a) none⟩

private def entries (count : Nat) (node : Node) := node.exactly count "entries" Node.fraction

private def head (width relays : Nat) (node : Node) : Except String StatedHead := do
  let relay (node : Node) := do
    let [α, β, weight] ← node.list Node.fraction | node.fail "expected [alpha, beta, weight]"
    return (α, β, weight)
  return ⟨← entries width (← node.field "input"), ← (← node.field "bias").fraction,
    ← (← node.field "relays").exactly relays "relays" relay, ← (← node.field "ratio").fraction,
    ← entries width (← node.field "output")⟩

private def layer (width hidden relays : Nat) (node : Node) : Except String StatedLayer :=
  return ⟨← (← node.field "heads").exactly 2 "heads" (head width relays),
    ← (← node.field "w1").matrix hidden width, ← entries hidden (← node.field "b1"),
    ← (← node.field "w2").matrix width hidden, ← entries width (← node.field "b2")⟩

private def result (states symbols : Names) (node : Node) :
    Except String (Stacks (states.names.size * symbols.names.size) symbols.names.size × Bool) := do
  let stack (side : String) := do (← node.field side).list (among symbols)
  let state := control (← among states (← node.field "state"))
    (← among symbols (← node.field "scanned"))
  let flag ← node.field "halted"
  let .boolean halted := flag.json | flag.expected "true or false"
  return (⟨state, ← stack "left", ← stack "right"⟩, halted)

/-- How many of the tokens come after the prompt. -/
private def afterPrompt (prompt : Nat) (tokens : Node) : Except String Nat := do
  let count := (← tokens.items).length
  if count < prompt then tokens.fail s!"the prompt alone has {prompt} tokens, but there are {count}"
  else if count - prompt ≤ maxGenerated then return count - prompt
  else tokens.fail s!"{count - prompt} tokens after the prompt; the limit is {maxGenerated}"

private def input (symbols : Names) (node : Node) :
    Except String (List (Fin symbols.names.size)) := do
  let word ← node.list (among symbols)
  if word.length ≤ maxWord then return word
  else node.fail s!"{word.length} symbols; the limit is {maxWord}"

private def names (node : Node) : Except String (Names × Names) := do
  let states ← Names.read "state" (← (← node.field "states").items)
  let symbols ← Names.read "symbol" (← (← node.field "symbols").items)
  let controls := states.names.size * symbols.names.size
  let size := hiddenUnits controls symbols.names.size * (controls + 7)
  if size ≤ maxEntries then return (states, symbols)
  else node.fail s!"each matrix would have {size} entries; the limit is {maxEntries}"

def machine (root : Node) : Except String NamedMachine := do
  let (states, symbols) ← root.field "machine" >>= names
  let k := symbols.names.size
  let controls := states.names.size * k
  let machine ← root.field "machine" >>= turingMachine states symbols
  let word ← root.field "input" >>= input symbols
  let weights ← root.field "weights" >>= layer (controls + 7) (hiddenUnits controls k) (base k)
  let generated ← root.field "tokens" >>= afterPrompt (2 * word.tail.length + 1)
  let tokens ← (← root.field "tokens").list (entries (controls + 7))
  let values ← (← root.field "head_values").exactly (generated + 1)
    "pairs, from the prompt's last token on" (entries 2)
  let (stacks, halted) ← root.field "result" >>= result states symbols
  return ⟨states, symbols, machine, word, weights, generated, tokens, values, stacks, halted⟩

end AttnProof.Read
