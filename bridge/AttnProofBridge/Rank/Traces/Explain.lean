import AttnProofBridge.Core.Explain.Words
import AttnProofBridge.Rank.Traces.Check

/-! # What to say of a certificate of curves' traces -/
namespace AttnProof.Explain
open Check

def traceCount (claim : RankTraces) : Nat := (claim.curves.map (·.traces.length)).sum

def curveFault (curve : CurveTraces) : Option String :=
  curve.traces.zipIdx.findSome? fun (stated, j) =>
    let right := curve.equation.trace (j + 1)
    if stated = right then none
    else s!"traces[{j}] is {stated}, but a_{j + 1} of the equation is {right}"

def rankTracesFault (claim : RankTraces) : Option String :=
  claim.curves.zipIdx.findSome? fun (curve, i) => (curveFault curve).map (s!"curves[{i}].{·}")

def rankTracesSummary (claim : RankTraces) : String :=
  s!"{count claim.curves.length "curve"}, {count (traceCount claim) "trace"}, all exact"

end AttnProof.Explain
