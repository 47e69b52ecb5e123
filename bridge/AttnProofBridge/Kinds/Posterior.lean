import AttnProofBridge.Explain.Posterior
import AttnProofBridge.Kind

/-! # The kind `attnproof.bp.posterior` -/
namespace AttnProof.Kinds
open Source

private def stepTerm : BP.Step → String
  | .factor i => s!".factor {i}"
  | .evidence v => s!".evidence {v}"
  | .multiply a b => s!".multiply {a} {b}"
  | .sumOut a v => s!".sumOut {a} {v}"

private def posteriorSource (claim : Check.Posterior) (plan : BP.Plan) : Source String := do
  let factors ← claim.graph.factors.mapM fun factor => do
    return s!"⟨{← naturals factor.scope}, {← rationals factor.entries}⟩"
  let claim ← define "claim" "Check.Posterior" <| "{ " ++ "\n    ".intercalate
    [s!"graph := ⟨{← naturals claim.graph.sizes}, {← list "BP.Factor Rat" factors}⟩",
      s!"evidence := {← list "Nat × Nat" (claim.evidence.map toString)}",
      s!"evidenceMass := {rational claim.evidenceMass}",
      s!"marginals := {← rows claim.marginals}",
      s!"floats := {← rows claim.floats}",
      s!"tolerance := {rational claim.tolerance}"] ++ " }"
  let plan ← define "plan" "BP.Plan"
    s!"⟨{← list "BP.Step" (plan.steps.map stepTerm)}, {← naturals plan.outputs}, {plan.total}⟩"
  return s!"{claim} {plan}"

def posterior : Kind where
  format := "attnproof.bp.posterior"
  version := 1
  soundness := ``Check.Posterior.check_sound
  module := `AttnProofBridge.Check.Posterior
  read root := (Read.posterior root).map fun file =>
    { -- A negative entry usually spoils its row too, and is the better clue.
      objection := (Explain.unnormalisedRow file).bind fun row =>
        Explain.together [row, Explain.negativeEntry file]
      check _ := file.claim.check file.plan
      summary _ := Explain.posteriorSummary file
      fault _ := Explain.posteriorFault file
      source _ := posteriorSource file.claim file.plan }

end AttnProof.Kinds
