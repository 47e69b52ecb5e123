import AttnProof.BP.Spec.Plan
import AttnProofBridge.BP.Shared.Align
import AttnProofBridge.Core.Read.Node

/-! # Reading the fields `network` and `plan`, which posterior and model certificates share -/
namespace AttnProof.Read
open BP Check

/-- The names that the file gives to what the claim only numbers. -/
structure Labels where
  variables : Names
  states : Array Names

def Labels.statesOf (labels : Labels) (v : Nat) : Names := labels.states.getD v { what := "state" }

def Labels.size (labels : Labels) (v : Nat) : Nat := (labels.statesOf v).names.size

structure Tables where
  labels : Labels
  graph : FactorGraph Rat
  /-- For each factor, whether it is the conditional table of the last variable of its scope. -/
  conditional : List Bool

structure Network extends Tables where
  plan : Plan
  /-- How many entries the plan's tables have in all. -/
  planEntries : Nat

private def labels (node : Node) : Except String Labels := do
  let declared ← node.items
  let variables ← Names.read "variable" (← declared.mapM (·.field "name"))
  let states ← declared.mapM fun declaration => do
    let states ← declaration.field "states"
    let names ← Names.read "state" (← states.items)
    if names.names.isEmpty then states.fail "a variable needs at least one state"
    return names
  return ⟨variables, states.toArray⟩

private def factor (labels : Labels) (node : Node) : Except String (Factor Rat × Bool) := do
  let members ← (← node.field "scope").items
  let scope ← members.mapM fun member => do labels.variables.find member (← member.string)
  discard (Names.read "variable" members)
  let table ← node.field "entries"
  let entries ← table.list Node.fraction
  let needed := scope.foldl (· * labels.size ·) 1
  if entries.length != needed then
    table.fail s!"the scope needs {needed} entries, found {entries.length}"
  let some child ← node.field? "child" | return (⟨scope, entries⟩, false)
  if let .null := child.json then return (⟨scope, entries⟩, false)
  if scope.getLast? != some (← labels.variables.find child (← child.string)) then
    child.fail "the child must be the last variable of the scope"
  return (⟨scope, entries⟩, true)

/-- Read the field `network`. -/
def tables (root : Node) : Except String Tables := do
  let network ← root.field "network"
  let labels ← labels (← network.field "variables")
  let (factors, conditional) := (← (← network.field "factors").list (factor labels)).unzip
  return { labels, conditional, graph := ⟨labels.states.toList.map (·.names.size), factors⟩ }

private def step (variables factors : Nat) (node : Node) : Except String Step := do
  let kind :: operands ← node.items | node.fail "a step cannot be empty"
  match ← kind.string, operands with
  | "factor", [i] => return .factor (← i.index "factor" factors)
  | "evidence", [v] => return .evidence (← v.index "variable" variables)
  | "multiply", [a, b] => return .multiply (← a.natural) (← b.natural)
  | "sum", [a, v] => return .sumOut (← a.natural) (← v.index "variable" variables)
  | "factor", _ | "evidence", _ => node.fail s!"expected 1 operand, found {operands.length}"
  | "multiply", _ | "sum", _ => node.fail s!"expected 2 operands, found {operands.length}"
  | other, _ => kind.fail s!"unknown kind of step {excerpt other}"

/-- More than this would take minutes and gigabytes. -/
def entryLimit : Nat := 20000000

/-- How many entries the steps' tables have, from their scopes alone, if they fit the limit. -/
private def affordable (labels : Labels) (factors : Array (Factor Rat)) (steps : List Step) :
    Option Nat :=
  Prod.snd <$> steps.foldlM (init := ((#[] : Array (List Nat)), 0)) fun (scopes, total) step =>
    let scope := match step with
      | .factor i => Internal.increasing ((factors[i]?.map (·.scope)).getD [])
      | .evidence v => [v]
      | .multiply a b => Internal.union (scopes.getD a []) (scopes.getD b [])
      | .sumOut a v => (scopes.getD a []).erase v
    let total := total + scope.foldl (· * labels.size ·) 1
    if total ≤ entryLimit then some (scopes.push scope, total) else none

/-- Read the field `plan`. -/
def Tables.withPlan (tables : Tables) (root : Node) : Except String Network := do
  let node ← root.field "plan"
  let variables := tables.labels.states.size
  let factors := tables.graph.factors.toArray
  let stepsNode ← node.field "steps"
  let steps ← stepsNode.list (step variables factors.size)
  let some planEntries := affordable tables.labels factors steps
    | stepsNode.fail s!"the plan's tables total more than {entryLimit / 1000000} million entries"
  let outputsNode ← node.field "outputs"
  let outputs ← outputsNode.list Node.natural
  if outputs.length != variables then
    outputsNode.fail s!"expected {variables} outputs, one for each variable, found {outputs.length}"
  return { tables with planEntries, plan := ⟨steps, outputs, ← (← node.field "total").natural⟩ }

end AttnProof.Read
