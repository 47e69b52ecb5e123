import AttnProof.Preisach.Spec.Network

/-! # Finite alphabets, and the sets of words that a network decides -/
namespace AttnProof.Preisach

variable {R X : Type} [OrderedField R] {d : Nat}

/-- Some list holds every letter. -/
def FiniteAlphabet (X : Type) : Prop := ∃ letters : List X, ∀ x, x ∈ letters

/-- Of the non-empty words, the network answers `true` on exactly those of the language. -/
def Network.Decides (net : Network R X Bool d) (language : List X → Prop) : Prop :=
  ∀ word, word ≠ [] → (net.output word = some true ↔ language word)

end AttnProof.Preisach
