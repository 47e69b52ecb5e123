import AttnProofBridge.Core.Explain.Words
import AttnProofBridge.Forward.Run

/-! # What the checker found, in words -/
namespace AttnProof.Forward
open Explain

variable {claim : Claim}

private def Finished.real (run : Finished claim) (output : Output) : Nat → Ball :=
  (knownAt run.made output.operation).get run.advice.bits

private def Finished.value (run : Finished claim) (output : Output) (i : Nat) : Rat :=
  mkRat (run.real output i).mid (twoPow run.advice.bits)

def Finished.summary (run : Finished claim) : String :=
  let weights := claim.network.map fun | .weight tensor => tensor.count | _ => 0
  let errors := claim.outputs.flatMap fun output =>
    (List.range output.values.size).map fun i => abs (run.value output i - output.values.getD i 0)
  let rows := (claim.outputs.map (·.largest.length)).sum
  let largest := claim.outputs.zipIdx.flatMap fun (output, k) => output.largest.map fun (row, column) =>
    s!"entry {column} in row {row}" ++ if claim.outputs.length = 1 then "" else s!" of output {k}"
  s!"over the real numbers, {count claim.network.length "operation"} on \
    {count weights.sum "weight"} give the {count errors.length "stated output"} to within \
    {decimal claim.tolerance 3}. The farthest is off by {decimal (errors.max?.getD 0) 2}, and the \
    check took {run.advice.bits} bits." ++
    if rows = 0 then "" else s!" Proved to be the largest of its row: {listing largest 4}."

/-- The first statement that is proved false. -/
def Finished.fault (run : Finished claim) : Option String :=
  claim.outputs.zipIdx.findSome? fun (output, k) =>
    let far (i : Nat) := (output.slack run.advice.bits claim.tolerance (run.real output) i).neg.positive
    let wrong := (List.range output.values.size).filter far
    let value := wrong.head?.map fun i =>
      s!"entry {i} of output {k} is stated as \
        {versus (output.values.getD i 0) "but over the real numbers it is" (run.value output i)}. \
        Of its {output.values.size} entries, {wrong.length} \
        {if wrong.length = 1 then "misses" else "miss"} the tolerance of {decimal claim.tolerance 3}."
    value <|> output.largest.findSome? fun pair => (List.range output.width).findSome? fun column =>
      if column ≠ pair.2 && (output.lead (run.real output) pair column).neg.nonnegative then
        s!"in row {pair.1} of output {k}, entry {pair.2} is stated to be the largest, but entry \
          {column} is at least as large."
      else none

/-- The verdict on a claim of one number, which `subject` names. -/
private def Finished.single (run : Finished claim) (subject : String) : Option String := do
  let output ← claim.outputs.head?
  let (stated, real) := (output.values.getD 0 0, run.value output 0)
  match run.verdict with
  | .accepted => s!"over the real numbers, {subject} is {decimal stated}, to within \
      {decimal claim.tolerance 3}. It is off by {decimal (abs (real - stated)) 2}."
  | .wrong => s!"wrong: {subject} is stated as {versus stated "but over the real numbers it is" real}. \
      The tolerance is {decimal claim.tolerance 3}."
  | .undecided => none

def Attempt.firstDeparture (attempt : Attempt claim) : String :=
  if attempt.departures.isEmpty then "" else
  match attempt.departures.find? (claim.tolerance < ·.distance) with
  | none => " PyTorch's stored activations are within the tolerance at every layer."
  | some layer => s!" PyTorch's activations first leave the proved enclosure by more than the \
      tolerance at {Read.excerpt layer.name}: by {decimal layer.distance 2}, where they reach \
      {decimal layer.size 2} in size."

def Attempt.message (attempt : Attempt claim) (subject : Option String) : String :=
  match attempt.result with
  | .error k => s!"could not decide: even with {attempt.bits} bits, operation {k} has no useful \
      enclosure. It may divide by 0, take the log of 0, have an id that is no row of its table, or \
      have an argument past the limit."
  | .ok run => (subject.bind run.single).getD <| match run.verdict with
    | .accepted => run.summary
    | .wrong => s!"wrong: {run.fault.getD "an output is not as stated."}{attempt.firstDeparture}"
    | .undecided => s!"could not decide: even with {attempt.bits} bits, an output is too near the \
        edge of the tolerance, or two entries are too near a tie."

end AttnProof.Forward
