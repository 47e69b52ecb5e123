import AttnProofBridge.Core.Explain.Words
import AttnProofBridge.Preisach.Machine.Read

/-! # What to say of a certificate of a Turing machine's run -/
namespace AttnProof.Explain
open Check Preisach.Machines Read

private def firstDifference (label : String) (place : Nat → String) (stated right : List Rat) :
    Option String :=
  (stated.zip right).zipIdx.findSome? fun ((x, y), i) =>
    if x = y then none else some s!"{place i} is {versus x label y}"

private def inRows (label : String) (place : Nat → Nat → String) (stated right : List (List Rat)) :
    Option String :=
  (stated.zip right).zipIdx.findSome? fun ((xs, ys), i) => firstDifference label (place i) xs ys

variable (named : NamedMachine)

private def controlName (c : Nat) : String :=
  let k := named.symbols.names.size
  s!"state {excerpt (named.states.name (c / k))} reading {excerpt (named.symbols.name (c % k))}"

private def slotName (c : Nat) : String :=
  ["tops", "phase", "halt", "left signal", "right signal", "left scale", "right scale"].getD c
    (controlName named (c - 7))

private def unitName (u : Nat) : String :=
  let k := named.symbols.names.size
  let c := u / 4 / (k + 1) / (k + 1)
  if c < named.states.names.size * k then s!"the rule for {controlName named c}"
  else "the second half of a step"

private def theorems := "but in the theorems it is"

private def headFault (h : Nat) (stated right : StatedHead) : Option String :=
  let rows (head : StatedHead) := head.relays.map fun (α, β, weight) => [α, β, weight]
  let part (name : String) := s!"weights.heads[{h}].{name}"
  firstDifference theorems (s!"{part "input"}[{·}]") stated.input right.input <|>
  firstDifference theorems (s!"{part "output"}[{·}]") stated.output right.output <|>
  firstDifference theorems (fun _ => part "bias") [stated.bias] [right.bias] <|>
  firstDifference theorems (fun _ => part "ratio") [stated.ratio] [right.ratio] <|>
  inRows theorems (fun j i => s!"{part "relays"}[{j}][{i}]") (rows stated) (rows right)

private def weightsFault : Option String :=
  let stated := named.claim.weights
  let right := StatedLayer.of named.claim.machine.toStacks
  ((stated.heads.zip right.heads).zipIdx.findSome? fun ((x, y), h) => headFault h x y) <|>
  inRows theorems (fun u c => s!"weights.w1[{u}][{c}]") stated.W₁ right.W₁ <|>
  firstDifference theorems (s!"weights.b1[{·}]") stated.b₁ right.b₁ <|>
  inRows theorems (fun c u => s!"weights.w2[{c}][{u}], of {unitName named u},")
    stated.W₂ right.W₂ <|>
  firstDifference theorems (s!"weights.b2[{·}]") stated.b₂ right.b₂

private def stackFault (side : String) {k : Nat} (stated right : List (Fin k)) : Option String :=
  if stated = right then none else
  let i := ((stated.zip right).takeWhile fun (x, y) => x = y).length
  let cell (stack : List (Fin k)) := stack[i]?.elim "nothing" (excerpt <| named.symbols.name ·)
  some s!"result.{side}[{i}] is {cell stated}, but the stack has {cell right} there"

private def runFault : Option String :=
  let claim := named.claim
  let M := claim.machine.toStacks
  let start := claim.machine.firstControl claim.word
  let last := M.run start claim.word.tail (claim.generated / 2)
  let prompt := claim.tokens.length - claim.generated
  let origin (t : Nat) := if t < prompt then "the prompt" else s!"step {(t - prompt) / 2 + 1}"
  inRows "but should be" (fun t c => s!"token {t}, of {origin t}: [{c}] ({slotName named c})")
    claim.tokens ((Internal.expectedTokens M start claim.word.tail claim.generated).map .ofFn) <|>
  inRows "but the relays give" (fun t h => s!"head_values[{t}][{h}], at token {prompt - 1 + t},")
    claim.values (Internal.expectedValues M start claim.word.tail claim.generated) <|>
  (if claim.result.state = last.state then none else
    some s!"result has {controlName named claim.result.state}, but the machine is in \
      {controlName named last.state}") <|>
  stackFault named "left" claim.result.left last.left <|>
  stackFault named "right" claim.result.right last.right <|>
  if claim.halted = M.halted last then none else
    some s!"result.halted is {claim.halted}, but should be {M.halted last}"

def machineFault : Option String := weightsFault named <|> runFault named

def machineSummary : String :=
  let claim := named.claim
  s!"the weights are those of the theorems, and their {count claim.tokens.length "token"} are the \
    machine's run; it {if claim.halted then "has" else "has not"} halted after \
    {count (claim.generated / 2) "step"}, in {controlName named claim.result.state}"

end AttnProof.Explain
