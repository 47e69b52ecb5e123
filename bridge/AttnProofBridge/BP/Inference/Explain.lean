import AttnProofBridge.BP.Inference.Read
import AttnProofBridge.BP.Model.Explain
import AttnProofBridge.BP.Posterior.Explain

/-! # What to say of a posterior certificate of version 2 -/
namespace AttnProof.Explain
open BP Read Check.Internal Wiring

variable (file : InferenceFile)

/-- The prompt as a model certificate would have it, where evidence leaves the logarithms at 0. -/
private def asModel : ModelFile :=
  let logs := file.circuit.leaves.zipWith (ys := file.numbers) fun leaf number =>
    if leaf matches .entry .. then number.log else 0
  ⟨file.network, file.weights,
    ⟨file.claim.graph, file.claim.weights, file.circuit, file.total, logs, file.gap⟩⟩

private def wrongCoordinate : Option String :=
  (file.claim.prompt.zip (layOut file.circuit file.numbers)).zipIdx.findSome?
    fun ((row, right), i) =>
    ((row.zip right).zipIdx.find? fun ((stated, right), _) => stated != right).map
      fun ((stated, right), slot) =>
        s!"token {i}, coordinate {slot} is {versus stated "the layout needs" right}"

private def wrongNumber : Option String :=
  let tables := entryTables file.claim.graph
  let rows := SkipList.ofList file.claim.likelihoods
  (file.circuit.leaves.zip file.numbers).zipIdx.findSome? fun ((leaf, number), i) =>
    let value := leafValue tables rows leaf
    if standsFor file.gap value number then none else
    let source := if leaf matches .indicator .. then "the evidence" else "the network"
    s!"token {i} is {leafName (asModel file) leaf}, to which {source} gives the weight \
      {decimal value}, but it holds the log {decimal number.log 17} \
        and the flag {number.nonzero.toNat}"

private def wrongPosterior : Option String := do
  let claim := file.claim.posterior file.claim.tolerance
  let plan := planWithLikelihoods file.claim.graph file.network.plan
  if (← infer claim.graph [] plan).1 = 0 then "the evidence has probability zero"
  else wrongAnswer ⟨{ file.network with plan }, claim⟩

private def drift : Rat := (file.hints (Found.layout {})).drift

private def noRoom : Option String :=
  let error := largestGap file.claim.floats file.claim.marginals
  if error + drift file ≤ file.claim.tolerance then none else
  s!"the tolerance {decimal file.claim.tolerance 3} has no room for the floats' error of \
    {decimal error 2} and the {decimal (drift file) 2} that log_tolerance and softmax may add"

def inferenceFault : Option String :=
  negativeLikelihood file.network.labels file.claim.likelihoods <|> wrongCoordinate file <|>
    modelFault (asModel file) <|> wrongNumber file <|> wrongPosterior file <|> noRoom file

def inferenceSummary : String :=
  let claim := file.claim
  inWords file.network
    (headline := s!"the answer is the transformer's and the network's, to within \
      {decimal claim.tolerance 3}")
    (evidence := evidenceLines file.network.labels claim.likelihoods)
    (question := file.question) (floats := claim.floats)
    (tolerance := s!"{decimal claim.tolerance 3}, for each probability")
    (transformer := s!"the constructed weights on {count claim.prompt.length "token"}, \
      {count claim.passes "layer"}, softmax at sharpness {decimal claim.weights.sharpness}")

end AttnProof.Explain
