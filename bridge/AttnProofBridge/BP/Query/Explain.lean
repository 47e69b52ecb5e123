import AttnProofBridge.BP.Query.Read
import AttnProofBridge.BP.Shared.ExplainAnswer

/-! # What to say of a query, and of an order of elimination -/
namespace AttnProof.Explain
open BP Read

variable (file : QueryFile)

def settingsOf (variables states : List Nat) : List String :=
  variables.zipWith (setting file.network.labels) states

private def notBayesian : Option String :=
  let { labels, graph, conditional, .. } := file.network
  let children := graph.factors.map (·.scope.getLastD 0)
  let ranks := file.ranks.toArray
  let undirected := (conditional.idxOf? false).map (s!"{factorName file.network ·} has no child")
  let miscounted := ((List.range graph.sizes.length).find? (children.count · != 1)).map fun v =>
    s!"{labels.variables.name v} is the child of {count (children.count v) "table"}"
  let cyclic := graph.factors.findSome? fun factor =>
    let child := factor.scope.getLastD 0
    (factor.scope.dropLast.find? (ranks.getD child 0 ≤ ranks.getD · 0)).map fun parent =>
      s!"a cycle of parents leads to {labels.variables.name parent}"
  (undirected <|> miscounted <|> cyclic).map (s!"an intervention needs a Bayesian network, but {·}")

def queryObjection : Option String :=
  networkObjection file.network <|> negativeEntry file.network <|>
    negativeLikelihood file.network.labels file.query.likelihoods <|>
    if file.query.interventions.isEmpty then none else notBayesian file

/-- The variables that are not `chosen` must be summed out, each once. If `maximises`, the chosen
ones follow, each once. -/
def orderFault (elimination : Elimination) (chosen : List Nat) (maximises : Bool) :
    Option String := Id.run do
  let name := file.network.labels.variables.name
  let mut toSum := (List.range file.query.graph.sizes.length).filter (!chosen.contains ·)
  let mut toMaximise := if maximises then chosen else []
  for ((reduction, v), i) in elimination.steps.zipIdx do
    let complaint (cause : String) := some s!"{elimination.key} step {i} \
      ({if reduction == .sum then "sum out" else "maximise over"} {name v}): {cause}"
    if reduction == .sum then
      if chosen.contains v then return complaint "it is one of the variables asked for"
      if !toSum.contains v then return complaint "it is summed out already"
      toSum := toSum.erase v
    else
      if !maximises then return complaint "only sums are allowed here"
      if !chosen.contains v then return complaint "it is not asked for, and must be summed out"
      if !toMaximise.contains v then return complaint "it is maximised over already"
      if !toSum.isEmpty then
        return complaint s!"{listing (toSum.map name)} must be summed out first"
      toMaximise := toMaximise.erase v
  let left := toSum ++ toMaximise
  return if left.isEmpty then none else s!"{elimination.key} omits {listing (left.map name)}"

/-- The network, what is done to it, what is seen, and then the other `parts`. -/
def queryInWords (headline : String) (parts : List (String × List String)) : String :=
  let labels := file.network.labels
  let lines (settings : Evidence) := settings.map fun (v, state) => setting labels v state
  titled file.network headline <|
    ("Intervened:", lines file.query.interventions) ::
    ("Evidence:", lines file.query.observations ++ evidenceLines labels file.query.likelihoods) ::
    parts

end AttnProof.Explain
