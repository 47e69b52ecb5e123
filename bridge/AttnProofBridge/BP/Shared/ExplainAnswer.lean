import AttnProofBridge.BP.Shared.ExplainNetwork

/-! # An accepted answer, in words -/
namespace AttnProof.Explain
open BP Read

/-- A name from the file must not start a line of its own, nor move the cursor. -/
private def printable (line : String) : String :=
  line.map fun c => if c.toNat < 32 || (127 ≤ c.toNat && c.toNat < 160) then '?' else c

def negativeLikelihood (labels : Labels) (likelihoods : List (List Rat)) : Option String :=
  likelihoods.zipIdx.findSome? fun (row, v) =>
    (row.zipIdx.find? (·.1 < 0)).map fun (weight, state) =>
      s!"the evidence gives {setting labels v state} a negative weight, \
        {decimal weight}"

def evidenceLines (labels : Labels) (likelihoods : List (List Rat)) : List String :=
  likelihoods.zipIdx.filterMap fun (row, v) =>
    if row.all (· == 1) then none
    else if row.filter (· != 0) == [1] then setting labels v (row.idxOf 1)
    else "likelihoods " ++ ", ".intercalate
      (row.zipIdx.map fun (weight, state) => s!"{decimal weight} for {setting labels v state}")

/-- A headline, the network, and then each title with its lines, or with "none". -/
def titled (network : Network) (headline : String) (parts : List (String × List String)) : String :=
  let names := network.labels.variables.names.toList
  let first := ("Network:", [s!"{count names.length "variable"} ({listing names}), \
    {count network.graph.factors.length "table"}"])
  "\n".intercalate <| headline :: (first :: parts).flatMap fun (title, lines) =>
    (if lines.isEmpty then ["none"] else lines).zipIdx.map fun (line, i) =>
      let title := if i = 0 then title else ""
      s!"  {title.pushn ' ' (13 - title.length)}{printable line}"

/-- The question and the answer, where each variable of `question` is asked for by itself. -/
def marginalParts (labels : Labels) (question : List Nat) (floats : List (List Rat)) :
    List (String × List String) :=
  let floats := floats.toArray
  let answers := question.map fun v => ", ".intercalate <|
    (floats.getD v []).zipIdx.map fun (p, state) => s!"P({setting labels v state}) = {decimal p}"
  let asked := if question == List.range labels.states.size then "every variable"
    else listing (question.map labels.variables.name)
  [("Question:", [s!"the posterior of {asked}"]), ("Answer:", answers)]

/-- A headline, and a line for each thing that was accepted. -/
def inWords (network : Network) (headline : String) (evidence : List String) (question : List Nat)
    (floats : List (List Rat)) (tolerance transformer : String) : String :=
  titled network headline <| ("Evidence:", evidence) ::
    marginalParts network.labels question floats ++
    [("Tolerance:", [tolerance]), ("Transformer:", [transformer])]

end AttnProof.Explain
