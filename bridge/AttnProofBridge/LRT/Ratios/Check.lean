import AttnProofBridge.LRT.Ratios.Internal.Enclosures

/-! # Certificates of log-likelihood ratios -/
namespace AttnProof.Check
open LRT

/-- A point of task A, and its stated log ratio. -/
structure MeanCase where
  μ : List Rat
  shift : List Rat
  x : List Rat
  logRatio : Rat

/-- A point of task B, and its stated log ratio. -/
structure VarianceCase where
  σ₀ : Rat
  σ₁ : Rat
  x : List Rat
  logRatio : Rat

structure Ratios where
  tolerance : Rat
  mean : List MeanCase
  variance : List VarianceCase

/-- The entries of a list, as a vector of `R`. -/
def listVec (R : Type) [OrderedField R] (d : Nat) (entries : List Rat) : Vec R d :=
  fun i => ofRat (entries.getD i 0)

/-- Each stated log ratio is within the tolerance of the log of the ratio of the two densities, in
every field with `exp` and `log`, and whatever positive number stands for √(2π). -/
def Ratios.Valid (claim : Ratios) : Prop :=
  (∀ case ∈ claim.mean, case.μ.length = case.x.length ∧ case.shift.length = case.x.length ∧
    ∀ (R : Type) [ExpLogField R] (root : R), 0 < root →
      let vec := listVec R case.x.length
      abs (meanLogRatio root (vec case.μ) (vec case.shift) (vec case.x) - ofRat case.logRatio) ≤
        ofRat claim.tolerance) ∧
  ∀ case ∈ claim.variance, 0 < case.σ₀ ∧ 0 < case.σ₁ ∧
    ∀ (R : Type) [ExpLogField R] (root : R), 0 < root →
      abs (varianceLogRatio root (ofRat case.σ₀) (ofRat case.σ₁) (listVec R case.x.length case.x) -
        ofRat case.logRatio) ≤ ofRat claim.tolerance

def MeanCase.enclose (case : MeanCase) : Interval :=
  Internal.encloseMeanRatio (d := case.x.length) (case.μ.getD · 0) (case.shift.getD · 0)
    (case.x.getD · 0)

def VarianceCase.enclose (case : VarianceCase) : Option Interval :=
  Internal.encloseVarianceRatio (d := case.x.length) case.σ₀ case.σ₁ (case.x.getD · 0)

def Ratios.check (claim : Ratios) : Bool :=
  (claim.mean.all fun case => case.μ.length = case.x.length && case.shift.length = case.x.length &&
    case.enclose.within claim.tolerance case.logRatio) &&
  claim.variance.all fun case => case.enclose.any (·.within claim.tolerance case.logRatio)

open Internal in
/-- Log ratios that the checker accepts are right, within the tolerance. -/
theorem Ratios.check_sound {claim : Ratios} : claim.check = true → claim.Valid := by
  simp only [check, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, Option.any_eq_true]
  refine fun ⟨mean, variance⟩ => ⟨fun case mem => ?_, fun case mem => ?_⟩
  · have ⟨⟨μ, shift⟩, near⟩ := mean case mem
    exact ⟨μ, shift, fun _ _ _ positive => (encloseMeanRatio_sound positive _ _ _).abs_sub_le near⟩
  · have ⟨_, found, near⟩ := variance case mem
    have ⟨h₀, h₁⟩ := encloseVarianceRatio_pos found
    exact ⟨h₀, h₁, fun _ _ _ positive =>
      (encloseVarianceRatio_sound positive found).abs_sub_le near⟩

end AttnProof.Check
