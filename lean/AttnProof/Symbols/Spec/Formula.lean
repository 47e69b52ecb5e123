/-! # Propositional formulas in Polish notation, and when an answer such as `a1c0` is correct -/
namespace AttnProof.Symbols

inductive Connective | and | or | iff | xor

inductive Formula
  | symbol (name : Char) (letter : 'a' ≤ name ∧ name ≤ 'z')
  | constant (value : Bool)
  | not (operand : Formula)
  | binary (connective : Connective) (left right : Formula)

def Connective.apply : Connective → Bool → Bool → Bool
  | .and, a, b => a && b
  | .or, a, b => a || b
  | .iff, a, b => a == b
  | .xor, a, b => a != b

def Connective.sign : Connective → Char
  | .and => '&'
  | .or => '|'
  | .iff => '='
  | .xor => '^'

def digit (value : Bool) : Char := if value then '1' else '0'

def Formula.eval (valuation : Char → Bool) : Formula → Bool
  | .symbol name _ => valuation name
  | .constant value => value
  | .not operand => !operand.eval valuation
  | .binary connective left right => connective.apply (left.eval valuation) (right.eval valuation)

def Formula.print : Formula → List Char
  | .symbol name _ => [name]
  | .constant value => [digit value]
  | .not operand => '!' :: operand.print
  | .binary connective left right => connective.sign :: (left.print ++ right.print)

def Formula.symbols : Formula → List Char
  | .symbol name _ => [name]
  | .constant _ => []
  | .not operand => operand.symbols
  | .binary _ left right => left.symbols ++ right.symbols

def printPairs (pairs : List (Char × Bool)) : List Char :=
  pairs.flatMap fun (name, value) => [name, digit value]

/-- The valuation gives each symbol the value of the last pair that names it. -/
def Agrees (valuation : Char → Bool) (pairs : List (Char × Bool)) : Prop :=
  ∀ before name value after, pairs = before ++ (name, value) :: after →
    (∀ later ∈ after, later.1 ≠ name) → valuation name = value

/-- The answer is a list of pairs, they name only the formula's symbols, and the formula is true
however they are completed. -/
def Formula.IsSolvedBy (formula : Formula) (answer : List Char) : Prop :=
  ∃ pairs, printPairs pairs = answer ∧ (∀ pair ∈ pairs, pair.1 ∈ formula.symbols) ∧
    ∀ valuation, Agrees valuation pairs → formula.eval valuation = true

end AttnProof.Symbols
