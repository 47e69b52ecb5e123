import AttnProofBridge.BP.Trace.Check
import AttnProofBridge.Core.Explain.Enclosed

/-! # What to say of a trace certificate -/
namespace AttnProof.Explain
open Check Internal.Pass

private def slotNames : Vector String 14 := #v["one", "position", "square", "leftPointer",
  "rightPointer", "isSum", "isProduct", "isQuotient", "log", "flag", "leftLog", "leftFlag",
  "rightLog", "rightFlag"]

/-- The first coordinate that certainly differs, or else the first that is not certainly right. -/
private def passFault (n : Nat) (tolerance : Rat) (before after : Rows) : Option String :=
  let before := toArrays before
  let after := toArrays after
  let survey := survey (tokensOf n before)
  let wrong : List Enclosed := (List.finRange n).flatMap fun i =>
    let truth := enclose (tokensOf n before) survey i
    (List.finRange 14).filterMap fun slot =>
      let stated := tokensOf n after i slot
      if truth[slot].within tolerance stated then none
      else some ⟨s!"token {i}, coordinate {slotNames[slot]}", stated, truth[slot]⟩
  let (certain, unsettled) := wrong.partition fun { stated, truth, .. } =>
    stated + tolerance < truth.lo || truth.hi < stated - tolerance
  -- The heads' slack would otherwise show a true zero as `7.9e-31`.
  let tidy (number : Enclosed) :=
    if number.truth.within (tolerance / 10 ^ 10) 0 then { number with truth := .point 0 }
    else number
  firstBeyond tolerance "coordinate" (certain.map tidy ++ unsettled)

def traceFault (trace : Trace) : Option String :=
  ((trace.streams.zip trace.streams.tail).zipIdx 1).findSome? fun ((before, after), layer) =>
    (passFault trace.tokens trace.tolerance before after).map (s!"layer {layer}, {·}")

def traceSummary (trace : Trace) : String :=
  s!"{count (trace.streams.length - 1) "layer"} of softmax attention on \
    {count trace.tokens "token"}; every coordinate within {decimal trace.tolerance 3}"

end AttnProof.Explain
