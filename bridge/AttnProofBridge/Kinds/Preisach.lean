import AttnProofBridge.Explain.Preisach
import AttnProofBridge.Kind
import AttnProofBridge.Read.Preisach

/-! # The kinds `attnproof.preisach.scan` and `attnproof.preisach.range` -/
namespace AttnProof.Kinds
open Source

private def gridTerm (grid : Check.RelayGrid) : Source String :=
  return s!"⟨⟨{← rationals grid.levels.toList}⟩, {← rows grid.weights}⟩"

private def casesTerm (cases : List Check.Samples) : Source String := do
  list "Check.Samples" <| ← cases.mapM fun case =>
    return s!"⟨{← rationals case.input}, {← rationals case.output}⟩"

private def beyondKernel (levels : Nat) (cases : List Check.Samples) : Option String :=
  overLimit "the grid" levels "levels" 32 <|>
    overLimit "the certificate" (Explain.sampleCount cases) "samples" 500

def scan : Kind where
  format := "attnproof.preisach.scan"
  version := 1
  soundness := ``Check.ScanOutputs.check_sound
  module := `AttnProofBridge.Check.Scan
  read root := (Read.scanOutputs root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.scanSummary claim
      fault _ := Explain.scanFault claim
      source _ := do
        define "claim" "Check.ScanOutputs"
          s!"⟨{rational claim.tolerance}, {← gridTerm claim.grid}, {← casesTerm claim.cases}⟩"
      beyondKernel := beyondKernel claim.grid.levels.size claim.cases }

private def rangeSource (claim : Check.RangeHeads) : Source String := do
  let heads ← claim.heads.mapM fun head =>
    return s!"⟨{rational head.input}, {rational head.bias}, {rational head.output}, \
      {← gridTerm head.grid}⟩"
  define "claim" "Check.RangeHeads"
    s!"⟨{← rationals claim.grid}, {← list "Check.GridHead" heads}, {← casesTerm claim.cases}⟩"

def range : Kind where
  format := "attnproof.preisach.range"
  version := 1
  soundness := ``Check.RangeHeads.check_sound
  module := `AttnProofBridge.Check.Range
  read root := (Read.rangeHeads root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rangeSummary claim
      fault _ := Explain.rangeFault claim
      source _ := rangeSource claim
      beyondKernel :=
        beyondKernel (claim.heads.foldl (max · ·.grid.levels.size) claim.grid.length) claim.cases }

end AttnProof.Kinds
