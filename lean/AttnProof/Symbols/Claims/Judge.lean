import AttnProof.Symbols.Proofs.Completions
import AttnProof.Symbols.Proofs.Parsing

/-! # The propositional judge is exact -/
namespace AttnProof.Symbols

/-- `symbols.judge` (not known to be in the paper; bears on how its code marks an assignment).

The parser returns a formula exactly when the text is that formula in Polish notation. So no
text has two readings. -/
theorem parse_iff_print (text : List Char) (formula : Formula) :
    parse text = some formula ↔ formula.print = text := by
  unfold parse
  constructor
  · split
    next parsed => rintro ⟨⟩; simpa using print_of_parseAll parsed
    next => nofun
  · rintro rfl
    rw [← List.append_nil formula.print, parseAll_print formula (stack := []) rfl]

/-- `symbols.judge` (not known to be in the paper; bears on how its code marks an assignment).

The judge accepts exactly the answers that are well formed, name only the formula's symbols, and
satisfy it however they are completed. -/
theorem judge_accepts_iff_solved (formula : Formula) (answer : List Char) :
    judge formula answer = true ↔ formula.IsSolvedBy answer := by
  have holds (values : List (Char × Bool)) := formula.alwaysHolds_iff (values := values)
    fun _ mem => .inl (List.mem_eraseDups.mpr mem)
  simp only [judge, Formula.IsSolvedBy, Option.any_eq_true, parsePairs_iff, Bool.and_eq_true,
    List.all_eq_true, decide_eq_true_eq, List.mem_eraseDups, holds, agrees_iff_extends]

end AttnProof.Symbols
