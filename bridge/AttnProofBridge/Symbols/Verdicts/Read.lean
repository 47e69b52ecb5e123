import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.Symbols.Verdicts.Check

/-! # Reading the propositional judge's verdicts -/
namespace AttnProof.Read
open Check

private def maxLength := 1000

private def maxSymbols := 16

private def maxSteps := 200000000

/-- The formula's length, for each valuation of the symbols that the answer leaves open. -/
def judgingSteps (claim : Verdicts) : Nat :=
  List.sum <| claim.cases.map fun case =>
    let unset := (case.formula.filter fun c => c.isLower && c ∉ case.answer).eraseDups
    2 ^ unset.length * case.formula.length + case.answer.length

private def text (node : Node) : Except String (List Char) := do
  let text ← node.string
  if maxLength < text.length then
    node.fail s!"{text.length} characters, but the limit is {maxLength}"
  return text.toList

private def judgedCase (node : Node) : Except String JudgedCase := do
  let place ← node.field "formula"
  let formula ← text place
  let some parsed := Symbols.parse formula | place.expected "a formula in Polish notation"
  let symbols := parsed.symbols.eraseDups.length
  if maxSymbols < symbols then place.fail s!"{symbols} symbols, but the limit is {maxSymbols}"
  let verdict ← node.field "holds"
  let .boolean holds := verdict.json | verdict.expected "true or false"
  return ⟨formula, ← text (← node.field "answer"), holds⟩

def verdicts (root : Node) : Except String Verdicts := do
  let cases ← root.field "cases"
  discard (cases.extent "case")
  let claim := Verdicts.mk (← cases.list judgedCase)
  let steps := judgingSteps claim
  if maxSteps < steps then cases.fail s!"judging takes {steps} steps, but the limit is {maxSteps}"
  return claim

end AttnProof.Read
