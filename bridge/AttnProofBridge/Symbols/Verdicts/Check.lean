import AttnProof.Symbols.Claims.Judge

/-! # Certificates of the propositional judge's verdicts -/
namespace AttnProof.Check
open Symbols

structure JudgedCase where
  formula : List Char
  answer : List Char
  holds : Bool

structure Verdicts where
  cases : List JudgedCase

/-- Each text is a formula, and the verdict says whether the answer solves it. -/
def Verdicts.Valid (claim : Verdicts) : Prop :=
  ∀ case ∈ claim.cases, ∃ formula : Formula,
    formula.print = case.formula ∧ (case.holds = true ↔ formula.IsSolvedBy case.answer)

def Verdicts.check (claim : Verdicts) : Bool :=
  claim.cases.all fun case => (parse case.formula).any (judge · case.answer = case.holds)

/-- Verdicts that the checker accepts are right. -/
theorem Verdicts.check_sound {claim : Verdicts} : claim.check = true → claim.Valid := by
  simp only [check, List.all_eq_true, Option.any_eq_true, decide_eq_true_eq, parse_iff_print]
  exact fun accepted case mem => (accepted case mem).imp fun formula ⟨printed, same⟩ =>
    ⟨printed, same ▸ judge_accepts_iff_solved formula case.answer⟩

end AttnProof.Check
