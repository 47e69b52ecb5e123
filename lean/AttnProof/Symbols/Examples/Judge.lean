import AttnProof.Symbols.Claims.Judge

/-! # Right and wrong answers to (a ∨ b) ∧ ¬c -/
namespace AttnProof.Symbols.Examples

def formula : Formula :=
  .binary .and (.binary .or (.symbol 'a' (by decide)) (.symbol 'b' (by decide)))
    (.not (.symbol 'c' (by decide)))

theorem parsed : parse ['&', '|', 'a', 'b', '!', 'c'] = some formula :=
  (parse_iff_print _ _).mpr rfl

instance (answer : List Char) : Decidable (formula.IsSolvedBy answer) :=
  decidable_of_iff _ (judge_accepts_iff_solved formula answer)

theorem partial_answer_solves : formula.IsSolvedBy ['a', '1', 'c', '0'] := by decide

/-- That some completion satisfies the formula is not enough. -/
theorem open_symbol_fails : ¬ formula.IsSolvedBy ['a', '1'] := by decide

theorem last_value_counts : formula.IsSolvedBy ['c', '1', 'a', '1', 'c', '0'] ∧
    ¬ formula.IsSolvedBy ['c', '0', 'a', '1', 'c', '1'] := by decide

theorem stranger_fails : ¬ formula.IsSolvedBy ['a', '1', 'c', '0', 'd', '1'] := by decide

theorem odd_length_fails : ¬ formula.IsSolvedBy ['a', '1', 'c', '0', 'b'] := by decide

end AttnProof.Symbols.Examples
