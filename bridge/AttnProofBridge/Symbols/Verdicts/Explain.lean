import AttnProofBridge.Core.Explain.Words
import AttnProofBridge.Symbols.Verdicts.Check

/-! # What to say of the judge's verdicts -/
namespace AttnProof.Explain
open Check Symbols

def verdictsFault (claim : Verdicts) : Option String :=
  claim.cases.zipIdx.findSome? fun (case, i) => (parse case.formula).bind fun formula =>
    if judge formula case.answer = case.holds then none else
      let truth := match parsePairs case.answer with
        | none => "is not a list of symbols, each followed by 0 or 1"
        | some pairs =>
          if !pairs.all (·.1 ∈ formula.symbols) then "names what is not a symbol of the formula"
          else if case.holds then "has a completion under which the formula is false"
          else "satisfies the formula however it is completed"
      s!"cases[{i}].holds is {case.holds}, but the answer {truth}"

def verdictsSummary (claim : Verdicts) : String :=
  s!"{count claim.cases.length "verdict"}, all right; \
    {claim.cases.countP (·.holds)} of the answers hold"

end AttnProof.Explain
