import AttnProofBridge.BP.Model.Internal.Matching
import AttnProofBridge.BP.Model.Read
import AttnProofBridge.BP.Shared.ExplainPlan
import AttnProofBridge.BP.Weights.Explain
import AttnProofBridge.Core.Explain.Enclosed
import Std.Data.HashSet.Basic

/-! # What to say of a model certificate -/
namespace AttnProof.Explain
open BP Read Check.Internal.Wiring

variable (file : ModelFile)

/-- The first place at which two lists differ, and what each has there. -/
private def firstDifference {α : Type} [BEq α] (stated right : List α) :
    Option (Nat × Option α × Option α) :=
  if stated == right then none else
  let i := (stated.zip right).findIdx fun (a, b) => a != b
  some (i, stated[i]?, right[i]?)

def leafName : BP.Source → String
  | .zero => "the leaf zero"
  | .indicator v state =>
    if state < file.network.labels.size v then
      s!"the indicator of {setting file.network.labels v state}"
    else s!"the indicator of variable {v}, state {state}, which the network lacks"
  | .entry f i =>
    let factor := file.claim.graph.factors.getD f ⟨[], []⟩
    match factor.entries[i]? with
    | none => s!"entry {i} of factor {f}, which the network lacks"
    | some entry =>
      let row := jointState file.network.labels factor.scope i
      s!"the entry {decimal entry} of {factorName file.network f}\
        {if row.isEmpty then "" else " for "}{row}"

private def wrongLeaf (compiled : Compiled) : Option String :=
  (firstDifference file.claim.circuit.leaves compiled.leaves.toList).map
    fun (i, stated, right) =>
      let name (leaf : Option BP.Source) := (leaf.map (leafName file)).getD "no leaf"
      s!"token {i} holds {name stated}, where the network needs {name right}"

private def wrongLog : Option String :=
  let claim := file.claim
  let tables := entryTables claim.graph
  firstBeyond claim.tolerance "log" <|
    (claim.circuit.leaves.zip claim.logs).zipIdx.filterMap fun ((leaf, stated), i) => do
      guard !quicklyNear (entryIn tables) stated claim.tolerance leaf
      let truth ← leafLog (entryIn tables) leaf
      guard !truth.within claim.tolerance stated
      return ⟨s!"token {i} holds {leafName file leaf}, and its log", stated, truth⟩

private def gateName : Gate → String
  | (.sum, a, b) => s!"the sum of tokens {a} and {b}"
  | (.product, a, b) => s!"the product of tokens {a} and {b}"
  | (.quotient, a, b) => s!"the quotient of tokens {a} and {b}"

private def forwardPointer (circuit : Circuit) : Option String :=
  (circuit.gates.zipIdx circuit.leaves.length).findSome? fun (gate@(_, a, b), i) =>
    if max a b < i then none else
    s!"token {i} is {gateName gate}, but {max a b} is not an earlier token"

/-- A wrong gate leaves those above it unused too, so the first unused token is the one to name. If
the wrong gate copies another, any copy may be the one left over, so all are named. -/
private def wrongGate (circuit : Circuit) (matching : Matching) : Option String :=
  let gates := circuit.gates.zipIdx circuit.leaves.length
  let used := Std.HashSet.ofArray (matching.tokens.filterMap id)
  let key (gate : Gate) := (gate.1.ctorIdx, gate.2)
  let serving := Std.HashSet.ofList ((gates.filter (used.contains ·.2)).map (key ·.1))
  let unused := gates.filter (!used.contains ·.2)
  let lacking (gate : Gate) := s!"the plan needs {gateName gate}, which the prompt lacks"
  match unused.find? (serving.contains <| key ·.1) <|> unused.head? with
  | none => matching.missing[0]?.map lacking
  | some (gate, i) =>
    let alike (other : Gate) :=
      2 ≤ [other.1 == gate.1, other.2.1 == gate.2.1, other.2.2 == gate.2.2].count true
    let copies := (gates.filter (·.1 == gate)).map (toString ·.2)
    let surplus := if serving.contains (key gate) then
        s!"tokens {listing copies} are each {gateName gate}, more often than the plan needs"
      else s!"token {i} is {gateName gate}, which the plan does not need"
    together [surplus, (matching.missing.find? alike <|> matching.missing[0]?).map lacking]

private def wrongOutput (layout : Layout) : Option String :=
  let { graph, circuit, .. } := file.claim
  let labels := file.network.labels
  let total := (layout.table file.network.plan.total).read fun _ => 0
  match firstDifference circuit.outputs (outputTokens layout.table graph file.network.plan) with
  | some (v, some stated, some right) =>
    (firstDifference stated right).map fun
      | (state, some stated, some right) =>
        s!"the output for {setting labels v state} is token {stated}, the plan gives token {right}"
      | _ => s!"{labels.variables.name v} has {count right.length "state"} \
        but {count stated.length "output"}"
  | some _ => s!"the prompt has outputs for {count circuit.outputs.length "variable"}, \
      the network has {graph.sizes.length}"
  | none =>
    if file.claim.total = total then none
    else s!"the total is token {file.claim.total}, the plan gives token {total}"

private def wrongPrompt : Option String := do
  let { graph, circuit, .. } := file.claim
  let compiled ← compile graph file.network.plan
  wrongLeaf file compiled <|> wrongLog file <|> forwardPointer circuit <|>
    wrongGate circuit (.find circuit compiled) <|>
    wrongOutput file (findLayout graph circuit file.network.plan).layout

private def tooShallow (circuit : Circuit) : Option String := do
  let depths := depths circuit
  let depth i := depths.getD i 0
  let deepest ← (List.range circuit.size).maxOn? depth
  guard (circuit.depth < depth deepest)
  s!"the depth is {circuit.depth}, but token {deepest} needs {count (depth deepest) "layer"}"

def modelFault : Option String :=
  negativeEntry file.network <|> planFault file.network <|> weightsFault file.claim.weights <|>
    wrongPrompt file <|> tooShallow file.claim.circuit

def modelSummary : String :=
  let claim := file.claim
  s!"{count claim.graph.sizes.length "variable"}, {count claim.circuit.size "token"}, \
    {count claim.circuit.depth "layer"}; exact for all possible evidence, given exact logs and \
    hard attention; logs within {decimal claim.tolerance 3}"

end AttnProof.Explain
