/-! # Boolean logic with non-strict Since -/
namespace AttnProof.Preisach

inductive SinceFormula (X : Type) where
  | top
  | letter (a : X)
  | not (φ : SinceFormula X)
  | and (φ ψ : SinceFormula X)
  | since (φ ψ : SinceFormula X)

variable {X : Type}

/-- Whether the formula holds at position `i` of the word. -/
def SinceFormula.Holds (word : List X) : SinceFormula X → Nat → Prop
  | top, _ => True
  | letter a, i => word[i]? = some a
  | not φ, i => ¬ φ.Holds word i
  | and φ ψ, i => φ.Holds word i ∧ ψ.Holds word i
  | since φ ψ, i => ∃ j, j ≤ i ∧ ψ.Holds word j ∧ ∀ k, j < k → k ≤ i → φ.Holds word k

/-- A non-empty word is in the language exactly when the formula holds at its last position. -/
def SinceFormula.Defines (φ : SinceFormula X) (language : List X → Prop) : Prop :=
  ∀ word, word ≠ [] → (φ.Holds word (word.length - 1) ↔ language word)

end AttnProof.Preisach
