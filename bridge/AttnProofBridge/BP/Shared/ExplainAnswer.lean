import AttnProofBridge.BP.Shared.ExplainNetwork

/-! # An accepted answer, in words -/
namespace AttnProof.Explain
open BP Read

/-- A name from the file must not start a line of its own, nor move the cursor. -/
private def printable (line : String) : String :=
  line.map fun c => if c.toNat < 32 || (127 ≤ c.toNat && c.toNat < 160) then '?' else c

/-- A headline, and a line for each thing that was accepted. -/
def inWords (network : Network) (headline : String) (evidence : List String) (question : List Nat)
    (floats : List (List Rat)) (tolerance transformer : String) : String :=
  let labels := network.labels
  let names := labels.variables.names.toList
  let floats := floats.toArray
  let answers := question.map fun v => ", ".intercalate <|
    (floats.getD v []).zipIdx.map fun (p, state) => s!"P({setting labels v state}) = {decimal p}"
  let asked := if question == List.range names.length then "every variable"
    else listing (question.map labels.variables.name)
  let part (title : String) (lines : List String) := lines.zipIdx.map fun (line, i) =>
    let title := if i = 0 then title else ""
    s!"  {title.pushn ' ' (13 - title.length)}{printable line}"
  "\n".intercalate <| headline ::
    part "Network:" [s!"{count names.length "variable"} ({listing names}), \
      {count network.graph.factors.length "table"}"] ++
    part "Evidence:" (if evidence.isEmpty then ["none"] else evidence) ++
    part "Question:" [s!"the posterior of {asked}"] ++ part "Answer:" answers ++
    part "Tolerance:" [tolerance] ++ part "Transformer:" [transformer]

end AttnProof.Explain
