/-!
# Writing a certificate as a Lean file

The file defines `AttnProof.Certified.claim` and has the kernel prove it valid. Only numerals pass
from the certificate into the file, so a certificate can never carry Lean source.
-/
namespace AttnProof

/-- Builds a term, and collects the definitions that it names. -/
abbrev Source := StateM (Array String)

namespace Source

def define (name type body : String) : Source String := do
  modify (·.push s!"noncomputable def {name} : {type} :=\n  {body}\n")
  return name

/-- Name a term. The cost of elaborating a literal grows faster than its size. -/
def part (type body : String) : Source String := do define s!"part{(← get).size}" type body

private def literal (items : Array String) : String := s!"[{", ".intercalate items.toList}]"

private def chunk := 32

private def gather (type : String) (items : Array String) : (depth : Nat) → Source String
  | 0 => part s!"List ({type})" (literal items)
  | depth + 1 => do
    if items.size ≤ chunk then return ← gather type items 0
    let parts ← (Array.range ((items.size + chunk - 1) / chunk)).mapM fun i =>
      gather type (items.extract (i * chunk) (i * chunk + chunk)) 0
    part s!"List ({type})" s!"List.flatten {← gather s!"List ({type})" parts depth}"

/-- A list of terms of `type`, split into small definitions. -/
def list (type : String) (items : List String) : Source String := gather type items.toArray 8

def naturals (ns : List Nat) : Source String := list "Nat" (ns.map toString)

def integers (ns : List Int) : Source String := list "Int" (ns.map toString)

def rational (q : Rat) : String :=
  if q < 0 then s!"mkRat ({q.num}) {q.den}" else s!"mkRat {q.num} {q.den}"

def rationals (qs : List Rat) : Source String := list "Rat" (qs.map rational)

def rows (rows : List (List Rat)) : Source String := do list "List Rat" (← rows.mapM rationals)

/-- The whole file. `definitions` defines `claim` and returns the arguments of `soundness`. -/
def file (module soundness : Lean.Name) (tactic : String) (definitions : Source String) : String :=
  let (arguments, definitions) := definitions.run #[]
  "\n".intercalate <|
    [s!"import {module}\nimport AttnProofBridge.Core.Source.Packed\n", "set_option maxRecDepth 100000\n",
      "namespace AttnProof.Certified\n"] ++
    definitions.toList ++
    ["end AttnProof.Certified\n",
      s!"theorem AttnProof.Certified.valid : AttnProof.Certified.claim.Valid :=\n  \
        open AttnProof.Certified in\n  \
        @{soundness} {arguments}\n    (by {tactic})\n",
      "#print axioms AttnProof.Certified.valid\n"]

end Source
end AttnProof
