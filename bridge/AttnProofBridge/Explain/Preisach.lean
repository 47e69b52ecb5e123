import AttnProofBridge.Check.Range
import AttnProofBridge.Check.Scan
import AttnProofBridge.Explain.Enclosed

/-! # What to say of certificates of Preisach operators -/
namespace AttnProof.Explain
open Check Preisach

def sampleCount (cases : List Samples) : Nat := (cases.map (·.input.length)).sum

private def outOfOrder (place : String) (levels : List Rat) : Option String :=
  (levels.zip levels.tail).zipIdx.findSome? fun ((level, next), i) => if level < next then none else
    some s!"{place}[{i + 1}] is {decimal next}, which is not above the {decimal level} before it"

/-- Each stated output, beside what `value` reads from the state after its sample. -/
private def outputs {σ : Type} (cases : List Samples) (step : σ → Rat → σ) (start : σ)
    (value : σ → Rat) : List Enclosed :=
  cases.zipIdx.flatMap fun (case, i) =>
    (case.output.zip (case.input.scanl step start).tail).mapIdx fun t (stated, state) =>
      ⟨s!"cases[{i}].output[{t}]", stated, .point (value state)⟩

private def scanned (claim : ScanOutputs) : List Enclosed :=
  let table := everettTable claim.grid.weight
  outputs claim.cases (fun state x => state.step table (levelKey claim.grid.level x)) Scan.start
    Scan.output

def scanFault (claim : ScanOutputs) : Option String :=
  outOfOrder "levels" claim.grid.levels.toList <|>
    firstBeyond claim.tolerance "output" (scanned claim)

def scanSummary (claim : ScanOutputs) : String :=
  s!"{count claim.grid.levels.size "level"}, {count (sampleCount claim.cases) "sample"} in \
    {count claim.cases.length "case"}; outputs within {decimal claim.tolerance 3} \
    (largest error {decimal (largestError (scanned claim)) 2})"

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
  let ranges := outputs claim.cases Internal.widen none (·.elim 0 fun (low, high) => high - low)
  wrongHeads claim <|> offGrid claim <|> ranges.findSome? fun output =>
    differs output.place output.stated output.truth.lo

def rangeSummary (claim : RangeHeads) : String :=
  s!"2 heads give the range of every word over {count claim.grid.length "level"}; \
    {count (sampleCount claim.cases) "output"} in {count claim.cases.length "case"}, all exact"

end AttnProof.Explain
