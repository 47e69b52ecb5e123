import AttnProofBridge.Core.Kind
import AttnProofBridge.Rank.Traces.Explain
import AttnProofBridge.Rank.Traces.Read

/-! # The kind `attnproof.rank.traces` -/
namespace AttnProof.Kinds
open Source

private def tracesSource (claim : Check.RankTraces) : Source String := do
  let curves ← claim.curves.mapM fun ⟨⟨a₁, a₂, a₃, a₄, a₆⟩, traces⟩ =>
    return s!"⟨⟨{a₁}, {a₂}, {a₃}, {a₄}, {a₆}⟩, {← integers traces}⟩"
  define "claim" "Check.RankTraces" s!"⟨{← list "Check.CurveTraces" curves}⟩"

def rankTraces : Kind where
  format := "attnproof.rank.traces"
  version := 1
  soundness := ``Check.RankTraces.check_sound
  module := `AttnProofBridge.Rank.Traces.Check
  read root := (Read.rankTraces root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rankTracesSummary claim
      fault _ := Explain.rankTracesFault claim
      source _ := tracesSource claim
      beyondKernel := overLimit "the certificate" (Explain.traceCount claim) "traces" 64 }

end AttnProof.Kinds
