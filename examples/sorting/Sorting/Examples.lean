import Sorting.Basic

/-! # Witnesses: each applies a theorem to a case, so its hypotheses can be met -/
namespace Sorting

theorem sort_one_two : sort [1, 2] = [1, 2] := sort_of_sorted (by simp [Sorted])

end Sorting
