import AttnProofBridge.Preisach.Range.Check
import AttnProofBridge.Preisach.Shared.Explain

/-! # What to say of a certificate of the range heads -/
namespace AttnProof.Explain
open Check Preisach

private def differs (place : String) (stated right : Rat) : Option String :=
  if stated = right then none else some s!"{place} is {versus stated "expected" right}"

/-- `image` is the grid under the head's signal, ascending. -/
private def wrongHead (place : String) (head : GridHead) (sign : Rat) (image : List Rat) :
    Option String :=
  let levels := head.grid.levels.toList
  let rises := 0 :: (risingLatches 0 0 image).map (·.2)
  differs s!"{place}.input" head.input sign <|> differs s!"{place}.bias" head.bias 0 <|>
  differs s!"{place}.output" head.output 1 <|> outOfOrder s!"{place}.levels" levels <|>
  (if levels.length = image.length + 1 then none else
    some s!"{place} has {count levels.length "level"}, expected {image.length + 1}: one below its \
      inputs, then one for each point of the grid") <|>
  ((levels.tail.zip image).zipIdx 1).findSome?
    (fun ((stated, right), i) => differs s!"{place}.levels[{i}]" stated right) <|>
  (head.grid.weights.zip rises).zipIdx.findSome? fun ((row, rise), i) =>
    (row.take i).zipIdx.findSome? fun (stated, j) =>
      differs s!"{place}.measure[{i}][{j}]" stated (if j = 0 then rise else 0)

private def wrongHeads (claim : RangeHeads) : Option String :=
  if claim.headsAreRight then none else
  outOfOrder "grid" claim.grid <|>
  (claim.heads.zip [(1, claim.grid), (-1, (claim.grid.map (-·)).reverse)]).zipIdx.findSome?
    fun ((head, sign, image), h) => wrongHead s!"heads[{h}]" head sign image

private def offGrid (claim : RangeHeads) : Option String :=
  claim.cases.zipIdx.findSome? fun (case, i) => case.input.zipIdx.findSome? fun (x, t) =>
    if x ∈ claim.grid then none else some s!"cases[{i}].input[{t}] is {decimal x}, off the grid"

def rangeFault (claim : RangeHeads) : Option String :=
  let ranges := statedOutputs claim.cases Internal.widen none (·.elim 0 fun (low, high) => high - low)
  wrongHeads claim <|> offGrid claim <|> ranges.findSome? fun output =>
    differs output.place output.stated output.truth.lo

def rangeSummary (claim : RangeHeads) : String :=
  s!"2 heads give the range of every word over {count claim.grid.length "level"}; \
    {count (sampleCount claim.cases) "output"} in {count claim.cases.length "case"}, all exact"

end AttnProof.Explain
