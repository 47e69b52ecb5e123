/-! # Tokens, and renaming their symbols -/
namespace AttnProof.Symbols

inductive Token (Fixed Name : Type)
  | fixed (token : Fixed)
  | symbol (name : Name)
  deriving DecidableEq

variable {Fixed Name Other : Type}

def Token.rename (f : Name → Other) : Token Fixed Name → Token Fixed Other
  | .fixed token => .fixed token
  | .symbol name => .symbol (f name)

def Token.name? : Token Fixed Name → Option Name
  | .fixed _ => none
  | .symbol name => some name

def rename (f : Name → Other) (tokens : List (Token Fixed Name)) : List (Token Fixed Other) :=
  tokens.map (Token.rename f)

/-- The symbols that occur, in order of first occurrence. -/
def symbolsOf [DecidableEq Name] (tokens : List (Token Fixed Name)) : List Name :=
  (tokens.filterMap Token.name?).eraseDups

end AttnProof.Symbols
