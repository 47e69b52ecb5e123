import AttnProof.Foundation.Sum

/-!
# Our reading of extremal first-order logic (EFO)

It is first-order logic with sums, in which the positions are the turning points of the history.
The same formulas can also be read over all the samples.
-/
namespace AttnProof.Preisach.Efo

variable {R : Type} [OrderedField R]

/-- The first sample, the peaks and valleys, and the last sample. Repeats count once. -/
def turningPoints : List R → List R
  | [] => []
  | [a] => [a]
  | [a, b] => if a = b then [a] else [a, b]
  | a :: b :: c :: rest =>
    if a < b ∧ c < b ∨ b < a ∧ b < c then a :: turningPoints (b :: c :: rest)
    else turningPoints (a :: c :: rest)
termination_by u => u.length

mutual

/-- A formula with `n` free positions. A binder's position is number 0, and the others move up. -/
inductive Formula (R : Type) : Nat → Type where
  | atLeast {n : Nat} (i : Fin n) (threshold : R) : Formula R n
  | atMost {n : Nat} (i : Fin n) (threshold : R) : Formula R n
  | before {n : Nat} (i j : Fin n) : Formula R n
  | le {n : Nat} (s t : Term R n) : Formula R n
  | not {n : Nat} (φ : Formula R n) : Formula R n
  | and {n : Nat} (φ ψ : Formula R n) : Formula R n
  | ex {n : Nat} (φ : Formula R (n + 1)) : Formula R n

/-- A number that depends on `n` free positions. -/
inductive Term (R : Type) : Nat → Type where
  | const {n : Nat} (c : R) : Term R n
  | add {n : Nat} (s t : Term R n) : Term R n
  | scale {n : Nat} (c : R) (t : Term R n) : Term R n
  | sum {n : Nat} (guard : Formula R (n + 1)) (t : Term R (n + 1)) : Term R n

end

mutual

/-- The truth of a formula over the list `u`, with its free positions at `place`. -/
def Formula.holdsAt (u : List R) {n : Nat} (place : Fin n → Fin u.length) : Formula R n → Bool
  | .atLeast i threshold => threshold ≤ u[place i]
  | .atMost i threshold => u[place i] ≤ threshold
  | .before i j => place i < place j
  | .le s t => s.valueAt u place ≤ t.valueAt u place
  | .not φ => !φ.holdsAt u place
  | .and φ ψ => φ.holdsAt u place && ψ.holdsAt u place
  | .ex φ => (List.finRange u.length).any fun i => φ.holdsAt u (Fin.cases i place)

def Term.valueAt (u : List R) {n : Nat} (place : Fin n → Fin u.length) : Term R n → R
  | .const c => c
  | .add s t => s.valueAt u place + t.valueAt u place
  | .scale c t => c * t.valueAt u place
  | .sum guard t => ∑ i < u.length,
    if guard.holdsAt u (Fin.cases i place) then t.valueAt u (Fin.cases i place) else 0

end

/-- The truth of a sentence over a list. In EFO the list is `turningPoints` of the history, and in
plain first-order logic it is the history. -/
def Formula.holds (φ : Formula R 0) (u : List R) : Bool := φ.holdsAt u Fin.elim0

/-- The value of a closed term over a list. -/
def Term.value (t : Term R 0) (u : List R) : R := t.valueAt u Fin.elim0

/-- The formula compares no numeric terms, so it has no sums. -/
def Formula.firstOrder {n : Nat} : Formula R n → Bool
  | .atLeast .. | .atMost .. | .before .. => true
  | .le .. => false
  | .not φ | .ex φ => φ.firstOrder
  | .and φ ψ => φ.firstOrder && ψ.firstOrder

/-- There is a second sample, and it is at least `c`. -/
def SecondAtLeast (c : R) (u : List R) : Prop := ∃ x, u[1]? = some x ∧ c ≤ x

end AttnProof.Preisach.Efo
