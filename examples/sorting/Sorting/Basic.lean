/-! # Insertion sort -/
namespace Sorting

/-- Put `x` before the first entry that is at least as large. -/
def insert (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: rest => if x ≤ y then x :: y :: rest else y :: insert x rest

def sort : List Nat → List Nat
  | [] => []
  | x :: rest => insert x (sort rest)

/-- No entry is larger than a later one. -/
def Sorted (list : List Nat) : Prop := list.Pairwise (· ≤ ·)

theorem mem_insert {x y : Nat} {list : List Nat} : y ∈ insert x list ↔ y = x ∨ y ∈ list := by
  induction list <;> grind [insert]

theorem sorted_insert (x : Nat) {list : List Nat} (sorted : Sorted list) :
    Sorted (insert x list) := by
  unfold Sorted at *
  induction sorted with
  | nil => simp [insert]
  | @cons y rest least sorted ih =>
    unfold insert
    split <;> simp only [List.pairwise_cons, mem_insert] <;> grind

/-- The claim `sort.sorted`, Theorem 1 of the paper. -/
theorem sorted_sort (list : List Nat) : Sorted (sort list) := by
  induction list with
  | nil => exact .nil
  | cons x rest sorted => exact sorted_insert x sorted

/-- The claim `sort.idempotent`, Theorem 2 of the paper. -/
theorem sort_of_sorted {list : List Nat} (sorted : Sorted list) : sort list = list := by
  induction sorted with
  | nil => rfl
  | @cons x rest least _ same => cases rest <;> simp_all [sort, insert]

/-- The claim `sort.idempotent`, for the lists that `sort` itself gives. -/
theorem sort_sort (list : List Nat) : sort (sort list) = sort list :=
  sort_of_sorted (sorted_sort list)

end Sorting
