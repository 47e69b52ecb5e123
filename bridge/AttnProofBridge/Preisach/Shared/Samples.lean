import AttnProof.Preisach.Spec.Relay

/-! # What certificates of Preisach operators share -/
namespace AttnProof.Check
open Preisach

/-- Levels, and a matrix of weights whose part under the diagonal counts. -/
structure RelayGrid where
  levels : Array Rat
  weights : List (List Rat)

def RelayGrid.level (grid : RelayGrid) (i : Fin grid.levels.size) : Rat := grid.levels[i]

def RelayGrid.weight (grid : RelayGrid) : Mat Rat grid.levels.size grid.levels.size :=
  fun i j => (grid.weights.getD i []).getD j 0

def RelayGrid.measure (grid : RelayGrid) : Measure Rat Rat := gridMeasure grid.level grid.weight

/-- The levels strictly increase, and the matrix has a row and a column for each. -/
abbrev RelayGrid.WellFormed (grid : RelayGrid) : Prop :=
  (∀ i j, i < j → grid.level i < grid.level j) ∧ grid.weights.length = grid.levels.size ∧
    ∀ row ∈ grid.weights, row.length = grid.levels.size

/-- A history, and the stated output after each of its samples. -/
structure Samples where
  input : List Rat
  output : List Rat

/-- There is one output for each sample, and it is `right` for the history up to there. -/
def Samples.Satisfy (case : Samples) (right : List Rat → Rat → Prop) : Prop :=
  case.output.length = case.input.length ∧
    ∀ t, ∀ y ∈ case.output[t]?, right (case.input.take (t + 1)) y

end AttnProof.Check
