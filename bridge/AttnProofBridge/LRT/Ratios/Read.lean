import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.LRT.Ratios.Check

/-! # Reading a certificate of log-likelihood ratios -/
namespace AttnProof.Read
open Check

private def point (case : Node) : Except String (List Rat) := do
  let x ← case.field "x"
  discard (x.extent "coordinate")
  x.list Node.fraction

private def meanCase (case : Node) : Except String MeanCase := do
  let x ← point case
  let likeX (key : String) := do
    (← case.field key).exactly x.length "coordinates, as in x" Node.fraction
  return ⟨← likeX "mu", ← likeX "shift", x, ← (← case.field "log_ratio").fraction⟩

private def varianceCase (case : Node) : Except String VarianceCase :=
  return ⟨← (← case.field "sigma_0").fraction, ← (← case.field "sigma_1").fraction, ← point case,
    ← (← case.field "log_ratio").fraction⟩

def ratios (root : Node) : Except String Ratios := do
  let tolerance ← (← root.field "tolerance").fraction
  let mean ← (← root.field "mean").list meanCase
  let variance ← (← root.field "variance").list varianceCase
  if mean.isEmpty && variance.isEmpty then root.fail "no case to check in 'mean' or 'variance'"
  return { tolerance, mean, variance }

end AttnProof.Read
