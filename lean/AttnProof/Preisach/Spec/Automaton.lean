import AttnProof.Preisach.Spec.Language

/-! # Finite automata, and networks that read their own answers -/
namespace AttnProof.Preisach

variable {R X Y : Type} [OrderedField R] {d N : Nat}

/-- A deterministic automaton of `N` states, each with an answer. -/
structure Automaton (X Y : Type) (N : Nat) where
  start : Fin N
  next : Fin N → X → Fin N
  answer : Fin N → Y

def Automaton.output (automaton : Automaton X Y N) (word : List X) : Y :=
  automaton.answer (word.foldl automaton.next automaton.start)

/-- One autoregressive step. The next letter is the input together with the last answer. -/
def Network.feed (net : Network R (X × Y) Y d) : List (X × Y) × Y → X → List (X × Y) × Y
  | (word, last), x => (word ++ [(x, last)], (net.output (word ++ [(x, last)])).getD last)

/-- The last answer of the autoregressive run. `initial` stands for the answer before the first. -/
def Network.fedBack (net : Network R (X × Y) Y d) (initial : Y) (inputs : List X) : Y :=
  (inputs.foldl net.feed ([], initial)).2

/-- The two letters occur equally often. -/
def EqualCounts (word : List Bool) : Prop := word.count true = word.count false

end AttnProof.Preisach
