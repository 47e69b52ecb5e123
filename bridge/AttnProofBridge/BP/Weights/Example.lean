import AttnProofBridge.BP.Weights.Check

/-! # Weights that are accepted, and some that are not -/
namespace AttnProof.Check.Examples

/-- A row of width 14 with the given entries, and zero elsewhere. -/
def sparseRow (entries : List (Nat × Rat)) : List Rat :=
  (List.range 14).map fun column => (entries.lookup column).getD 0

/-- A head written out by hand: it follows `pointer` and writes from slot `target` on. -/
def writtenHead (pointer target : Nat) : HeadWeights where
  query := [sparseRow [(pointer, 2)], sparseRow [(0, -1)]]
  key := [sparseRow [(1, 1)], sparseRow [(2, 1)]]
  value := [sparseRow [(8, 1)], sparseRow [(9, 1)]]
  output := ((List.replicate 14 [0, 0]).set target [1, 0]).set (target + 1) [0, 1]

def weights : Weights :=
  { Weights.constructed with sharpness := 1024, heads := [writtenHead 3 10, writtenHead 4 12] }

theorem weights_valid : weights.Valid := Weights.check_sound (by decide +kernel)

/-- Both heads fetch the left operand. -/
def oneSided : Weights := { weights with heads := [writtenHead 3 10, writtenHead 3 12] }

theorem oneSided_refused : oneSided.check = false := by decide +kernel

end AttnProof.Check.Examples
