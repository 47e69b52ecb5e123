/-! # Finite-state verifiers, and tokens that they cannot tell apart -/
namespace AttnProof.BP

/-- A machine of `n` states, as its transition function. There may be infinitely many tokens. -/
abbrev Verifier (n : Nat) (Token : Type) := Fin n → Token → Fin n

/-- From any state and in any context, reading `a` ends in the same state as reading `b`. -/
def Interchangeable {n : Nat} {Token : Type} (δ : Verifier n Token) (a b : Token) : Prop :=
  ∀ (start : Fin n) (before after : List Token),
    (before ++ a :: after).foldl δ start = (before ++ b :: after).foldl δ start

end AttnProof.BP
