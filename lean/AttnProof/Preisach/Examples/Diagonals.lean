import AttnProof.Preisach.Claims.Diagonals
import AttnProof.Preisach.Examples.Scan

/-! # The scan with no stack on the levels 10, 20 and 30 -/
namespace AttnProof.Preisach.Examples.Diagonals

open Examples.Scan (levels weights spiral)

/-- Zero in place 1, and nowhere else. -/
def stale : Nat → Rat := fun place => 100 * place - 100

theorem spiral_output : pal (gridMeasure levels weights) spiral = 9 :=
  (diagonal_scan_equals_sum_over_relays (levels := levels) (by unfold IncreasingLevels; decide)
    weights (Nat.le_refl 3) (stale := stale) (by decide +kernel) spiral).symm.trans
    (by decide +kernel)

/-- One diagonal too few fails, although the last one holds no relay. -/
theorem too_few_diagonals_fail :
    (diagonalScan 2 stale levels weights [35]).output ≠ pal (gridMeasure levels weights) [35] := by
  decide +kernel

/-- The one zero is needed. -/
theorem stale_start_fails : (diagonalScan 3 (fun _ => 1) levels weights [35]).output ≠
    pal (gridMeasure levels weights) [35] := by
  decide +kernel

end AttnProof.Preisach.Examples.Diagonals
