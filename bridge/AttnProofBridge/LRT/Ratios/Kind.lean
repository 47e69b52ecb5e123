import AttnProofBridge.Core.Kind
import AttnProofBridge.LRT.Ratios.Explain
import AttnProofBridge.LRT.Ratios.Read

/-! # The kind `attnproof.lrt.ratios` -/
namespace AttnProof.Kinds
open Source

private def ratiosSource (claim : Check.Ratios) : Source String := do
  let mean ← claim.mean.mapM fun case => do
    return s!"⟨{← rationals case.μ}, {← rationals case.shift}, {← rationals case.x}, \
      {rational case.logRatio}⟩"
  let variance ← claim.variance.mapM fun case => do
    return s!"⟨{rational case.σ₀}, {rational case.σ₁}, {← rationals case.x}, \
      {rational case.logRatio}⟩"
  define "claim" "Check.Ratios" s!"⟨{rational claim.tolerance}, {← list "Check.MeanCase" mean}, \
    {← list "Check.VarianceCase" variance}⟩"

def ratios : Kind where
  format := "attnproof.lrt.ratios"
  version := 1
  soundness := ``Check.Ratios.check_sound
  module := `AttnProofBridge.LRT.Ratios.Check
  read root := (Read.ratios root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.ratiosSummary claim
      fault _ := Explain.ratiosFault claim
      source _ := ratiosSource claim }

end AttnProof.Kinds
