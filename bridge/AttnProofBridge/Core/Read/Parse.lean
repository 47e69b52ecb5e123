import AttnProofBridge.Core.Read.Json
import Std.Data.HashSet.Basic

/-! # From bytes to JSON, saying where and why a file is damaged -/
namespace AttnProof.Read

/-- Reads the bytes of a file; the state is the offset. -/
private abbrev Parser := ReaderT ByteArray (EStateM String Nat)

private def peek : Parser (Option Char) := do
  return (← read)[(← get)]?.map Char.ofUInt8

private def advance : Parser Unit := modify (· + 1)

private def fail {α : Type} (path : Path) (cause : String) : Parser α := do
  let offset ← get
  let cause := if offset < (← read).size then cause else "the file is cut off"
  throw (path.error s!"{cause} at byte {offset}")

/-- Pass the next character if it is among `choices`. -/
private def accept (choices : List Char) : Parser Bool := do
  let found := (← peek).any choices.contains
  if found then advance
  return found

private def expect (path : Path) (c : Char) : Parser Unit := do
  unless ← accept [c] do fail path s!"expected '{c}'"

@[specialize] private def skipWhile (test : Char → Bool) : Parser Unit := do
  for _ in [(← get):(← read).size] do
    if (← peek).any test then advance else break

private def skipSpace : Parser Unit := skipWhile Char.isWhitespace

/-- The text from `start` up to the offset. -/
private def textFrom (path : Path) (start : Nat) : Parser String := do
  let some text := String.fromUTF8? ((← read).extract start (← get))
    | set start; fail path "the text is not UTF-8"
  return text

private def codeUnit (path : Path) : Parser Nat :=
  (List.range 4).foldlM (init := 0) fun code _ => do
    let some digit := (← peek).bind ("0123456789abcdef".toList.idxOf? ·.toLower)
      | fail path "expected a hexadecimal digit"
    advance
    return 16 * code + digit

/-- What follows a backslash. -/
private def escaped (path : Path) : Parser Char := do
  for (written, meant) in "\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList do
    if ← accept [written] then return meant
  unless ← accept ['u'] do fail path "unknown escape"
  let high ← codeUnit path
  if high.isValidChar then return Char.ofNat high
  if high < 0xDC00 then
    if ← accept ['\\'] <&&> accept ['u'] then
      let low ← codeUnit path
      if 0xDC00 ≤ low && low < 0xE000 then
        return Char.ofNat (0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00))
  fail path "unpaired surrogate"

private def string (path : Path) : Parser String := do
  expect path '"'
  let mut text := ""
  for _ in [(← get):(← read).size] do
    let start ← get
    skipWhile fun c => c != '"' && c != '\\' && ' ' ≤ c
    if (← peek).isNone then break
    text := text ++ (← textFrom path start)
    if ← accept ['"'] then return text
    unless ← accept ['\\'] do break
    text := text.push (← escaped path)
  fail path "a control character inside a string"

private def number (path : Path) : Parser String := do
  let digits : Parser Unit := do
    unless (← peek).any Char.isDigit do fail path "expected a digit"
    skipWhile Char.isDigit
  let start ← get
  discard (accept ['-'])
  unless ← accept ['0'] do digits
  if ← accept ['.'] then digits
  if ← accept ['e', 'E'] then discard (accept ['+', '-']); digits
  textFrom path start

/-- The comma-separated members of an array or object, up to and past `close`. -/
@[specialize] private def members {σ : Type} (path : Path) (close : Char) (start : σ)
    (member : σ → Parser σ) : Parser σ := do
  advance
  skipSpace
  if ← accept [close] then return start
  let mut state := start
  for _ in [(← get):(← read).size] do
    state ← member state
    skipSpace
    if ← accept [close] then return state
    unless ← accept [','] do break
  fail path s!"expected ',' or '{close}'"

private def value (path : Path) : (depth : Nat) → Parser Json
  | 0 => fail .root "the JSON is nested too deeply"
  | depth + 1 => do
    let word (text : String) (json : Json) := text.toList.forM (expect path) *> pure json
    skipSpace
    match ← peek with
    | some '"' => .string <$> string path
    | some 'n' => word "null" .null
    | some 't' => word "true" (.boolean true)
    | some 'f' => word "false" (.boolean false)
    | some '[' => .array <$> members path ']' #[] fun items =>
      items.push <$> value (path.index items.size) depth
    | some '{' =>
      let (fields, _) ← members path '}' (#[], (∅ : Std.HashSet String)) fun (fields, keys) => do
        skipSpace
        let key ← string path
        if keys.contains key then throw (path.error s!"duplicate name '{key}'")
        skipSpace
        expect path ':'
        return (fields.push (key, ← value (path.key key) depth), keys.insert key)
      return .object fields
    | next =>
      if next.any fun c => c.isDigit || c == '-' then .number <$> number path
      else fail path "expected a JSON value"

def Json.parse (bytes : ByteArray) : Except String Json :=
  let document : Parser Json := do
    if bytes.isEmpty then throw (Path.root.error "the file is empty")
    if bytes.extract 0 3 == "\uFEFF".toUTF8 then fail .root "a byte order mark"
    let json ← value .root 64
    skipSpace
    if (← peek).isSome then fail .root "text after the end of the JSON"
    return json
  match document.run bytes 0 with
  | .ok json _ => .ok json
  | .error message offset =>
    -- Outside a string, a byte of another encoding would pass for a slip of syntax.
    if bytes[offset]?.any (0x80 ≤ ·) && !bytes.validateUTF8 then
      .error (Path.root.error s!"the file is not UTF-8 near byte {offset}")
    else .error message

end AttnProof.Read
