import AttnProofBridge.Core.Explain.Enclosed
import AttnProofBridge.Rank.Head.Check

/-! # What to say of a certificate of the Mestre-Nagao head -/
namespace AttnProof.Explain
open Check Internal

private def entries {m n : Nat} (place : Nat → String) (rows : Rows)
    (truth : Fin m → Fin n → Estimate) : List (String × Rat × Estimate) :=
  (List.finRange m).flatMap fun i : Fin m => (List.finRange n).map fun j : Fin n =>
    (s!"{place i}[{j}]", (rows.getD i []).getD j 0, truth i j)

private def numbers (claim : RankHead) : List (String × Rat × Estimate) :=
  let table := RankHead.table claim.bound claim.gap
  let reading (column : Fin 3) := RankHead.unit (0 : Fin 1) column
  entries (fun _ => "direction") [claim.direction] Internal.RankHead.direction ++
  entries (s!"positions[{·}]") claim.positions
    (Internal.RankHead.positions claim.bound claim.gap) ++
  entries (s!"query[{·}]") claim.weights.query (reading 2) ++
  entries (s!"key[{·}]") claim.weights.key (reading 1) ++
  entries (s!"value[{·}]") claim.weights.value (reading 0) ++
  entries (s!"output[{·}]") claim.weights.output table.output ++
  claim.cases.zipIdx.flatMap fun (case, i) =>
    [(s!"cases[{i}].masked", case.masked, table.mestreNagao (Rank.fromOne case.traces)),
      (s!"cases[{i}].unmasked", case.unmasked, table.unmasked (Rank.fromOne case.traces))]

private def enclosed (numbers : List (String × Rat × Estimate)) : List Enclosed :=
  numbers.filterMap fun (place, stated, truth) => truth.interval.map (⟨place, stated, ·⟩)

def rankHeadFault (claim : RankHead) : Option String :=
  let numbers := numbers claim
  firstBeyond claim.tolerance "number" (enclosed numbers) <|>
    (numbers.find? (·.2.2.interval.isNone)).map fun (place, _) =>
      s!"{place} cannot be enclosed: with a gap of {decimal claim.gap}, exp (-gap) overflows"

def rankHeadSummary (claim : RankHead) : String :=
  s!"bound {claim.bound}, {count claim.cases.length "case"}; weights and outputs within \
    {decimal claim.tolerance 3} \
    (largest error {decimal (largestError (enclosed (numbers claim))) 2})"

end AttnProof.Explain
