import AttnProofBridge.BP.Shared.Table

/-! # Maximising a variable out of a table. Only that the result is an upper bound matters. -/
namespace AttnProof.Check.Internal

namespace Cells

def larger : (scope : List Nat) → Cells → Cells → Cells
  | [], a, b => entry (bif a.value.ble b.value then b.value else a.value)
  | _ :: scope, a, b => zip (larger scope) id a b

def largestChild (scope : List Nat) : Cells → Cells
  | cons first rest => larger scope first (largestChild scope rest)
  | _ => zero

def maxOut (v : Nat) : (scope : List Nat) → Cells → Cells
  | [], cells => cells
  | w :: scope, cells => bif w.beq v then largestChild scope cells else cells.map (maxOut v scope)

variable {x : Nat → Nat} {scope : List Nat} {a b cells : Cells}

theorem read_larger : read x scope (larger scope a b) = max (read x scope a) (read x scope b) := by
  induction scope generalizing a b with
  | nil => simp only [larger, read, Bool.cond_eq_ite, Nat.ble_eq, Nat.max_def]; rfl
  | cons v scope ih =>
    rcases child_zip (larger scope) (alone := id) (single := id) (fun _ _ => rfl) a b (x v)
      with h | h | h <;> simp [larger, read, h, ih]

theorem read_le_largestChild {state : Nat} :
    read x scope (cells.child state) ≤ read x scope (largestChild scope cells) := by
  induction cells generalizing state with
  | cons first rest _ ih =>
    rw [largestChild, read_larger]
    cases state with
    | zero => exact Nat.le_max_left _ _
    | succ state => exact Nat.le_trans ih (Nat.le_max_right _ _)
  | _ => simp [child]

theorem read_le_maxOut {v : Nat} :
    read x scope cells ≤ read x (scope.erase v) (maxOut v scope cells) := by
  induction scope generalizing cells with
  | nil => exact Nat.le_refl _
  | cons w scope ih =>
    by_cases same : w = v
    · simp only [maxOut, same, Nat.beq_refl, cond_true, List.erase_cons_head, read]
      exact read_le_largestChild
    · rcases child_map (maxOut v scope) cells (x w) with h | h <;>
        simp [maxOut, read, Bool.cond_eq_ite, same, h, ih]

end Cells

namespace Table

def maxOut (a : Table) (v : Nat) : Table :=
  ⟨a.scope.erase v, a.denominator, a.cells.maxOut v a.scope⟩

variable {x : Nat → Nat} {a : Table}

theorem value_nonneg : 0 ≤ a.value x := by
  simp only [value, Rat.mkRat_eq_div, Rat.intCast_natCast]
  exact div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg

theorem value_le_maxOut {v : Nat} : a.value x ≤ (a.maxOut v).value x := by
  simp only [value, maxOut, Rat.mkRat_eq_div, Rat.intCast_natCast, Rat.div_def]
  exact mul_le_mul_right (Rat.natCast_le_natCast.mpr Cells.read_le_maxOut)
    (Lean.Grind.Field.IsOrdered.inv_nonneg_iff.mpr Rat.natCast_nonneg)

end Table
end AttnProof.Check.Internal
