import AttnProofBridge.Core.Read.Shaped
import AttnProofBridge.Symbols.StreamTrace.Check

/-! # Reading a forward pass of the symbol-invariant transformer -/
namespace AttnProof.Read
open Check Symbols

private def maxLength := 256

private def maxWidth := 512

private def maxIds := 4096

/-- Of the products in the logits, and apart from that of the entries that are fused. -/
private def maxOperations := 2000000

/-- Every double has a denominator of at most 1,075 bits, and so has every sum of doubles. -/
private def maxDenominatorBits := 2048

private def bounded (node : Node) (what : String) (limit : Nat) : Except String Nat := do
  let count ← node.extent what
  if limit < count then node.fail s!"{count} {what}s, but the limit is {limit}"
  return count

private def tokenId (node : Node) : Except String Nat := do
  let id ← node.natural
  if id < maxIds then return id else node.expected s!"an id below {maxIds}"

private def tokenIds (node : Node) : Except String (List Nat) := do
  discard (bounded node "token" maxLength)
  node.list tokenId

private def summable (node : Node) (numbers : List Rat) : Except String Unit :=
  discard <| numbers.foldlM (init := 1) fun common number =>
    let common := if common % number.den = 0 then common else Nat.lcm common number.den
    if common.log2 < maxDenominatorBits then pure common
    else node.fail s!"the common denominator has more than {maxDenominatorBits} bits"

private def side (node : Node) : Except String Side := do
  match ← node.string with
  | "source" => return .source
  | "target" => return .target
  | _ => node.expected "'source' or 'target'"

private def logit (node : Node) : Except String (Option Rat) :=
  if node.json matches .null then pure none else some <$> node.fraction

def streamTrace (root : Node) : Except String StreamTrace := do
  let fixedTokens ← tokenId (← root.field "fixed_tokens")
  let table ← root.field "table"
  let widths ← table.exactly (fixedTokens + 2) "rows, the fixed tokens and two more"
    (bounded · "coordinate" maxWidth)
  let d := widths.headD 0
  let rows ← table.matrix (fixedTokens + 2) d
  summable table rows.flatten
  let ids := bySide (← tokenIds (← root.field "source")) (← tokenIds (← root.field "target"))
  let streams ← (← root.field "streams").list tokenId
  let count := max 1 streams.length
  let fusions ← root.field "fusions"
  let operations := count * d * max ((ids .target).length * (fixedTokens + 1))
    ((← fusions.items).length * max (ids .source).length (ids .target).length)
  if maxOperations < operations then
    root.fail s!"the check takes {operations} operations, but the limit is {maxOperations}"
  let sequences (node : Node) (side : Side) : Except String (List (Sequence Rat d)) := do
    let found ← node.exactly count "streams" (·.matrix (ids side).length d)
    summable node found.flatten.flatten
    return found.map (sequenceOf d)
  return {
    d, fixedTokens, ids, streams
    tolerance := ← (← root.field "tolerance").fraction
    rows := sequenceOf d rows
    embedded := bySide (← sequences (← root.field "source_embedded") .source)
      (← sequences (← root.field "target_embedded") .target)
    fusions := ← fusions.list fun node => do
      let side ← side (← node.field "side")
      return ⟨side, ← sequences (← node.field "apart") side,
        sequenceOf d (← (← node.field "fused").matrix (ids side).length d)⟩
    directions := ← sequences (← root.field "directions") .target
    scale := ← (← root.field "scale").fraction
    logits := ← (← root.field "logits").exactly (ids .target).length
      "rows, one for each token of the target" fun row => do
        discard (bounded row "logit" maxIds)
        row.list logit }

end AttnProof.Read
