import AttnProofBridge.BP.SigmoidTrace.Check
import AttnProofBridge.Core.Explain.Enclosed

/-! # What to say of a trace of a sigmoid transformer -/
namespace AttnProof.Explain
open Check Check.Internal

/-- Everything that one layer states, beside its enclosure. -/
private structure Findings where
  /-- The first gathered value that has no log-odds. -/
  outside : Option String
  coordinates : List Enclosed
  edges : List Enclosed

private def outside (place : String) (gathered : Interval) : Option String :=
  if (encloseLogit gathered).isSome then none else
    let verdict :=
      if gathered.hi ≤ 0 || 1 ≤ gathered.lo then "is not" else "cannot be shown to lie"
    some s!"{place} gathers {decimal ((gathered.lo + gathered.hi) / 2)}, which {verdict} \
      strictly between 0 and 1"

private def findings (trace : SigmoidTrace) (l : Fin trace.layers.length) : Findings :=
  let layer := trace.layers[l].layer Rat
  let heads := Vector.ofFn (encloseHead layer (trace.before l))
  let tokens := List.finRange trace.tokens
  { outside := tokens.findSome? fun i => (List.finRange 2).findSome? fun h =>
      outside s!"layer {l.val + 1}, token {i}, head {h}" heads[h][i].gathered
    coordinates := tokens.flatMap fun i =>
      let next := encloseNext layer (trace.before l i) heads[0][i].gathered heads[1][i].gathered
      next.toList.flatMap fun token => (List.finRange trace.width).map fun c =>
        ⟨s!"layer {l.val + 1}, token {i}, coordinate {c}", trace.before (l + 1) i c, token[c]⟩
    edges := tokens.flatMap fun i => (List.finRange 2).flatMap fun h => tokens.map fun j =>
      ⟨s!"layer {l.val + 1}, head {h}, the weight of token {i} on token {j}",
        (ofHead trace.layers[l].graph h).matrix i j, heads[h][i].weights[j]⟩ }

/-- The first layer that is wrong. A wrong stream usually spoils the next layer too. -/
def sigmoidTraceFault (trace : SigmoidTrace) : Option String :=
  (List.finRange trace.layers.length).findSome? fun l =>
    let found := findings trace l
    together [found.outside, firstBeyond trace.tolerance "coordinate" found.coordinates,
      firstBeyond trace.tolerance "edge weight" found.edges]

def sigmoidTraceSummary (trace : SigmoidTrace) : String :=
  let numbers := (List.finRange trace.layers.length).flatMap fun l =>
    let found := findings trace l
    found.coordinates ++ found.edges
  s!"{count trace.layers.length "layer"} on {count trace.tokens "token"} of width {trace.width}; \
    streams, rounds and edge weights within {decimal trace.tolerance 3} \
    (largest error {decimal (largestError numbers) 2})"

end AttnProof.Explain
