import AttnProofBridge.Core.Explain.Enclosed
import AttnProofBridge.Symbols.StreamTrace.Check

/-! # What to say of a forward pass with streams -/
namespace AttnProof.Explain
open Check Symbols

/-- The worst coordinate of each vector. -/
private def vectors {d : Nat} (place : String) (stated exact : Sequence Rat d) : List Enclosed :=
  (stated.zip exact).zipIdx.filterMap fun ((x, y), i) =>
    (((List.finRange d).map fun c => (c, abs (x c - y c))).maxOn? (·.2)).map fun (c, _) =>
      ⟨s!"{place}[{i}][{c}]", x c, .point (y c)⟩

private def logits (trace : StreamTrace) : List (String × Option Rat × Option Rat) :=
  trace.logits.zipIdx.flatMap fun (row, i) =>
    row.mapIdx fun id stated => (s!"logits[{i}][{id}]", stated, trace.logit i id)

private def numbers (trace : StreamTrace) : List Enclosed :=
  let embedded (key : String) (side : Side) := (streamsOf trace.streams).zipIdx.flatMap
    fun (stream, i) => vectors s!"{key}[{i}]" (trace.byName (trace.embedded side) stream)
      (trace.embedding side stream)
  embedded "source_embedded" .source ++ embedded "target_embedded" .target ++
  (trace.fusions.zipIdx.flatMap fun (stated, i) =>
    vectors s!"fusions[{i}].fused" stated.fused (trace.fusion stated)) ++
  (logits trace).filterMap fun (place, stated, exact) => return ⟨place, ← stated, .point (← exact)⟩

private def wrongStreams (trace : StreamTrace) : Option String :=
  let symbols := symbolsOf (trace.tokens .source)
  if trace.streams.Perm symbols then none else
    s!"streams is [{listing (trace.streams.map toString)}], \
      but the source's symbols are [{listing (symbols.map toString)}]"

private def shortRow (trace : StreamTrace) : Option String :=
  let needed := (trace.ids .source ++ trace.ids .target).foldl (max · <| · + 1) trace.fixedTokens
  (trace.logits.zipIdx.find? (·.1.length < needed)).map fun (row, i) =>
    s!"logits[{i}] has {count row.length "id"}, but {needed} are in use"

private def wrongNull (trace : StreamTrace) : Option String :=
  (logits trace).findSome? fun
    | (place, some stated, none) => s!"{place} is {decimal stated}, but that symbol has no stream"
    | (place, none, some exact) => s!"{place} is null, true {decimal exact}"
    | _ => none

def streamTraceFault (trace : StreamTrace) : Option String :=
  wrongStreams trace <|> together
    [firstBeyond trace.tolerance "place" (numbers trace), shortRow trace, wrongNull trace]

def streamTraceSummary (trace : StreamTrace) : String :=
  s!"{count (streamsOf trace.streams).length "stream"}, {count trace.fusions.length "fusion"}; \
    embedding, fusion and logits within {decimal trace.tolerance 3} \
    (largest error {decimal (largestError (numbers trace)) 2}). This shows little: \
    a stream trace holds no layer's weights, and so does not show that any model made it."

end AttnProof.Explain
