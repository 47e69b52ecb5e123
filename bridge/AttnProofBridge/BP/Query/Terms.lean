import AttnProofBridge.BP.Query.Read
import AttnProofBridge.BP.Shared.Terms
import AttnProofBridge.Core.Kind

/-! # A query for the kernel -/
namespace AttnProof.Source

def queryTerm (query : BP.Query Rat) : Source String :=
  return s!"⟨{← graphTerm query.graph}, {← list "Nat × Nat" (query.interventions.map toString)}, \
    {← list "Nat × Nat" (query.observations.map toString)}, {← rows query.likelihoods}⟩"

/-- Why the kernel is not asked to form tables of this many `entries`, if it is not. -/
def queryBeyondKernel (query : BP.Query Rat) (entries : Nat) : Option String :=
  overLimit "the network" query.graph.sizes.length "variables" 60 <|>
    overLimit "the calculation" entries "table entries" 10000

end AttnProof.Source
