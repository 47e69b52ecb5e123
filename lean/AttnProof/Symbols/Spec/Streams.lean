import AttnProof.Foundation.Matrix
import AttnProof.Symbols.Spec.Token

/-!
# Streams: their embedding, their fusion, and the logits that they give

A stream is known by its symbol's name. `names` lists those that are open, in any order: the symbols
of the source, or a whole declared alphabet.
-/
namespace AttnProof.Symbols

abbrev Sequence (R : Type) (d : Nat) := List (Vec R d)

/-- A sequence for each stream. `none` is the nameless one. -/
abbrev Streams (R Name : Type) (d : Nat) := Option Name → Sequence R d

/-- The rows that are tied between input and output. -/
structure Table (R Fixed : Type) (d : Nat) where
  fixed : Fixed → Vec R d
  actual : Vec R d
  placeholder : Vec R d

variable {R Fixed Name : Type} [OrderedField R] [DecidableEq Name] {d : Nat}

/-- One stream for each name, or a single nameless one. -/
def streamsOf (names : List Name) : List (Option Name) :=
  if names = [] then [none] else names.map some

def mean {α : Type} (xs : List α) (f : α → R) : R := sumOver xs f / (xs.length : R)

def Sequence.vector (x : Sequence R d) (position : Nat) : Vec R d := x.getD position fun _ => 0

def Table.row (table : Table R Fixed d) (stream : Option Name) : Token Fixed Name → Vec R d
  | .fixed token => table.fixed token
  | .symbol name => if stream = some name then table.actual else table.placeholder

/-- At a symbol that has a stream, that stream's vector. Elsewhere the mean over the streams,
leaving out those whose symbol is not in the source; it is 0 if none is left. -/
def fuse (names : List Name) (source tokens : List (Token Fixed Name)) (x : Streams R Name d) :
    Sequence R d :=
  let present := (streamsOf names).filter (·.all (· ∈ symbolsOf source))
  tokens.mapIdx fun i token =>
    if token.name?.any (· ∈ names) then (x token.name?).vector i
    else fun c => mean present fun stream => (x stream).vector i c

/-- The logit of a token, from each stream's final vector. `none` stands for −∞. -/
def Table.logit (table : Table R Fixed d) (scale : R) (names : List Name)
    (source : List (Token Fixed Name)) (final : Option Name → Vec R d) : Token Fixed Name → Option R
  | .fixed token =>
    some (scale * mean (streamsOf names) fun stream => dot (final stream) (table.fixed token))
  | .symbol name =>
    if name ∈ names ∧ name ∈ symbolsOf source then some (scale * dot (final name) table.actual)
    else none

end AttnProof.Symbols
