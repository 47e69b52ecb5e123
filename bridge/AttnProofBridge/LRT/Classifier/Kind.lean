import AttnProofBridge.Forward.Command
import AttnProofBridge.LRT.Classifier.Read

/-! # The kind `attnproof.lrt.classifier` -/
namespace AttnProof.Kinds
open Forward

def classifierLogit : FileKind where
  format := "attnproof.lrt.classifier"
  soundness := ``Check.ClassifierLogit.check_sound
  read root := do
    let file ← Safetensors.read (← liftExcept (root.field "weights"))
    let claim ← liftExcept (Read.classifierLogit file root)
    let network := claim.network
    return {
      claim := network
      sizes := Term.sizes network.network
      subject := s!"the logit in every order of the {Explain.count claim.sample.labels.size "point"}" }

end AttnProof.Kinds
