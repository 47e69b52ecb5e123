import AttnProof.BP.Proofs.GateHeads
import AttnProofBridge.BP.Trace.Internal.Average

/-! # Enclosing the two heads on an arbitrary rational stream -/
namespace AttnProof.Check.Internal.Pass
open BP

variable {n : Nat}

/-- What is found out once for a whole stream. -/
structure Survey where
  /-- Every token has its exact position code. A whole pointer then needs no search. -/
  coded : Bool
  weightSlack : Rat
  logSlack : Rat
  flagSlack : Rat

def largest (column : Fin n → Rat) : Rat := (List.finRange n).foldr (max <| abs <| column ·) 0

/-- Room for `n` terms of size `bound`. A needlessly fine slack would make every number long. -/
def slackFor (n : Nat) (bound : Rat) : Rat := max (2 ^ 100)⁻¹ (n * bound)

def survey (x : Tokens Rat n 14) : Survey where
  coded := (List.finRange n).all fun j =>
    x j Slot.one = 1 ∧ x j Slot.position = j.val ∧ x j Slot.square = (j.val : Rat) * j.val
  weightSlack := slackFor n negligible
  logSlack := slackFor n (negligible * (2 * largest (x · Slot.log)))
  flagSlack := slackFor n (negligible * (2 * largest (x · Slot.flag)))

def contestOf (x : Tokens Rat n 14) (coded : Bool) (pointer : Fin 14) (i : Fin n) : Contest n :=
  let target := (x i pointer).num.toNat
  if whole : coded ∧ target < n ∧ x i pointer = target then ⟨⟨target, whole.2.1⟩, []⟩
  else .search (fetchScore x pointer i) i

/-- The logarithm and the flag that the head following `pointer` brings to token `i`. -/
def fetch (x : Tokens Rat n 14) (survey : Survey) (pointer : Fin 14) (i : Fin n) :
    Interval × Interval :=
  let contest := contestOf x survey.coded pointer i
  let weights := contest.weights (fetchScore x pointer i) survey.weightSlack
  (average contest.best weights survey.logSlack (x · Slot.log),
    average contest.best weights survey.flagSlack (x · Slot.flag))

open Slot in
/-- Token `i` after both heads. -/
def attend (x : Tokens Rat n 14) (survey : Survey) (i : Fin n) : Vector Interval 14 :=
  let left := fetch x survey leftPointer i
  let right := fetch x survey rightPointer i
  .ofFn fun slot =>
    let own := Interval.point (x i slot)
    if slot = leftLog then own.add left.1 else if slot = leftFlag then own.add left.2
    else if slot = rightLog then own.add right.1 else if slot = rightFlag then own.add right.2
    else own

variable {R : Type} [ExpLogField R] (x : Tokens Rat n 14)

theorem le_twice_largest (column : Fin n → Rat) (j k : Fin n) :
    abs (column j - column k) ≤ 2 * largest column := by
  have bounded : ∀ j ∈ List.finRange n, abs (column j) ≤ largest column := by
    rw [largest]
    induction List.finRange n with
    | nil => simp
    | cons j js ih =>
      simp only [List.foldr_cons, List.forall_mem_cons]
      generalize js.foldr _ (0 : Rat) = rest at ih ⊢
      grind
  have first := abs_le.mp (bounded j (List.mem_finRange j))
  have second := abs_le.mp (bounded k (List.mem_finRange k))
  exact abs_le.mpr (by clear bounded; grind)

theorem le_slackFor {bound : Rat} : n * bound ≤ slackFor n bound := by
  rw [slackFor]
  generalize ((2 : Rat) ^ 100)⁻¹ = least, n * bound = needed
  grind

theorem contestOf_of (pointer : Fin 14) (i : Fin n) :
    (contestOf x (survey x).coded pointer i).Of (fetchScore x pointer i) := by
  simp only [contestOf]
  split
  next whole =>
    have held : positionCode.HeldBy x := fun j =>
      of_decide_eq_true (List.all_eq_true.mp whole.1 j (List.mem_finRange j))
    exact Contest.of_gap (fetchScore_gap held whole.2.2)
  · exact Contest.search_of i

theorem fetch_contains (pointer : Fin 14) (i : Fin n) :
    let exact :=
      fetched (softAttention (modelSharpness : R)) (fun j slot => ofRat (x j slot)) pointer i
    (fetch x (survey x) pointer i).1.Contains (exact Slot.log) ∧
      (fetch x (survey x) pointer i).2.Contains (exact Slot.flag) := by
  have scores : fetchScore (fun j slot => (ofRat (x j slot) : R)) pointer i =
      fun j => ofRat (fetchScore x pointer i j) := funext fun j => by
    simp only [fetchScore, ofRat_sub, ofRat_mul, ofRat_ofNat]
  simp only [fetched, scores]
  constructor <;>
    exact average_contains (contestOf_of x pointer i) le_slackFor (le_twice_largest _) le_slackFor

theorem attend_contains (i : Fin n) (slot : Fin 14) : (attend x (survey x) i)[slot].Contains
    (attentionBlock gateLayer.heads (softAttention (modelSharpness : R))
      (fun j slot => ofRat (x j slot)) i slot) := by
  have own := Interval.contains_point (R := R) (x i slot)
  simp only [attentionBlock_gateLayer, attend, Fin.getElem_fin, Vector.getElem_ofFn, Fin.eta]
  split
  · exact own.add (fetch_contains x _ i).1
  split
  · exact own.add (fetch_contains x _ i).2
  split
  · exact own.add (fetch_contains x _ i).1
  split
  · exact own.add (fetch_contains x _ i).2
  · rwa [Lean.Grind.Semiring.add_zero]

end AttnProof.Check.Internal.Pass
