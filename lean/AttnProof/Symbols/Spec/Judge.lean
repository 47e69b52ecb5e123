import AttnProof.Symbols.Spec.Formula

/-! # The parser and the judge. The claims tie them to `print` and `IsSolvedBy`. -/
namespace AttnProof.Symbols

/-- Puts one more character in front of the formulas that follow it. -/
def push (c : Char) (stack : List Formula) : Option (List Formula) :=
  if letter : 'a' ≤ c ∧ c ≤ 'z' then some (.symbol c letter :: stack) else
    match c, stack with
    | '0', rest => some (.constant false :: rest)
    | '1', rest => some (.constant true :: rest)
    | '!', operand :: rest => some (.not operand :: rest)
    | '&', left :: right :: rest => some (.binary .and left right :: rest)
    | '|', left :: right :: rest => some (.binary .or left right :: rest)
    | '=', left :: right :: rest => some (.binary .iff left right :: rest)
    | '^', left :: right :: rest => some (.binary .xor left right :: rest)
    | _, _ => none

def parseAll : List Char → Option (List Formula)
  | [] => some []
  | c :: rest => (parseAll rest).bind (push c)

def parse (text : List Char) : Option Formula :=
  match parseAll text with
  | some [formula] => some formula
  | _ => none

def parsePairs : List Char → Option (List (Char × Bool))
  | [] => some []
  | [_] => none
  | name :: c :: rest =>
    if c = digit (c = '1') then (parsePairs rest).map ((name, c = '1') :: ·) else none

/-- Tries both values of each listed symbol that `values` leaves open. -/
def Formula.alwaysHolds (formula : Formula) : List Char → (values : List (Char × Bool)) → Bool
  | [], values => formula.eval fun name => (values.lookup name).getD false
  | name :: rest, values =>
    if (values.lookup name).isSome then formula.alwaysHolds rest values else
      formula.alwaysHolds rest ((name, false) :: values) &&
        formula.alwaysHolds rest ((name, true) :: values)

def judge (formula : Formula) (answer : List Char) : Bool :=
  let symbols := formula.symbols.eraseDups
  (parsePairs answer).any fun pairs =>
    pairs.all (·.1 ∈ symbols) && formula.alwaysHolds symbols pairs.reverse

end AttnProof.Symbols
