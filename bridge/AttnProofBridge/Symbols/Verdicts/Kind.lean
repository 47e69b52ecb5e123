import AttnProofBridge.Core.Kind
import AttnProofBridge.Symbols.Verdicts.Explain
import AttnProofBridge.Symbols.Verdicts.Read

/-! # The kind `attnproof.symbols.judge` -/
namespace AttnProof.Kinds
open Source

private def characters (text : List Char) : Source String :=
  list "Char" (text.map fun c => s!"Char.ofNat {c.toNat}")

private def verdictsSource (claim : Check.Verdicts) : Source String := do
  let cases ← claim.cases.mapM fun case =>
    return s!"⟨{← characters case.formula}, {← characters case.answer}, {case.holds}⟩"
  define "claim" "Check.Verdicts" s!"⟨{← list "Check.JudgedCase" cases}⟩"

def verdicts : Kind where
  format := "attnproof.symbols.judge"
  version := 1
  soundness := ``Check.Verdicts.check_sound
  module := `AttnProofBridge.Symbols.Verdicts.Check
  read root := (Read.verdicts root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.verdictsSummary claim
      fault _ := Explain.verdictsFault claim
      source _ := verdictsSource claim
      beyondKernel := overLimit "the judging" (Read.judgingSteps claim) "steps" 5000 }

end AttnProof.Kinds
