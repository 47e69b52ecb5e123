import AttnProof.BP.Spec.Plan
import AttnProofBridge.BP.Weights.Check
import AttnProofBridge.Core.Source

/-! # The terms that more than one kind of certificate writes -/
namespace AttnProof.Source

def graphTerm (graph : BP.FactorGraph Rat) : Source String := do
  let factors ← graph.factors.mapM fun factor => do
    return s!"⟨{← naturals factor.scope}, {← rationals factor.entries}⟩"
  return s!"⟨{← naturals graph.sizes}, {← list "BP.Factor Rat" factors}⟩"

private def stepTerm : BP.Step → String
  | .factor i => s!".factor {i}"
  | .evidence v => s!".evidence {v}"
  | .multiply a b => s!".multiply {a} {b}"
  | .sumOut a v => s!".sumOut {a} {v}"

def planTerm (plan : BP.Plan) : Source String :=
  return s!"⟨{← list "BP.Step" (plan.steps.map stepTerm)}, {← naturals plan.outputs}, {plan.total}⟩"

def headTerm (head : Check.HeadWeights) : Source String :=
  return s!"⟨{← rows head.query}, {← rows head.key}, {← rows head.value}, {← rows head.output}⟩"

def weightsTerm (weights : Check.Weights) : Source String := do
  let heads ← weights.heads.mapM headTerm
  return s!"⟨{rational weights.sharpness}, {← list "Check.HeadWeights" heads}, \
    {← rows weights.gate}, {← rows weights.up}, {← rows weights.down}⟩"

end AttnProof.Source
