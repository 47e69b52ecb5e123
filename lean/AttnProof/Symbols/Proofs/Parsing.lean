import AttnProof.Symbols.Spec.Judge

/-! # Parsing undoes printing, and accepts nothing else -/
namespace AttnProof.Symbols

theorem print_of_push {c : Char} {stack pushed : List Formula}
    (found : push c stack = some pushed) :
    pushed.flatMap Formula.print = c :: stack.flatMap Formula.print := by
  unfold push at found
  split at found
  · cases found
    rfl
  · split at found <;> cases found <;> simp [Formula.print, digit, Connective.sign]

theorem print_of_parseAll {text : List Char} {stack : List Formula}
    (found : parseAll text = some stack) : stack.flatMap Formula.print = text := by
  induction text generalizing stack with
  | nil => cases found; rfl
  | cons c rest ih =>
    obtain ⟨below, parsed, pushed⟩ := Option.bind_eq_some_iff.mp found
    rw [print_of_push pushed, ih parsed]

theorem parseAll_print (formula : Formula) {text : List Char} {stack : List Formula}
    (found : parseAll text = some stack) :
    parseAll (formula.print ++ text) = some (formula :: stack) := by
  induction formula generalizing text stack with
  | symbol name letter => simp [Formula.print, parseAll, found, push, letter]
  | constant value =>
    simp only [Formula.print, List.cons_append, List.nil_append, parseAll, found]
    cases value <;> rfl
  | not operand ih =>
    simp only [Formula.print, List.cons_append, parseAll, ih found]
    rfl
  | binary connective left right first second =>
    simp only [Formula.print, List.cons_append, List.append_assoc, parseAll, first (second found)]
    cases connective <;> rfl

theorem parsePairs_iff {answer : List Char} {pairs : List (Char × Bool)} :
    parsePairs answer = some pairs ↔ printPairs pairs = answer := by
  constructor
  · fun_induction parsePairs answer generalizing pairs with
    | case1 => rintro ⟨⟩; rfl
    | case2 => nofun
    | case3 name c rest isDigit ih =>
      intro found
      obtain ⟨later, parsed, rfl⟩ := Option.map_eq_some_iff.mp found
      show name :: digit (c = '1') :: printPairs later = _
      rw [← isDigit, ih parsed]
    | case4 => nofun
  · rintro rfl
    induction pairs with
    | nil => rfl
    | cons pair rest ih =>
      obtain ⟨name, value⟩ := pair
      show parsePairs (name :: digit value :: printPairs rest) = _
      rw [parsePairs, ih]
      cases value <;> rfl

end AttnProof.Symbols
