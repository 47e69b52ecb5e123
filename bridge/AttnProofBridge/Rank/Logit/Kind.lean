import AttnProofBridge.Forward.Command
import AttnProofBridge.Rank.Logit.Read
import AttnProofBridge.Rank.Traces.Explain

/-! # The kind `attnproof.rank.logit` -/
namespace AttnProof.Kinds
open Forward

def rankLogit : FileKind where
  format := "attnproof.rank.logit"
  soundness := ``Check.RankLogit.check_sound
  read root := do
    let file ← Safetensors.read (← liftExcept (root.field "weights"))
    let claim ← liftExcept (Read.rankLogit file root)
    let ⟨a₁, a₂, a₃, a₄, a₆⟩ := claim.curve.equation
    let network := claim.network
    return {
      claim := network
      sizes := Term.sizes network.network
      objection := if claim.tracesAreRight then none else
        some ((Explain.curveFault claim.curve).getD "the traces are not those of the equation")
      subject := s!"the logit of rank 1 for the equation [{a₁},{a₂},{a₃},{a₄},{a₆}]" }

end AttnProof.Kinds
