import AttnProof.Preisach.Spec.Scan

/-!
# The scan with no stack

This follows `hard_forward` in `attnproof.preisach.few_levels`. The keys and the table are those of
`Scan.lean`.
-/
namespace AttnProof.Preisach

variable {T R : Type} [LE T] [LT T] [DecidableLE T] [DecidableLT T] [OrderedField R] {L : Nat}

/-- The scan between two samples. -/
structure Diagonals (R : Type) where
  /-- For d = 1, 2, ..., how many of the relays from level j to level j + d are on. -/
  on : List Int
  /-- The last key. -/
  key : Nat
  /-- At 2k the output after the last rise past k levels, and at 2k + 1 that after the last fall
  which left k levels below. -/
  latest : Nat → R
  output : R

/-- Clamp every diagonal. Those that then lie on the bound reach as far as the key's parent. -/
def Diagonals.step (table : List (List R)) (state : Diagonals R) (key : Nat) : Diagonals R :=
  let most : Nat := key / 2
  let passed : Nat := (key + 1) / 2
  let falls := key < state.key ∧ 1 < key
  let on := (state.on.zipIdx 1).map fun (count, d) => min (max count (passed - d : Int)) most
  let reach := (on.zipIdx 1).countP fun (count, d) =>
    count = if falls then (most : Int) else (passed - d : Int)
  let low := if falls then most else passed - reach
  let enclosed := (table.getD (low + reach) []).getD low 0
  let bottom := 2 * low + 1
  let top := 2 * (low + reach)
  let output := if falls then state.latest top - enclosed else state.latest bottom + enclosed
  { on, key, output
    latest := fun place => if place = (if falls then bottom else top) then output
      else state.latest place }

/-- The scan on `width` diagonals after the history `u`. An earlier sequence left `stale`. -/
def diagonalScan (width : Nat) (stale : Nat → R) (levels : Fin L → T) (weights : Mat R L L)
    (u : List T) : Diagonals R :=
  (u.map (levelKey levels)).foldl (Diagonals.step (everettTable weights))
    ⟨List.replicate width 0, 0, stale, 0⟩

end AttnProof.Preisach
