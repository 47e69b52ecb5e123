import AttnProof.Rank.Spec.Traces
import AttnProofBridge.Core.Rows
import AttnProofBridge.Rank.Head.Internal.Table

/-! # Certificates of the Mestre-Nagao head -/
namespace AttnProof.Check
open Rank

/-- The traces a_1 to a_B, and the stated outputs with the mask and without. -/
structure RankCase where
  traces : List Int
  masked : Rat
  unmasked : Rat

structure RankHead where
  tolerance : Rat
  bound : Nat
  gap : Rat
  direction : List Rat
  positions : Rows
  weights : HeadWeights
  cases : List RankCase

def Rows.Near {R : Type} [OrderedField R] {m n : Nat} (rows : Rows) (tolerance : Rat)
    (A : Mat R m n) : Prop :=
  rows.HasShape m n ∧ ∀ i j, abs (A i j - rows.matrix i j) ≤ ofRat tolerance

/-- In every field with `exp` and `log`, each weight is within the tolerance of the construction's,
each masked output of the Mestre-Nagao sum, and each unmasked one of what the exact head writes. -/
def RankHead.Valid (claim : RankHead) : Prop :=
  2 ≤ claim.bound ∧ ∀ (R : Type) [ExpLogField R],
    let B := claim.bound
    let exact : Head R 3 1 := head B
    Rows.Near [claim.direction] claim.tolerance (fun _ : Fin 1 => (Rank.direction : Vec R 3)) ∧
    claim.positions.Near claim.tolerance (Rank.positions B (ofRat claim.gap : R)) ∧
    claim.weights.query.Near claim.tolerance exact.query ∧
    claim.weights.key.Near claim.tolerance exact.key ∧
    claim.weights.value.Near claim.tolerance exact.value ∧
    claim.weights.output.Near claim.tolerance exact.output ∧
    ∀ case ∈ claim.cases,
      let a (n : Nat) : R := (fromOne case.traces n : Int)
      case.traces.length = B ∧ abs (mestreNagao B a - ofRat case.masked) ≤ ofRat claim.tolerance ∧
      abs (written B softmax (ofRat claim.gap) a - ofRat case.unmasked) ≤ ofRat claim.tolerance

open Internal

def Rows.near {m n : Nat} (rows : Rows) (tolerance : Rat) (A : Fin m → Fin n → Estimate) : Bool :=
  rows.map List.length = List.replicate m n && (List.finRange m).all fun i =>
    (List.finRange n).all fun j => (A i j).within tolerance ((rows.getD i []).getD j 0)

theorem Rows.near_sound {R : Type} [ExpLogField R] {m n : Nat} {rows : Rows} {tolerance : Rat}
    {A : Fin m → Fin n → Estimate} {B : Mat R m n} (near : rows.near tolerance A)
    (encloses : ∀ i j, (A i j).Encloses (B i j)) : rows.Near tolerance B := by
  simp only [Rows.near, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_finRange,
    forall_const] at near
  exact ⟨near.1, fun i j => (encloses i j).abs_sub_le (near.2 i j)⟩

open Internal.RankHead in
def RankHead.check (claim : RankHead) : Bool :=
  let table := table claim.bound claim.gap
  2 ≤ claim.bound && Rows.near [claim.direction] claim.tolerance Internal.RankHead.direction &&
  claim.positions.near claim.tolerance (Internal.RankHead.positions claim.bound claim.gap) &&
  claim.weights.query.near claim.tolerance (unit (0 : Fin 1) (2 : Fin 3)) &&
  claim.weights.key.near claim.tolerance (unit (0 : Fin 1) (1 : Fin 3)) &&
  claim.weights.value.near claim.tolerance (unit (0 : Fin 1) (0 : Fin 3)) &&
  claim.weights.output.near claim.tolerance table.output &&
  claim.cases.all fun case => case.traces.length = claim.bound &&
    (table.mestreNagao (fromOne case.traces)).within claim.tolerance case.masked &&
    (table.unmasked (fromOne case.traces)).within claim.tolerance case.unmasked

open Internal.RankHead in
/-- A head that the checker accepts is the constructed one, and its outputs are right, within the
tolerance. -/
theorem RankHead.check_sound {claim : RankHead} : claim.check = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, and_assoc]
  rintro ⟨large, direction, positions, query, key, value, output, cases⟩
  refine ⟨large, fun R _ => ⟨Rows.near_sound direction fun _ _ => encloses_bit,
    Rows.near_sound positions encloses_positions, Rows.near_sound query fun _ _ => encloses_bit,
    Rows.near_sound key fun _ _ => encloses_bit, Rows.near_sound value fun _ _ => encloses_bit,
    Rows.near_sound output encloses_output, fun case mem => ?_⟩⟩
  have ⟨length, masked, unmasked⟩ := cases case mem
  exact ⟨length, (encloses_mestreNagao _).abs_sub_le masked,
    (encloses_unmasked _).abs_sub_le unmasked⟩

end AttnProof.Check
