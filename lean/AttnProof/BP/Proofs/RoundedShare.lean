import AttnProof.BP.Proofs.RoundedValue
import AttnProof.BP.Proofs.SoftEvidence

/-! # From rounded masses to a marginal -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [OrderedField R] {p : Precision R} {n : Nat}
  {lost part whole part' whole' answer underflow : R}

theorem share_close {gap ratio : R} (nonneg : 0 ≤ part) (le : part ≤ whole) (positive : 0 < whole')
    (ofPart : abs (part' - part) ≤ gap) (ofWhole : abs (whole' - whole) ≤ gap)
    (small : gap ≤ ratio * whole') :
    abs (part' / whole' - part / whole) ≤ 2 * ratio ∧ abs (part' / whole') ≤ 1 + 2 * ratio := by
  have ⟨low, high, share⟩ : 0 ≤ part / whole ∧ part / whole ≤ 1 ∧ part / whole * whole = part := by
    clear ofPart ofWhole small
    refine ⟨div_nonneg nonneg (Std.le_trans nonneg le), ?_, by grind⟩
    by_cases zero : whole = 0
    · rw [zero, Field.div_eq_mul_inv, Field.inv_zero, Semiring.mul_zero]
      exact OrderedRing.zero_le_one
    · exact (div_le_iff (by grind)).mpr (by grind)
  generalize part / whole = q at *
  subst share
  have ⟨_, _⟩ := abs_le.mp ofPart
  have ⟨below, above⟩ := abs_le.mp ofWhole
  have := mul_le_mul_left below low
  have := mul_le_mul_left above low
  have := mul_le_mul_right high (Std.le_trans (abs_nonneg _) ofPart)
  have upper : part' / whole' ≤ q + 2 * ratio := (div_le_iff positive).mpr (by grind)
  have lower : q - 2 * ratio ≤ part' / whole' := (le_div_iff positive).mpr (by grind)
  generalize part' / whole' = r at *
  exact ⟨abs_le.mpr (by grind), abs_le.mpr (by grind)⟩

theorem Enveloped.share {exposure : R} (valid : p.Nonneg) (ofPart : Enveloped p n lost part part')
    (ofWhole : Enveloped p n lost whole whole') (le : part ≤ whole)
    (few : 10 * (((n + 1 : Nat) : R) * p.relative) ≤ 1) (positive : 0 < whole')
    (exposed : lost ≤ exposure * whole')
    (divides : Precision.Rounds ⟨p.relative, underflow⟩ (part' / whole') answer) :
    abs (answer - part / whole) ≤
      3 * ((n + 1 : Nat) : R) * p.relative + 3 * exposure + underflow := by
  have relative := valid.1
  have sum := mul_nonneg (OrderedRing.natCast_nonneg (R := R) (a := n)) relative
  have : 0 ≤ exposure := Std.le_trans (div_nonneg ofPart.2.1 (Std.le_of_lt positive))
    ((div_le_iff positive).mpr exposed)
  rw [Semiring.natCast_succ] at few ⊢
  have first := ofPart.error valid (by grind)
  have second := ofWhole.error valid (by grind)
  generalize found : (n : R) * p.relative = t at first second sum
  have tenth : 10 * t ≤ 1 := by grind
  obtain ⟨gap, ofGap⟩ : ∃ gap, 9 * gap = 10 * (t * whole + lost) := ⟨10 * (t * whole + lost) / 9, by
    clear few found; grind⟩
  obtain ⟨ratio, ofRatio⟩ : ∃ ratio, 4 * ratio = 5 * (t + exposure) := ⟨5 * (t + exposure) / 4, by
    clear few found ofGap; grind⟩
  have close : abs (whole' - whole) ≤ gap := by grind
  have ⟨near, size⟩ := share_close (part' := part') (ratio := ratio) ofPart.1 le positive
    (by have := mul_le_mul_left le sum; grind) close (by
      have := mul_le_mul_left (abs_le.mp close).1 sum
      have := mul_le_mul_right tenth (Std.le_trans (abs_nonneg _) close)
      have := congrArg (· * whole') ofRatio
      grind)
  unfold Precision.Rounds at divides
  generalize part' / whole' = r, part / whole = q at *
  have := mul_le_mul_left size relative
  have := mul_le_mul_right (show 10 * p.relative ≤ 1 by grind) (show 0 ≤ ratio by grind)
  have triangle := abs_add_le (answer - r) (r - q)
  rw [show answer - r + (r - q) = answer - q by grind only] at triangle
  clear first second close ofGap exposed
  grind

/-- Two computed values of one total, of which one is well above what underflow can lose. -/
theorem Enveloped.large {other : R} (valid : p.Nonneg) (first : Enveloped p n lost whole whole')
    (second : Enveloped p n lost whole other) (few : 10 * ((n : R) * p.relative) ≤ 1)
    (safe : 10 * lost ≤ other) : 3 * other ≤ 5 * whole' := by
  have a := first.error valid few
  have b := second.error valid few
  have := mul_le_mul_right few first.1
  have := (abs_le.mp (Std.le_refl (abs (whole' - whole)))).1
  have := (abs_le.mp (Std.le_refl (abs (other - whole)))).2
  grind

namespace FactorGraph
variable {graph : FactorGraph R} {soft : SoftEvidence R} {v state : Nat} {scale total : R}
  {numbers losses : Nat → R}

/-- The normalising sum and one of its terms, in one envelope. -/
theorem enveloped_total {last : Precision R} (valid : p.Nonneg)
    (inRange : state < graph.sizes.getD v 0) (positive : 0 < scale)
    (each : ∀ s < graph.sizes.getD v 0,
      Enveloped p n (losses s) (scale * graph.softMassAt soft v s) (numbers s))
    (bounded : sumOver (List.range (graph.sizes.getD v 0)) losses +
      (graph.sizes.getD v 0 : R) * p.underflow ≤ lost)
    (normalises : Normalises p last numbers (graph.sizes.getD v 0) state total answer) :
    ∃ count part, n + graph.sizes.getD v 0 = count + 1 ∧
      Enveloped p count lost part (numbers state) ∧
      Enveloped p count lost (scale * graph.softMass soft) total ∧
      part ≤ scale * graph.softMass soft ∧
      part / (scale * graph.softMass soft) = graph.softPosterior soft v state := by
  obtain ⟨⟨order, sum, yields⟩, _⟩ := normalises
  have all (s : Nat) (mem : s ∈ List.range (graph.sizes.getD v 0)) := each s (List.mem_range.mp mem)
  obtain ⟨adds, length, ofTotal⟩ := sum.enveloped valid (.refl _) yields all
  have le := le_sum (fun s mem => (all s mem).1) (List.mem_range.mpr inRange)
  have less := le_sum (fun s mem => (all s mem).2.1) (List.mem_range.mpr inRange)
  rw [← mul_sum, graph.sum_softMassAt (lt_length_of_lt_getD inRange)] at ofTotal le
  rw [List.length_range] at length
  have := mul_le_mul_right (cast_le (R := R) (show adds ≤ graph.sizes.getD v 0 by omega)) valid.2
  have := mul_nonneg (OrderedRing.natCast_nonneg (R := R) (a := adds)) valid.2
  refine ⟨n + adds, _, by omega, (each state inRange).mono valid (by omega) ?_,
    ofTotal.mono valid (Nat.le_refl _) ?_, le, ?_⟩
  iterate 2 clear each all length; grind only
  have nonzero := (Std.ne_of_lt positive).symm
  rw [softPosterior, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Field.inv_mul,
    CommSemiring.mul_comm scale, Semiring.mul_assoc, ← Semiring.mul_assoc scale,
    Field.mul_inv_cancel nonzero, Semiring.one_mul]

end FactorGraph
end AttnProof.BP
