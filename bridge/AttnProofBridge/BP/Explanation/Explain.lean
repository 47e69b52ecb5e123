import AttnProofBridge.BP.Explanation.Read
import AttnProofBridge.BP.Query.Explain

/-! # What to say of the certificate of an explanation -/
namespace AttnProof.Explain
open BP Read Check.Internal

variable (file : ExplanationFile)

/-- States of the variables of `order` at which the product of the tables is largest. -/
private def heaviest (sizes : Nat → Nat) (tables : List Table) :
    (order : List Nat) → Assignment → Assignment
  | [], x => x
  | v :: order, x =>
    let x := heaviest sizes (eliminate Table.maxOut tables v) order x
    let bucket := tables.filter (·.scope.contains v)
    let weight (state : Nat) := productOf bucket ((x.set v state).getD · 0)
    x.set v <| (List.range (sizes v)).foldl (fun best state =>
      if weight best < weight state then state else best) 0

def explanationFault : Option String :=
  let { query, variables, states, weight, probability } := file.claim
  let (sums, maxima) := (file.order.variables .sum, file.order.variables .max)
  let count := query.graph.sizes.length
  let tables := summed query.seen query.fixed sums
  let best := heaviest file.network.labels.size tables maxima (List.replicate count 0)
  let (largest, own) := (productOf tables (best.getD · 0), entryAt tables count variables states)
  let right := own / totalMass query.cut query.interventions (file.prior.variables .sum)
  let changes := (variables.zip states).filterMap fun (v, state) =>
    if best.getD v 0 = state then none else setting file.network.labels v (best.getD v 0)
  if largest = 0 then "the evidence has probability zero"
  else together [
    if weight = own then none else s!"weight is stated {versus weight "true" own}",
    if own = largest then none else s!"the assignment is not the most probable: it weighs \
      {versus own s!"and with {listing changes} it would weigh" largest}"] <|>
    if probability = right then none
    else s!"probability is stated {versus probability "true" right}"

def explanationSummary : String :=
  let claim := file.claim
  let others := claim.query.graph.sizes.length - claim.variables.length
  queryInWords file.toQueryFile "no assignment of these variables is more probable"
    [("Question:", [s!"the most probable states of {count claim.variables.length "variable"}, \
        with {count others "other"} observed or summed out"]),
      ("Answer:", settingsOf file.toQueryFile claim.variables claim.states),
      ("Probability:",
        [s!"{decimal claim.probability}, of these states and the evidence together"])]

end AttnProof.Explain
