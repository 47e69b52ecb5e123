import AttnProof.Foundation.Enclosure
import AttnProof.LRT.Claims.Gaussian

/-! # Enclosing the two log ratios, through their closed forms -/
namespace AttnProof.Check.Internal
open LRT Interval

variable {R : Type} [ExpLogField R] {d : Nat} {root : R}

def encloseMeanRatio (μ k x : Vec Rat d) : Interval := point (2 * dot μ fun i => x i - k i)

/-- `none` unless both standard deviations are positive. -/
def encloseVarianceRatio (σ₀ σ₁ : Rat) (x : Vec Rat d) : Option Interval :=
  if 0 < σ₀ ∧ 0 < σ₁ then (point (σ₀ / σ₁)).log.map fun log =>
    ((point d).mul log).add (point ((1 / (σ₀ * σ₀) - 1 / (σ₁ * σ₁)) / 2 * dot x x))
  else none

theorem encloseMeanRatio_sound (positive : 0 < root) (μ k x : Vec Rat d) :
    (encloseMeanRatio μ k x).Contains
      (meanLogRatio root (fun i => ofRat (μ i)) (fun i => ofRat (k i)) fun i => ofRat (x i)) := by
  have exact := contains_point (R := R) (2 * dot μ fun i => x i - k i)
  rw [mean_log_ratio_is_linear positive]
  simpa only [encloseMeanRatio, dot, ofRat_mul, ofRat_sum, ofRat_sub, ofRat_ofNat] using exact

theorem encloseVarianceRatio_pos {σ₀ σ₁ : Rat} {x : Vec Rat d} {I : Interval}
    (found : encloseVarianceRatio σ₀ σ₁ x = some I) : 0 < σ₀ ∧ 0 < σ₁ :=
  (Option.ite_none_right_eq_some.mp found).1

theorem encloseVarianceRatio_sound (positive : 0 < root) {σ₀ σ₁ : Rat} {x : Vec Rat d}
    {I : Interval} (found : encloseVarianceRatio σ₀ σ₁ x = some I) :
    I.Contains (varianceLogRatio root (ofRat σ₀) (ofRat σ₁) fun i => ofRat (x i)) := by
  obtain ⟨⟨h₀, h₁⟩, found⟩ := Option.ite_none_right_eq_some.mp found
  obtain ⟨log, isLog, rfl⟩ := Option.map_eq_some_iff.mp found
  have enclosed := ((contains_point (R := R) d).mul ((contains_point _).log isLog)).add
    (contains_point ((1 / (σ₀ * σ₀) - 1 / (σ₁ * σ₁)) / 2 * dot x x))
  rw [variance_log_ratio_is_quadratic positive (ofRat_pos.mpr h₀) (ofRat_pos.mpr h₁)]
  simpa only [dot, ofRat_mul, ofRat_div, ofRat_sum, ofRat_sub, ofRat_ofNat, ofRat_natCast]
    using enclosed

end AttnProof.Check.Internal
