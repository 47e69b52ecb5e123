import AttnProof.Foundation.Field

/-!
# Numbers and lists in messages

Nothing under `Explain/` is proved, and nothing there can cause an acceptance.
-/
namespace AttnProof.Explain

/-- `q` rounded to `precision` significant digits, as in `0.25` or `2.2e-16`. -/
def decimal (q : Rat) (precision : Nat := 6) : String :=
  if q = 0 then "0" else
  let guess : Int := (toString q.num.natAbs).length - (toString q.den).length
  let exponent := if abs q < 10 ^ guess then guess - 1 else guess
  let rounded := toString (abs q / 10 ^ (exponent + 1 - precision) + 1 / 2).floor
  -- Rounding up can carry into a new digit.
  let exponent := exponent + rounded.length - precision
  let point (digits : List Char) (whole : Nat) :=
    let fraction := ((digits.drop whole).reverse.dropWhile (· == '0')).reverse
    String.ofList (digits.take whole ++ if fraction.isEmpty then [] else '.' :: fraction)
  (if q < 0 then "-" else "") ++
    if exponent < -4 || precision ≤ exponent then s!"{point rounded.toList 1}e{exponent}"
    else point (List.replicate (-exponent).toNat '0' ++ rounded.toList) (exponent.toNat + 1)

/-- `stated`, beside the different value that it should have had. -/
def versus (stated : Rat) (label : String) (right : Rat) : String :=
  let gap :=
    if decimal stated == decimal right then s!" (off by {decimal (stated - right) 2})" else ""
  s!"{decimal stated}, {label} {decimal right}{gap}"

def count (n : Nat) (noun : String) : String := s!"{n} {noun}{if n == 1 then "" else "s"}"

/-- The first few of `items`. -/
def listing (items : List String) (limit : Nat := 8) : String :=
  ", ".intercalate (items.take limit) ++
    if items.length ≤ limit then "" else s!" and {items.length - limit} more"

/-- All of the complaints that there are, or `none`. -/
def together (complaints : List (Option String)) : Option String :=
  match complaints.filterMap id with
  | [] => none
  | found => "; ".intercalate found

end AttnProof.Explain
