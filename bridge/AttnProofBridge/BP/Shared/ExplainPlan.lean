import AttnProofBridge.BP.Shared.ExplainNetwork

/-! # The rule that a plan breaks -/
namespace AttnProof.Explain
open BP Read

variable (network : Network)

private def members (mask : Mask) : List Nat := (List.range (mask.log2 + 1)).filter mask.testBit

private def variableNames (mask : Mask) : String :=
  listing ((members mask).map network.labels.variables.name)

private def factorNames (mask : Mask) : String :=
  let all := members mask
  listing ((all.take 3).map (factorName network) ++ (all.drop 3).map toString) 3

/-- The complaint of the first mask that is not empty. -/
private def firstOf (rules : List (Mask × (Mask → String))) : Option String :=
  (rules.find? (·.1 != 0)).map fun (mask, complaint) => complaint mask

private def stepName : Step → String
  | .factor i => factorName network i
  | .evidence v => s!"the evidence on {network.labels.variables.name v}"
  | .multiply a b => s!"multiply steps {a} and {b}"
  | .sumOut a v => s!"sum {network.labels.variables.name v} out of step {a}"

private def brokenRule (earlier : Array Shape) : Step → Option String
  | .multiply i j => do
    let some a := earlier[i]? | s!"step {i} is not an earlier step"
    let some b := earlier[j]? | s!"step {j} is not an earlier step"
    let stale (summer other : Nat) (mask : Mask) :=
      s!"step {summer} has summed out {variableNames network mask}, \
        which step {other} still mentions"
    firstOf [(a.factors &&& b.factors, (s!"both use {factorNames network ·}")),
      (a.indicators &&& b.indicators, (s!"both use the evidence on {variableNames network ·}")),
      (a.summed &&& b.summed, (s!"both have summed out {variableNames network ·}")),
      (a.summed &&& b.scope, stale i j), (b.summed &&& a.scope, stale j i)]
  | .sumOut i v =>
    if i < earlier.size then s!"{network.labels.variables.name v} is not in the scope of step {i}"
    else s!"step {i} is not an earlier step"
  | _ => none

private def incomplete (shapes : Array Shape) (i : Nat) (kept : Mask) : Option String := do
  let some shape := shapes[i]? | s!"does not exist: the plan has {count shapes.size "step"}"
  let all := 2 ^ network.labels.states.size - 1
  firstOf [(shape.summed &&& kept, (s!"has summed out {variableNames network ·} itself")),
    (shape.factors ^^^ (2 ^ network.conditional.length - 1), (s!"omits {factorNames network ·}")),
    (shape.indicators ^^^ all, (s!"omits the evidence on {variableNames network ·}")),
    (shape.summed ^^^ all ^^^ kept, (s!"has not summed out {variableNames network ·}"))]

def planFault : Option String := Id.run do
  let scopes := (network.graph.factors.map (·.scope)).toArray
  let mut shapes : Array Shape := #[]
  for step in network.plan.steps do
    let some shape := step.shape network.labels.states.size (scopes[·]?) (shapes[·]?)
      | let rule := (brokenRule network shapes step).getD "there is no such table"
        return s!"plan step {shapes.size} ({stepName network step}): {rule}"
    shapes := shapes.push shape
  for (i, v) in network.plan.outputs.zipIdx do
    if let some fault := incomplete network shapes i (2 ^ v) then
      return s!"plan step {i}, the output for {network.labels.variables.name v}, {fault}"
  return (incomplete network shapes network.plan.total 0).map
    (s!"plan step {network.plan.total}, the total, {·}")

end AttnProof.Explain
