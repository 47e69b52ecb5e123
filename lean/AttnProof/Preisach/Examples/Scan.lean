import AttnProof.Preisach.Claims.Scan

/-! # A scan on the levels 10, 20 and 30 -/
namespace AttnProof.Preisach.Examples.Scan

def levels : Fin 3 → Nat := fun i => 10 * i.val + 10

/-- The three relays weigh 3, 6 and 7. The other entries must be ignored. -/
def weights : Mat Rat 3 3 := fun i j => (3 * i.val + j.val : Nat)

/-- A spiral that takes each key once, on the levels and between them. -/
def spiral : List Nat := [35, 10, 30, 15, 25, 20]

theorem table :
    everettTable weights = [[0, 0, 0, 0], [0, 0, 0, 0], [3, 0, 0, 0], [16, 7, 0, 0]] := by
  decide +kernel

theorem spiral_output : pal (gridMeasure levels weights) spiral = 9 :=
  (scan_equals_sum_over_relays (levels := levels) (by unfold IncreasingLevels; decide) weights
    spiral).symm.trans (by decide +kernel)

/-- The order of the levels matters. -/
theorem unsorted_levels_fail :
    (scan (levels ·.rev) weights [20]).output ≠ pal (gridMeasure (levels ·.rev) weights) [20] := by
  decide +kernel

/-- The bound on the stack is met. -/
theorem spiral_fills_stack : (scan levels weights spiral).entries.length = 7 :=
  Nat.le_antisymm (scan_stack_is_bounded levels weights spiral) (by decide +kernel)

/-- So is the bound on the time, once a sample under all levels has wiped the stack. -/
theorem wiping_costs_most : (scan levels weights (spiral ++ [5])).operations = 14 :=
  Nat.le_antisymm (scan_takes_linear_time levels weights (spiral ++ [5])) (by decide +kernel)

end AttnProof.Preisach.Examples.Scan
