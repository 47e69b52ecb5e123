import AttnProofBridge.Core.Kind
import AttnProofBridge.Rank.Head.Explain
import AttnProofBridge.Rank.Head.Read

/-! # The kind `attnproof.rank.head` -/
namespace AttnProof.Kinds
open Source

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
  module := `AttnProofBridge.Rank.Head.Check
  read root := (Read.rankHead root).map fun claim =>
    { objection := none
      check _ := claim.check
      summary _ := Explain.rankHeadSummary claim
      fault _ := Explain.rankHeadFault claim
      source _ := headSource claim
      beyondKernel := overLimit "the certificate" (claim.bound * claim.cases.length) "traces" 32 }

end AttnProof.Kinds
