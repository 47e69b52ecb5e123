import AttnProofBridge.BP.Shared.ReadNetwork
import AttnProofBridge.Core.Explain.Words

/-! # Faults in a network's tables -/
namespace AttnProof.Explain
open BP Read

def setting (labels : Labels) (v state : Nat) : String :=
  s!"{labels.variables.name v}={(labels.statesOf v).name state}"

/-- The joint state of `scope` at position `index` of its table. -/
def jointState (labels : Labels) (scope : List Nat) (index : Nat) : String :=
  ", ".intercalate <| Prod.fst <| scope.foldr (init := ([], index)) fun v (settings, index) =>
    (setting labels v (index % labels.size v) :: settings, index / labels.size v)

def factorName (network : Network) (i : Nat) : String :=
  let scope :=
    ((network.graph.factors[i]?.map (·.scope)).getD []).map network.labels.variables.name
  if network.conditional.getD i false then s!"factor {i} (the table of {scope.getLastD ""})"
  else s!"factor {i} (over {if scope.isEmpty then "no variable" else listing scope})"

private def unnormalisedRow (network : Network) : Option String :=
  (network.graph.factors.zip network.conditional).zipIdx.findSome? fun ((factor, conditional), i) =>
    if !conditional then none else
    let entries := factor.entries.toArray
    let width := network.labels.size (factor.scope.getLastD 0)
    (List.range (entries.size / width)).findSome? fun row =>
      let sum := entries.foldl (· + ·) 0 (row * width) (row * width + width)
      if sum = 1 then none else
      let parents := factor.scope.dropLast
      let place := if parents.isEmpty then "" else s!" for {jointState network.labels parents row}"
      s!"{factorName network i}: the row{place} sums to {versus sum "not" 1}"

def negativeEntry (network : Network) : Option String :=
  network.graph.factors.zipIdx.findSome? fun (factor, i) =>
    (factor.entries.zipIdx.find? (·.1 < 0)).map fun (entry, index) =>
      let place := if factor.scope.isEmpty then "" else
        s!" for {jointState network.labels factor.scope index}"
      s!"{factorName network i}: the entry{place} is negative, {decimal entry}"

/-- A conditional table must be normalised, although no theorem needs that. A negative entry usually
spoils its row too, and is the better clue. -/
def networkObjection (network : Network) : Option String :=
  (unnormalisedRow network).bind fun row => together [row, negativeEntry network]

end AttnProof.Explain
