import AttnProofBridge.Preisach.Scan.Check
import AttnProofBridge.Preisach.Shared.Explain

/-! # What to say of a certificate of the scan -/
namespace AttnProof.Explain
open Check Preisach

private def scanned (claim : ScanOutputs) : List Enclosed :=
  let table := everettTable claim.grid.weight
  statedOutputs claim.cases (fun state x => state.step table (levelKey claim.grid.level x)) Scan.start
    Scan.output

def scanFault (claim : ScanOutputs) : Option String :=
  outOfOrder "levels" claim.grid.levels.toList <|>
    firstBeyond claim.tolerance "output" (scanned claim)

def scanSummary (claim : ScanOutputs) : String :=
  s!"{count claim.grid.levels.size "level"}, {count (sampleCount claim.cases) "sample"} in \
    {count claim.cases.length "case"}; outputs within {decimal claim.tolerance 3} \
    (largest error {decimal (largestError (scanned claim)) 2})"

end AttnProof.Explain
