import AttnProof.Preisach.Proofs.Scan

/-! # The fast scan is right, and takes linear time -/
namespace AttnProof.Preisach

variable {T R : Type} [LE T] [LT T] [DecidableLE T] [DecidableLT T] [OrderedField R] {L : Nat}

/-- `preisach.fast-scan` (not known to be in the paper; bears on its cost of inference).

After every history, on the grid or off it, the scan gives the sum over all relays. -/
theorem scan_equals_sum_over_relays [Std.IsLinearOrder T] [Std.LawfulOrderLT T]
    {levels : Fin L → T} (increasing : IncreasingLevels levels) (weights : Mat R L L)
    (u : List T) : (scan levels weights u).output = pal (gridMeasure levels weights) u :=
  ((Scan.invariant levels weights u).output (Scan.oddLevels_proper weights)).trans
    (Scan.pal_keys increasing weights u)

/-- `preisach.linear-time` (summary, on the cost of inference).

On n samples the scan makes at most 2n pushes and pops in all. -/
theorem scan_takes_linear_time (levels : Fin L → T) (weights : Mat R L L) (u : List T) :
    (scan levels weights u).operations ≤ 2 * u.length := by
  have holds := Scan.invariant levels weights u
  have cost := holds.cost
  have := List.length_pos_iff.mpr holds.nonempty
  rw [List.length_map] at cost
  omega

/-- `preisach.linear-time` (summary, on the cost of inference).

On L levels its stack never has more than 2L + 1 entries, the bottom one included. -/
theorem scan_stack_is_bounded (levels : Fin L → T) (weights : Mat R L L) (u : List T) :
    (scan levels weights u).entries.length ≤ 2 * L + 1 :=
  (Scan.invariant levels weights u).shaped.length_le

end AttnProof.Preisach
