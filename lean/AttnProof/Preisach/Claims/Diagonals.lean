import AttnProof.Preisach.Proofs.Diagonals

/-! # The scan with no stack is right -/
namespace AttnProof.Preisach

variable {T R : Type} [LE T] [LT T] [DecidableLE T] [DecidableLT T] [OrderedField R] {L : Nat}

/-- `preisach.diagonal-scan` (not in the paper; bears on its cost of inference).

With at least as many diagonals as levels, the scan with no stack gives the sum over all relays,
after every history. Of what an earlier sequence left, it reads one zero alone. -/
theorem diagonal_scan_equals_sum_over_relays [Std.IsLinearOrder T] [Std.LawfulOrderLT T]
    {levels : Fin L → T} (increasing : IncreasingLevels levels) (weights : Mat R L L) {width : Nat}
    (wide : L ≤ width) {stale : Nat → R} (zero : stale 1 = 0) (u : List T) :
    (diagonalScan width stale levels weights u).output = pal (gridMeasure levels weights) u := by
  rw [← Scan.pal_keys increasing, ← Diagonals.weightOf_counts]
  exact ((Diagonals.Invariant.start zero).foldl wide
    (List.forall_mem_map.mpr fun x _ => Scan.levelKey_le levels x)).output

end AttnProof.Preisach
