import AttnProof.BP.Proofs.Query
import AttnProofBridge.BP.Posterior.Read

/-! # Reading what the certificates of explanations, joints and interventions share -/
namespace AttnProof.Read
open BP Check

structure QueryFile where
  /-- As the file has it, before any intervention. Its plan is empty. -/
  network : Network
  query : Query Rat
  /-- Each variable's rank is above those of its parents, unless there is a cycle. -/
  ranks : List Nat

/-- Elimination takes time quadratic in the variables. -/
def variableLimit : Nat := 5000

private def ranksOf (graph : FactorGraph Rat) : List Nat := Id.run do
  let mut ranks := Array.replicate graph.sizes.length 0
  for _ in graph.sizes do
    let raised := graph.factors.foldl (init := ranks) fun ranks factor =>
      ranks.setIfInBounds (factor.scope.getLastD ranks.size)
        (factor.scope.dropLast.foldl (fun rank parent => max rank (ranks.getD parent 0 + 1)) 0)
    if raised == ranks then break
    ranks := raised
  return ranks.toList

def query (root : Node) : Except String QueryFile := do
  let tables ← tables root
  if variableLimit < tables.graph.sizes.length then
    (← root.field "network").fail s!"more than {variableLimit} variables"
  let interventions ← settings tables.labels (← root.field "interventions")
  let evidence ← root.field "evidence"
  let part (soft : Bool) : Except String Node := do
    let fields := (← evidence.fields).filter fun (_, given) =>
      soft == (given.json matches .object _)
    return ⟨evidence.path, .object (fields.map fun (key, node) => (key, node.json)).toArray⟩
  return {
    network := { tables with plan := ⟨[], [], 0⟩, planEntries := 0 }
    query := ⟨tables.graph, interventions, ← settings tables.labels (← part false),
      ← likelihoods tables.labels (← part true)⟩
    ranks := if interventions.isEmpty then [] else ranksOf tables.graph }

/-- The field `question`, a list of variables. -/
def QueryFile.question (file : QueryFile) (root : Node) : Except String (List Nat) := do
  let node ← root.field "question"
  discard (Names.read "variable" (← node.items))
  node.list fun name => do file.network.labels.variables.find name (← name.string)

inductive Reduction | sum | max
  deriving BEq

structure Elimination where
  /-- The name of its field. -/
  key : String
  steps : List (Reduction × Nat)
  /-- How many entries its products have in all. -/
  entries : Nat

def Elimination.variables (elimination : Elimination) (reduction : Reduction) : List Nat :=
  (elimination.steps.filter (·.1 == reduction)).map (·.2)

private def reduction (labels : Labels) (node : Node) : Except String (Reduction × Nat) := do
  let [kind, name] ← node.items | node.fail "expected 'sum' or 'max', and a variable"
  let v ← labels.variables.find name (← name.string)
  match ← kind.string with
  | "sum" => return (.sum, v)
  | "max" => return (.max, v)
  | other => kind.fail s!"unknown kind of step {excerpt other}"

/-- The entries of the products that `Internal.eliminate` forms, from the scopes alone. -/
private def productEntries (file : QueryFile) (observations : Evidence) (order : List Nat) :
    Option Nat := do
  let graph := file.query.cut
  let fixed := (observations ++ file.query.interventions).map (·.1)
  let kept := graph.factors.map (·.scope.filter (!fixed.contains ·))
  let mut scopes := kept.map Internal.increasing ++ (List.range graph.sizes.length).map ([·])
  let mut total := 0
  for v in order do
    let (bucket, rest) := scopes.partition (·.contains v)
    let mut product := []
    for scope in bucket.reverse do
      product := Internal.union scope product
      total := total + product.foldl (· * file.network.labels.size ·) 1
      guard (total ≤ entryLimit)
    scopes := product.erase v :: rest
  return total

/-- The field `key`, which is an order for the tables under these `observations`. The checker goes
on to sum out the variables `later`. -/
def QueryFile.elimination (file : QueryFile) (root : Node) (key : String) (observations : Evidence)
    (later : List Nat := []) : Except String Elimination := do
  let node ← root.field key
  let steps ← node.list (reduction file.network.labels)
  let some entries := productEntries file observations (steps.map (·.2) ++ later)
    | node.fail s!"its tables total more than {entryLimit / 1000000} million entries"
  return ⟨key, steps, entries⟩

end AttnProof.Read
