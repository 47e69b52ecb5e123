import AttnProofBridge.Explain.Symbols
import AttnProofBridge.Kind
import AttnProofBridge.Read.StreamTrace
import AttnProofBridge.Read.Verdicts

/-! # The kinds `attnproof.symbols.trace` and `attnproof.symbols.judge` -/
namespace AttnProof.Kinds
open Source

def streamTrace : Kind where
  format := "attnproof.symbols.trace"
  version := 1
  soundness := ``Check.StreamTrace.check_sound
  module := `AttnProofBridge.Check.StreamTrace
  read root := (Read.streamTrace root).map fun trace =>
    { objection := none
      check _ := trace.check
      summary _ := Explain.streamTraceSummary trace
      fault _ := Explain.streamTraceFault trace
      source _ := pure ""
      beyondKernel := "a trace is checked by the compiled checker only" }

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
  module := `AttnProofBridge.Check.Verdicts
  read root := (Read.verdicts root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.verdictsSummary claim
      fault _ := Explain.verdictsFault claim
      source _ := verdictsSource claim
      beyondKernel := overLimit "the judging" (Read.judgingSteps claim) "steps" 5000 }

end AttnProof.Kinds
