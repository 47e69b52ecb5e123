import AttnProofBridge.BP.Query.Maximum

/-!
# Variable elimination on a list of tables

The list stands for its product. A step multiplies the tables that mention a variable, and sums or
maximises it out of the result.
-/
namespace AttnProof.Check.Internal
open BP

def productOf (tables : List Table) (x : Nat → Nat) : Rat := ∏ table ∈ tables, table.value x

def multiplyAll (tables : List Table) : Table := tables.foldr .multiply ⟨[], 1, .entry 1⟩

def eliminate (reduce : Table → Nat → Table) (tables : List Table) (v : Nat) : List Table :=
  reduce (multiplyAll (tables.filter (·.scope.contains v))) v ::
    tables.filter (!·.scope.contains v)

def sumAll (sizes order : List Nat) (tables : List Table) : List Table :=
  order.foldl (eliminate (Table.sumOut (sizes.getD · 0))) tables

def maxAll (order : List Nat) (tables : List Table) : List Table :=
  order.foldl (eliminate Table.maxOut) tables

def SortedScopes (tables : List Table) : Prop := ∀ table ∈ tables, table.scope.Pairwise (· < ·)

variable {tables : List Table} {x y : Nat → Nat} {sizes order : List Nat} {v : Nat}

theorem value_multiplyAll : (multiplyAll tables).value x = productOf tables x := by
  induction tables with
  | nil => exact (by decide +kernel : mkRat 1 1 = 1)
  | cons _ _ ih => exact Table.value_multiply.trans (congrArg _ ih)

theorem multiplyAll_sorted (sorted : SortedScopes tables) :
    (multiplyAll tables).scope.Pairwise (· < ·) := by
  induction tables with
  | nil => exact .nil
  | cons _ _ ih => exact union_sorted (sorted _ (.head _)) (ih fun _ mem => sorted _ (.tail _ mem))

theorem productOf_split (test : Table → Bool) : productOf tables x =
    productOf (tables.filter test) x * productOf (tables.filter (!test ·)) x :=
  (prod_perm (List.filter_append_perm test tables)).symm.trans prod_append

theorem productOf_congr (agree : ∀ table ∈ tables, ∀ v ∈ table.scope, x v = y v) :
    productOf tables x = productOf tables y :=
  prod_congr fun table mem => by rw [Table.value, Cells.read_congr (agree table mem), Table.value]

theorem productOf_sumOut {z : Assignment} (sorted : SortedScopes tables)
    (assigned : z ∈ assignments sizes) :
    productOf (eliminate (Table.sumOut (sizes.getD · 0)) tables v) (z.getD · 0) =
      ∑ state ∈ List.range (sizes.getD v 0), productOf tables ((z.set v state).getD · 0) := by
  rw [eliminate, productOf, prod_cons, Table.value_sumOut
    (multiplyAll_sorted fun _ mem => sorted _ (List.mem_filter.mp mem).1) assigned, sum_mul]
  refine sum_congr fun state _ => ?_
  rw [productOf_split (tables := tables) (·.scope.contains v), value_multiplyAll]
  refine congrArg _ (productOf_congr fun table mem w inScope => ?_)
  have : v ≠ w := fun same => by simpa [same, inScope] using (List.mem_filter.mp mem).2
  simp only [List.getD_eq_getElem?_getD, List.getElem?_set_ne this]

theorem productOf_sumAll {z : Assignment} (sorted : SortedScopes tables)
    (assigned : z ∈ assignments sizes) :
    productOf (sumAll sizes order tables) (z.getD · 0) =
      sumVariables sizes order.reverse (fun z => productOf tables (z.getD · 0)) z := by
  induction order generalizing tables with
  | nil => rfl
  | cons v order ih =>
    rw [List.reverse_cons, sumVariables_append]
    refine (ih (List.forall_mem_cons.mpr
      ⟨?_, fun _ mem => sorted _ (List.mem_filter.mp mem).1⟩)).trans
      (sumVariables_congr (fun _ => productOf_sumOut sorted) assigned)
    exact (multiplyAll_sorted fun _ mem => sorted _ (List.mem_filter.mp mem).1).erase _

theorem productOf_le_maxAll : productOf tables x ≤ productOf (maxAll order tables) x := by
  induction order generalizing tables with
  | nil => exact Std.le_refl _
  | cons v order ih =>
    refine Std.le_trans ?_ ih
    rw [productOf_split (tables := tables) (·.scope.contains v), ← value_multiplyAll]
    exact mul_le_mul_right Table.value_le_maxOut (prod_nonneg fun _ _ => Table.value_nonneg)

end AttnProof.Check.Internal
