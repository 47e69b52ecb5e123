import AttnProof.Foundation.Interval
import AttnProofBridge.Core.Explain.Words

/-! # What to say of stated numbers beside enclosures of the true ones -/
namespace AttnProof.Explain

/-- A stated number, its place in the file, and an interval that holds the true value. -/
structure Enclosed where
  place : String
  stated : Rat
  truth : Interval

/-- The least tolerance at which the number is accepted. -/
def Enclosed.error (number : Enclosed) : Rat :=
  max (number.stated - number.truth.lo) (number.truth.hi - number.stated)

def largestError (numbers : List Enclosed) : Rat := numbers.foldl (max · ·.error) 0

/-- The first number that is not shown to be within the tolerance. `noun` names one of them. -/
def firstBeyond (tolerance : Rat) (noun : String) (numbers : List Enclosed) : Option String :=
  let wrong := numbers.filter (tolerance < ·.error)
  wrong.head?.map fun number =>
    let ⟨lo, hi⟩ := number.truth
    -- A wide enclosure proves no error: the number may be right.
    let verdict :=
      if 0 ≤ tolerance && lo - tolerance ≤ number.stated && number.stated ≤ hi + tolerance then
        s!"but the true value is known only to within {decimal (hi - lo) 3}, too loosely for"
      else s!"true {decimal ((lo + hi) / 2)}: off by {decimal number.error 3}, beyond"
    s!"{number.place} is {decimal number.stated}, {verdict} the tolerance {decimal tolerance 3} \
      ({count wrong.length noun} refused)"

end AttnProof.Explain
