import AttnProof.Preisach.Claims.Scan
import AttnProofBridge.Preisach.Shared.Internal.Samples

/-! # Certificates of a Preisach operator's outputs -/
namespace AttnProof.Check
open Preisach

structure ScanOutputs where
  tolerance : Rat
  grid : RelayGrid
  cases : List Samples

/-- Each stated output is within the tolerance of the sum over all relays of the grid. -/
def ScanOutputs.Valid (claim : ScanOutputs) : Prop :=
  claim.grid.WellFormed ∧ ∀ case ∈ claim.cases,
    case.Satisfy fun u y => abs (y - pal claim.grid.measure u) ≤ claim.tolerance

def ScanOutputs.check (claim : ScanOutputs) : Bool :=
  let table := everettTable claim.grid.weight
  claim.grid.WellFormed && claim.cases.all fun case =>
    Internal.tracks (fun state x => state.step table (levelKey claim.grid.level x))
      (fun state y => abs (y - state.output) ≤ claim.tolerance) Scan.start case.input case.output

/-- Outputs that the checker accepts are right, within the tolerance. -/
theorem ScanOutputs.check_sound {claim : ScanOutputs} : claim.check = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq]
  refine fun ⟨formed, cases⟩ => ⟨formed, fun case mem => ?_⟩
  have ⟨lengths, near⟩ := Internal.tracks_sound (cases case mem)
  refine ⟨lengths, fun t y found => ?_⟩
  show abs (y - pal (gridMeasure _ _) _) ≤ _
  rw [← scan_equals_sum_over_relays formed.1, scan, List.foldl_map]
  exact of_decide_eq_true (near t y found)

end AttnProof.Check
