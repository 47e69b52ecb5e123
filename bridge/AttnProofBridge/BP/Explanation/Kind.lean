import AttnProofBridge.BP.Explanation.Explain
import AttnProofBridge.BP.Query.Terms

/-! # The kind `attnproof.bp.explanation` -/
namespace AttnProof.Kinds
open Source

def explanation : Kind where
  format := "attnproof.bp.explanation"
  version := 1
  soundness := ``Check.Explanation.check_sound
  module := `AttnProofBridge.BP.Explanation.Check
  read root := (Read.explanation root).map fun file =>
    let claim := file.claim
    let (sums, maxima) := (file.order.variables .sum, file.order.variables .max)
    let prior := file.prior.variables .sum
    { objection := Explain.queryObjection file.toQueryFile <|>
        Explain.orderFault file.toQueryFile file.order claim.variables (maximises := true) <|>
        Explain.orderFault file.toQueryFile file.prior [] (maximises := false)
      check _ := claim.check file.ranks sums maxima prior
      summary _ := Explain.explanationSummary file
      fault _ := Explain.explanationFault file
      source _ := do
        let claim ← define "claim" "Check.Explanation" s!"⟨{← queryTerm claim.query}, \
          {← naturals claim.variables}, {← naturals claim.states}, {rational claim.weight}, \
          {rational claim.probability}⟩"
        return s!"{claim} {← naturals file.ranks} {← naturals sums} {← naturals maxima} \
          {← naturals prior}"
      beyondKernel := queryBeyondKernel claim.query (max file.order.entries file.prior.entries) }

end AttnProof.Kinds
