import AttnProofBridge.Explain.Rank
import AttnProofBridge.Kind
import AttnProofBridge.Read.Rank

/-! # The kinds `attnproof.rank.traces` and `attnproof.rank.head` -/
namespace AttnProof.Kinds
open Source

private def integers (ns : List Int) : Source String := list "Int" (ns.map toString)

private def tracesSource (claim : Check.RankTraces) : Source String := do
  let curves ← claim.curves.mapM fun ⟨⟨a₁, a₂, a₃, a₄, a₆⟩, traces⟩ =>
    return s!"⟨⟨{a₁}, {a₂}, {a₃}, {a₄}, {a₆}⟩, {← integers traces}⟩"
  define "claim" "Check.RankTraces" s!"⟨{← list "Check.CurveTraces" curves}⟩"

def rankTraces : Kind where
  format := "attnproof.rank.traces"
  version := 1
  soundness := ``Check.RankTraces.check_sound
  module := `AttnProofBridge.Check.RankTraces
  read root := (Read.rankTraces root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rankTracesSummary claim
      fault _ := Explain.rankTracesFault claim
      source _ := tracesSource claim
      beyondKernel := overLimit "the certificate" (Explain.traceCount claim) "traces" 64 }

private def headSource (claim : Check.RankHead) : Source String := do
  let ⟨query, key, value, output⟩ := claim.weights
  let cases ← claim.cases.mapM fun case =>
    return s!"⟨{← integers case.traces}, {rational case.masked}, {rational case.unmasked}⟩"
  define "claim" "Check.RankHead" s!"⟨{rational claim.tolerance}, {claim.bound}, \
    {rational claim.gap}, {← rationals claim.direction}, {← rows claim.positions}, \
    ⟨{← rows query}, {← rows key}, {← rows value}, {← rows output}⟩, \
    {← list "Check.RankCase" cases}⟩"

def rankHead : Kind where
  format := "attnproof.rank.head"
  version := 1
  soundness := ``Check.RankHead.check_sound
  module := `AttnProofBridge.Check.RankHead
  read root := (Read.rankHead root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rankHeadSummary claim
      fault _ := Explain.rankHeadFault claim
      source _ := headSource claim
      beyondKernel := overLimit "the certificate" (claim.bound * claim.cases.length) "traces" 32 }

end AttnProof.Kinds
