import AttnProof.Forward.Checker.Check
import AttnProofBridge.Forward.Read.Operation

/-! # A claim as the program holds it, and what checking it will cost -/
namespace AttnProof.Forward

/-- What PyTorch computed for one operation's tensor. -/
structure Layer where
  name : String
  operation : Nat
  activation : Stored

structure Job where
  claim : Claim
  sizes : Array Nat
  layers : List Layer := []
  /-- Why to refuse, if a kind's theorem has another hypothesis, and that fails. -/
  objection : Option String := none
  /-- What the output is, in words, if it is one number. -/
  subject : Option String := none

def Operation.operands : Operation → List Nat
  | weight _ | given _ => []
  | view x .. | gather x _ | unary _ x | rowSum x _ | rmsNorm x .. | layerNorm x .. => [x]
  | concat x y _ | binary _ x y | embedding x y .. | linear x y .. | products x y ..
  | softmax x y _ => [x, y]
  | attention query key value bias visible .. => [query, key, value, bias, visible]

/-- About how many operations on big numbers it takes to make `size` entries. -/
def Operation.work (size : Nat) : Operation → Nat
  | weight _ | view .. => 1
  | linear _ _ inputs outputs => inputs * outputs * ((size / outputs + 7) / 8)
  | products _ _ _ inner _ | rowSum _ inner => 3 * size * inner
  | unary .. | softmax .. => 100 * size
  | attention _ _ _ _ _ heads _ =>
    size / heads.valueWidth * heads.keys * (3 * (heads.width + heads.valueWidth) + 100)
  | _ => 3 * size

namespace Job
variable (job : Job)

def works : Array Nat := job.claim.network.toArray.zipWith (·.work ·) job.sizes

/-- For each operation, those whose tensors it is the last to need. -/
def spent : Array (List Nat) := Id.run do
  let mut lastUse := Array.range job.sizes.size
  for (operation, k) in job.claim.network.zipIdx do
    lastUse := operation.operands.foldl (·.setIfInBounds · k) lastUse
  lastUse := job.claim.outputs.foldl (·.setIfInBounds ·.operation job.sizes.size) lastUse
  return lastUse.zipIdx.foldl (fun spent (last, k) => spent.modify last (k :: ·))
    (Array.replicate job.sizes.size [])

/-- The most balls that are held at one time. Weights, and views of them, take no room. -/
def peak : Nat := Id.run do
  let mut held : Array Nat := #[]
  let mut (now, most) := (0, 0)
  for ((operation, size), spent) in (job.claim.network.toArray.zip job.sizes).zip job.spent do
    let (room, scratch) := match operation with
      | .weight _ => (0, 0)
      | .view x .. => (if held.getD x 0 = 0 then 0 else size, 0)
      | .attention _ _ _ _ _ heads _ => (size, 3 * size / heads.valueWidth * heads.keys)
      | _ => (size, size)
    held := held.push room
    most := max most (now + room + scratch)
    now := now + room - (spent.map (held.getD · 0)).sum
  return most

def mostWork : Nat := 10 ^ 10
def mostHeld : Nat := 2 * 10 ^ 7

def withinLimits : Except String Unit := do
  if mostWork < job.works.sum then
    throw s!"the network takes {job.works.sum} steps to check, and the limit is {mostWork}. \
      Use a shorter input or a smaller batch."
  if mostHeld < job.peak then
    throw s!"the network holds {job.peak} numbers at one time, and the limit is {mostHeld}. \
      Use a shorter input or a smaller batch."

end Job
end AttnProof.Forward
