import AttnProofBridge.Core.Explain.Enclosed
import AttnProofBridge.LRT.Ratios.Check

/-! # What to say of a certificate of log-likelihood ratios -/
namespace AttnProof.Explain
open Check

private def logRatios (claim : Ratios) : List Enclosed :=
  (claim.mean.mapIdx fun i case => ⟨s!"mean[{i}].log_ratio", case.logRatio, case.enclose⟩) ++
    claim.variance.zipIdx.filterMap fun (case, i) =>
      case.enclose.map (⟨s!"variance[{i}].log_ratio", case.logRatio, ·⟩)

private def wrongDeviation (claim : Ratios) : Option String :=
  claim.variance.zipIdx.findSome? fun (case, i) =>
    [case.σ₀, case.σ₁].zipIdx.findSome? fun (σ, label) => if 0 < σ then none else
      some s!"variance[{i}].sigma_{label} is {decimal σ}, but a standard deviation is positive"

def ratiosFault (claim : Ratios) : Option String :=
  together [wrongDeviation claim, firstBeyond claim.tolerance "log ratio" (logRatios claim)]

def ratiosSummary (claim : Ratios) : String :=
  s!"{count claim.mean.length "mean case"}, {count claim.variance.length "variance case"}; \
    log ratios within {decimal claim.tolerance 3} \
    (largest error {decimal (largestError (logRatios claim)) 2})"

end AttnProof.Explain
