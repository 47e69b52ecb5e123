import AttnProof.BP.Proofs.Assignments
import AttnProof.BP.Spec.Plan
import AttnProofBridge.BP.Shared.Cells
import AttnProofBridge.BP.Shared.SkipList

/-!
# Tables of rationals, over one denominator

No gcd is taken while a plan runs, and the kernel hands arithmetic on naturals to GMP.
-/
namespace AttnProof.Check.Internal
open BP

/-- The scope is increasing, and each cell stands for itself divided by `denominator`. -/
structure Table where
  scope : List Nat
  denominator : Nat
  cells : Cells

/-- `BP.entryIndex`, with both lookups left open. -/
def position (size x : Nat → Nat) (scope : List Nat) (start : Nat := 0) : Nat :=
  scope.foldl (fun index v => index * size v + x v) start

/-- How far the position moves when `v` takes its next state. -/
def stride (size : Nat → Nat) (scope : List Nat) (v : Nat) : Nat :=
  position size (fun w => if w = v then 1 else 0) scope

/-- Branch on each variable in turn, moving through the entries by its stride. -/
def tabulate (entry : Nat → Nat) : (axes : List (Nat × Nat)) → (offset : Nat) → Cells
  | [], offset => .entry (entry offset)
  | (size, stride) :: axes, offset =>
    .ofFn (fun state => tabulate entry axes (offset.add (state.mul stride))) size 0

def commonDenominator (entries : List Rat) : Nat := entries.foldr (fun q => Nat.lcm q.den) 1

namespace Table

def value (table : Table) (x : Nat → Nat) : Rat :=
  mkRat (table.cells.read x table.scope) table.denominator

def ofFactor (size : Nat → Nat) (factor : Factor Rat) : Table :=
  let scope := increasing factor.scope
  let denominator := commonDenominator factor.entries
  let entries := SkipList.ofList factor.entries
  let entry i := ((entries.get? i).map fun q => q.num.toNat * (denominator / q.den)).getD 0
  ⟨scope, denominator, tabulate entry (scope.map fun v => (size v, stride size factor.scope v)) 0⟩

def ofEvidence (size : Nat → Nat) (evidence : Evidence) (v : Nat) : Table :=
  let seen := evidence.filter (·.1 == v)
  ⟨[v], 1, .ofFn (fun state => .entry (if seen.all (·.2 == state) then 1 else 0)) (size v) 0⟩

def multiply (a b : Table) : Table :=
  ⟨union a.scope b.scope, a.denominator * b.denominator,
    .multiply (align a.scope b.scope) a.cells b.cells⟩

def sumOut (size : Nat → Nat) (a : Table) (v : Nat) : Table :=
  ⟨a.scope.erase v, a.denominator, a.cells.sumOut v (size v) a.scope⟩

end Table

variable {size x : Nat → Nat}

theorem position_congr {y : Nat → Nat} {scope : List Nat} {start : Nat}
    (agree : ∀ v ∈ scope, x v = y v) :
    position size x scope start = position size y scope start := by
  unfold position
  induction scope generalizing start <;> grind

theorem position_linear {y : Nat → Nat} {scope : List Nat} {k a b : Nat} :
    position size (fun v => k * x v + y v) scope (k * a + b) =
      k * position size x scope a + position size y scope b := by
  unfold position
  induction scope generalizing a b with
  | nil => rfl
  | cons v scope ih =>
    simp only [List.foldl_cons, ← ih]
    congr 1
    grind

theorem read_tabulate {entry : Nat → Nat} {scope vs : List Nat} {offset : Nat} (distinct : vs.Nodup)
    (inRange : ∀ v ∈ vs, x v < size v) :
    (tabulate entry (vs.map fun v => (size v, stride size scope v)) offset).read x vs =
      entry (offset + position size (fun w => if w ∈ vs then x w else 0) scope) := by
  induction vs generalizing offset with
  | nil =>
    have : position size (fun _ => 0) scope = 0 := by
      unfold position
      induction scope <;> simp_all
    simp [tabulate, Cells.read, Cells.value, this]
  | cons v vs ih =>
    rw [List.map_cons, tabulate, Cells.read, Cells.child_ofFn (inRange v (.head _)),
      ih distinct.tail fun w mem => inRange w (.tail _ mem)]
    simp only [stride, Nat.add_eq, Nat.mul_eq, Nat.zero_add, Nat.add_assoc, ← position_linear]
    congr 3
    grind

