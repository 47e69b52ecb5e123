/-!
# JSON values, and places in them

`Lean.Json` is not used: it lets a repeated key overwrite the first, recurses without a bound, and
links the whole of Lean into the executable.
-/
namespace AttnProof.Read

/-- A number keeps its text. An object keeps its order, and its keys are distinct. -/
inductive Json
  | null
  | boolean (value : Bool)
  | number (text : String)
  | string (text : String)
  | array (items : Array Json)
  | object (fields : Array (String × Json))

/-- The JSON literal of a string, in ASCII. -/
def quote (text : String) : String :=
  let unit (code : Nat) := "\\u" ++ String.ofList ((Nat.toDigits 16 code).leftpad 4 '0')
  let escape (c : Char) : String :=
    if c == '"' || c == '\\' then s!"\\{c}"
    else if ' ' ≤ c && c ≤ '~' then c.toString
    else if c.toNat < 0x10000 then unit c.toNat
    else unit (0xD800 + (c.toNat - 0x10000) / 0x400) ++ unit (0xDC00 + c.toNat % 0x400)
  text.foldl (· ++ escape ·) "\"" ++ "\""

inductive Path
  | root
  | key (parent : Path) (name : String)
  | index (parent : Path) (i : Nat)

def Path.toString : Path → String
  | root => "$"
  | index parent i => s!"{parent.toString}[{i}]"
  | key parent name =>
    if !name.isEmpty && name.toList.all (fun c => c.isAlphanum || c == '_') then
      s!"{parent.toString}.{name}"
    else s!"{parent.toString}[{quote name}]"

def Path.error (path : Path) (cause : String) : String := s!"{path.toString}: {cause}"

end AttnProof.Read
