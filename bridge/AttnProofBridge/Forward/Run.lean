import AttnProofBridge.Forward.Job

/-! # Running the checker at a precision that rises until it can decide -/
namespace AttnProof.Forward

/-- How far a layer's activations lie outside their enclosure, and how large the real ones get. -/
structure Departure where
  name : String
  distance : Rat
  size : Rat

def Layer.departure (layer : Layer) (bits : Nat) (real : Known) : Departure :=
  let (distance, size) := layer.activation.count.fold (init := (0, 0)) fun i _ (distance, size) =>
    let gap := (real.get bits i).sub (layer.activation.ball bits i)
    (max distance (gap.mid.natAbs - gap.rad), max size (real.get bits i).mid.natAbs)
  ⟨layer.name, mkRat distance (twoPow bits), mkRat size (twoPow bits)⟩

/-- The checker's own loop, with `watch` called after each operation. If that says to stop, the
result is the place of the operation. The type holds it to the pure loop. -/
def watched (advice : Advice) (watch : Nat → Known → IO Bool) :
    (network : List Operation) → (made : Array Known) →
      IO (Except Nat { result // result = network.foldl (step advice) made })
  | [], made => pure (.ok ⟨made, rfl⟩)
  | operation :: rest, made => do
    let k := made.size
    let next := step advice made operation
    if ← watch k (knownAt next k) then watched advice watch rest next else pure (.error k)

/-- One run that reached the end. -/
structure Finished (claim : Claim) where
  advice : Advice
  made : Array Known
  verdict : Verdict
  /-- So `check_sound` speaks of this verdict. -/
  proved : verdict = check claim advice

structure Attempt (claim : Claim) where
  bits : Nat
  /-- Or else the operation at which the enclosures grew too wide to be of use. -/
  result : Except Nat (Finished claim)
  departures : Array Departure

private def useful (bits : Nat) : Known → Bool
  | .stored .. => true
  | .balls entries => entries.all fun ball => ball.known && ball.rad.log2 < bits

def Job.attempt (job : Job) (bits : Nat) : IO (Attempt job.claim) := do
  let works := job.works
  let total := works.sum
  let done ← IO.mkRef 0
  let departures ← IO.mkRef #[]
  let watch (k : Nat) (new : Known) : IO Bool := do
    let before ← done.modifyGet fun before => (before, before + works.getD k 0)
    let percent := 100 * (← done.get) / total
    if 100 * before / total < percent then IO.eprintln s!"progress {percent} {bits}"
    for layer in job.layers do
      if layer.operation = k then departures.modify (·.push (layer.departure bits new))
    return useful bits new
  -- A layer that nothing else reads must last until it has been watched.
  let spent := job.spent.mapIdx fun k spent => spent.filter (· != k)
  let advice : Advice := ⟨bits, job.sizes, spent⟩
  let result := (← watched advice watch job.claim.network #[]).map fun ⟨made, same⟩ =>
    ⟨advice, made, judge job.claim bits made, by rw [same]; rfl⟩
  return ⟨bits, result, ← departures.get⟩

def mostBits : Nat := 4096

/-- Each layer loses about as many bits as the one before, so how far a run got tells how many the
whole network needs. -/
def Job.decide (job : Job) : IO (Attempt job.claim) := do
  let mut attempt ← job.attempt 96
  for _ in [:8] do
    let reached ← match attempt.result with
      | .ok finished => if finished.verdict = .undecided then pure job.sizes.size else break
      | .error k => pure (k + 1)
    if mostBits ≤ attempt.bits then break
    let needed := 64 + attempt.bits * job.sizes.size / reached
    attempt ← job.attempt (min mostBits (min (8 * attempt.bits) (max (2 * attempt.bits) needed)))
  return attempt

end AttnProof.Forward
