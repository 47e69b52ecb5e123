import AttnProofBridge.Preisach.Range.Explain
import AttnProofBridge.Preisach.Range.Read
import AttnProofBridge.Preisach.Shared.Terms

/-! # The kind `attnproof.preisach.range` -/
namespace AttnProof.Kinds
open Source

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
  module := `AttnProofBridge.Preisach.Range.Check
  read root := (Read.rangeHeads root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rangeSummary claim
      fault _ := Explain.rangeFault claim
      source _ := rangeSource claim
      beyondKernel :=
        gridBeyondKernel (claim.heads.foldl (max · ·.grid.levels.size) claim.grid.length) claim.cases }

end AttnProof.Kinds
