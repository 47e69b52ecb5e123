import AttnProof.Preisach.Spec.Relay
import AttnProof.Preisach.Spec.Stack

/-!
# The fast scan

This follows `hard_keys`, `link` and `hard_forward` in `attnproof.preisach.kernels`, and
`everett_table` in `attnproof.preisach.operator`.
-/
namespace AttnProof.Preisach

variable {T R : Type} [LE T] [LT T] [DecidableLE T] [DecidableLT T] [OrderedField R] {L : Nat}

def IncreasingLevels (levels : Fin L → T) : Prop := ∀ i j, i < j → levels i < levels j

/-- 2k + 1 on level k, and 2k between levels k − 1 and k. -/
def levelKey (levels : Fin L → T) (x : T) : Nat :=
  (List.finRange L).countP (levels · < x) + (List.finRange L).countP (levels · ≤ x)

/-- The weights under the diagonal, summed leftwards along each row and then down each column. -/
def everettTable (weights : Mat R L L) : List (List R) :=
  let rows := (List.finRange L).map fun i =>
    ((List.finRange L).map fun j => if j < i then weights i j else 0).scanr (· + ·) 0
  rows.scanl (List.zipWith (· + ·)) (List.replicate (L + 1) 0)

/-- The scan between two samples. At first its stack holds one minimum, at or under all keys. -/
structure Scan (R : Type) where
  /-- Keys with their outputs, the top first. -/
  entries : List (Nat × R)
  /-- Whether the top is a maximum. -/
  rising : Bool
  /-- The pushes and pops so far. -/
  operations : Nat

def Scan.start : Scan R := ⟨[(0, 0)], false, 0⟩

/-- How many entries `key` wipes: a pair for each extremum that it reaches. -/
def Scan.wiped (rising : Bool) (key : Nat) : List (Nat × R) → Nat
  | _ :: extremum :: rest => if Beyond rising extremum.1 key then 0 else wiped rising key rest + 2
  | _ => 0

/-- The output at `key`, from that of the entry under it. -/
def Scan.extend (table : List (List R)) (parent : Nat × R) (key : Nat) : R :=
  let enclosed := (table.getD ((max key parent.1 + 1) / 2) []).getD (min key parent.1 / 2) 0
  if key < parent.1 then parent.2 - enclosed else parent.2 + enclosed

/-- Pop the top if the input goes on in its direction, pop the wiped pairs, and push. -/
def Scan.step (table : List (List R)) (state : Scan R) (key : Nat) : Scan R :=
  let previous := (state.entries.headD (0, 0)).1
  let rising := if key = previous then state.rising else previous < key
  let replaced := if rising = state.rising then 1 else 0
  let pops := replaced + wiped rising key (state.entries.drop replaced)
  let kept := state.entries.drop pops
  { entries := (key, extend table (kept.headD (0, 0)) key) :: kept
    rising
    operations := state.operations + pops + 1 }

def Scan.output (state : Scan R) : R := (state.entries.headD (0, 0)).2

/-- The scan after the history `u`. -/
def scan (levels : Fin L → T) (weights : Mat R L L) (u : List T) : Scan R :=
  (u.map (levelKey levels)).foldl (Scan.step (everettTable weights)) .start

end AttnProof.Preisach