theorem commonDenominator_spec (entries : List Rat) :
    0 < commonDenominator entries ∧ ∀ q ∈ entries, q.den ∣ commonDenominator entries := by
  induction entries with
  | nil => simp [commonDenominator]
  | cons q rest ih =>
    exact ⟨Nat.lcm_pos q.den_pos ih.1, List.forall_mem_cons.mpr ⟨Nat.dvd_lcm_left _ _,
      fun p mem => Nat.dvd_trans (ih.2 p mem) (Nat.dvd_lcm_right _ _)⟩⟩

theorem mkRat_scaled {q : Rat} {d : Nat} (nonneg : 0 ≤ q) (positive : 0 < d) (divides : q.den ∣ d) :
    mkRat (q.num.toNat * (d / q.den) : Nat) d = q := by
  obtain ⟨k, rfl⟩ := divides
  rw [Nat.mul_div_cancel_left _ q.den_pos, Int.natCast_mul,
    Int.toNat_of_nonneg (Rat.num_nonneg.mpr nonneg), Rat.mkRat_mul_right (by grind), Rat.mkRat_self]

namespace Table

variable {sizes : List Nat} {y : Assignment} {a b : Table} {v : Nat}

theorem value_ofFactor {factor : Factor Rat} (assigned : y ∈ assignments sizes)
    (declared : ∀ v ∈ factor.scope, v < sizes.length) (nonneg : ∀ q ∈ factor.entries, 0 ≤ q) :
    (ofFactor (sizes.getD · 0) factor).value (y.getD · 0) = factor.value sizes y := by
  simp only [value, ofFactor]
  rw [read_tabulate (size := (sizes.getD · 0)) (increasing_sorted.imp Nat.ne_of_lt)
    fun v mem => (mem_assignments.mp assigned).2 v (declared v (mem_increasing.mp mem)),
    position_congr (y := (y.getD · 0)) fun _ mem => if_pos (mem_increasing.mpr mem),
    Nat.zero_add, SkipList.get?_ofList, Factor.value, List.getD_eq_getElem?_getD]
  show mkRat ((factor.entries[entryIndex sizes factor.scope y]?.map _).getD 0 : Nat) _ = _
  cases found : factor.entries[entryIndex sizes factor.scope y]? with
  | none => simp
  | some q =>
    have mem := List.mem_of_getElem? found
    have ⟨positive, divides⟩ := commonDenominator_spec factor.entries
    exact mkRat_scaled (nonneg q mem) positive (divides q mem)

theorem value_ofEvidence {evidence : Evidence} (assigned : y ∈ assignments sizes)
    (declared : v < sizes.length) :
    (ofEvidence (sizes.getD · 0) evidence v).value (y.getD · 0) = indicator evidence v y := by
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  have agrees : (evidence.filter (·.1 == v)).all (·.2 == y.getD v 0) = true ↔
      ∀ seen ∈ evidence, seen.1 = v → y[v]? = some seen.2 := by
    simp only [List.all_eq_true, List.mem_filter]
    grind
  simp only [value, ofEvidence, Cells.read, Cells.child_ofFn (inRange v declared), Cells.value,
    Nat.zero_add, agrees, indicator]
  split <;> rfl

theorem value_multiply : (a.multiply b).value x = a.value x * b.value x := by
  simp only [value, multiply, union, Cells.read_multiply (align_aligned _ _), Rat.mkRat_mul_mkRat,
    Int.natCast_mul]

theorem value_sumOut (sorted : a.scope.Pairwise (· < ·)) (assigned : y ∈ assignments sizes) :
    (a.sumOut (sizes.getD · 0) v).value (y.getD · 0) =
      ∑ state ∈ List.range (sizes.getD v 0), a.value ((y.set v state).getD · 0) := by
  simp only [value, sumOut, Rat.mkRat_eq_div, Rat.intCast_natCast,
    Cells.read_sumOut (sorted.imp Nat.ne_of_lt), sum_div]
  refine sum_congr fun state mem => ?_
  have := length_of_mem_assignments assigned
  rw [Cells.read_congr (y := ((y.set v state).getD · 0)) (by grind)]

end Table
end AttnProof.Check.Internal
