import AttnProof.BP.Proofs.CircuitValue
import AttnProofBridge.Core.Rows

/-! # A circuit and the numbers of its leaves, laid out as rows of 14 fractions -/
namespace AttnProof.Check.Internal
open BP

/-- `BP.token`, in fractions. -/
def tokenRow (position : Nat) (wire : Wire) (number : LogNumber Rat) : List Rat :=
  let bit (b : Bool) : Rat := if b then 1 else 0
  let (operation, left, right) : Option Operation × Nat × Nat := match wire with
    | .leaf => (none, position, position)
    | .gate operation left right => (some operation, left, right)
  [1, position, (position * position : Nat), left, right, bit (operation == some .sum),
    bit (operation == some .product), bit (operation == some .quotient), number.log,
    bit number.nonzero, 0, 0, 0, 0]

def layOut (circuit : Circuit) (numbers : List (LogNumber Rat)) : Rows :=
  numbers.zipIdx.map (fun (number, i) => tokenRow i .leaf number) ++
    (circuit.gates.zipIdx numbers.length).map fun ((operation, left, right), i) =>
      tokenRow i (.gate operation left right) ⟨0, false⟩

variable {R : Type} [ExpLogField R] {circuit : Circuit} {numbers : List (LogNumber Rat)}

def embedNumber (number : LogNumber Rat) : LogNumber R := ⟨ofRat number.log, number.nonzero⟩

theorem ofRat_tokenRow (position : Nat) (wire : Wire) (number : LogNumber Rat) (slot : Fin 14) :
    ofRat ((tokenRow position wire number).getD slot 0) =
      token position wire (embedNumber number : LogNumber R) slot := by
  rw [List.getD_eq_getElem?_getD, ← Option.getD_map ofRat, ← List.getElem?_map]
  cases wire
  all_goals
    simp only [tokenRow, List.map, ofRat_zero, ofRat_one, ofRat_natCast, apply_ite ofRat,
      Rat.natCast_mul, ofRat_mul]
    rw [List.getElem?_eq_getElem slot.isLt]
    rfl

theorem length_layOut (each : numbers.length = circuit.leaves.length) :
    (layOut circuit numbers).length = circuit.size := by
  simp [layOut, Circuit.size, each]

theorem matrix_layOut (each : numbers.length = circuit.leaves.length) :
    (layOut circuit numbers).matrix = tokens (R := R) circuit.size circuit.wire fun i =>
      embedNumber (numbers.getD i ⟨0, false⟩) := by
  funext ⟨i, inRange⟩ slot
  refine Eq.trans (congrArg (fun row : List Rat => (ofRat (row.getD slot 0) : R)) ?_)
    (ofRat_tokenRow _ _ _ slot)
  by_cases isLeaf : i < circuit.leaves.length
  · simp [layOut, Circuit.wire, List.getElem?_append_left, isLeaf, each]
  · have late := Nat.le_of_not_lt isLeaf
    have isGate : i - circuit.leaves.length < circuit.gates.length := by
      unfold Circuit.size at inRange
      omega
    simp [layOut, Circuit.wire, List.getElem?_append_right, isLeaf, each, late, isGate]

end AttnProof.Check.Internal
