import AttnProof.BP.Proofs.RoundedLogs
import AttnProof.BP.Proofs.RoundedShare

/-! # The error of a marginal, in plain arithmetic and in logarithms -/
namespace AttnProof.BP.FactorGraph.HasMasses
open Lean.Grind

section
variable {R : Type} [OrderedField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {p : Precision R} {masses : Nat → Expression R} {numbers : Nat → R} {v state count : Nat}
  {scale sum answer : R}

theorem enveloped {number : R} (exact : graph.HasMasses soft v masses scale) (valid : p.Nonneg)
    (inRange : state < graph.sizes.getD v 0)
    (run : (masses state).roundings ≤ count ∧ (masses state).Yields p number) :
    Enveloped p count (p.underflow * (masses state).sensitivity p.underflow)
      (scale * graph.softMassAt soft v state) number :=
  exact.value state inRange ▸
    (run.2.enveloped valid (exact.nonneg state inRange)).mono valid run.1 (Std.le_refl _)

theorem close {total : Expression R} {computed : R} (exact : graph.HasMasses soft v masses scale)
    (valid : p.Nonneg) (inRange : state < graph.sizes.getD v 0)
    (run : ∀ s < graph.sizes.getD v 0, (masses s).roundings ≤ count ∧
      (masses s).Yields p (numbers s))
    (ofTotal : total.Nonneg ∧ total.value = scale * graph.softMass soft ∧ total.roundings ≤ count ∧
      total.Yields p computed)
    (normalises : Normalises p p numbers (graph.sizes.getD v 0) state sum answer)
    (few : 10 * (((count + graph.sizes.getD v 0 : Nat) : R) * p.relative) ≤ 1)
    (safe : 10 * (p.underflow * jointSensitivity p.underflow masses (graph.sizes.getD v 0) total) <
      computed) :
    graph.softMass soft ≠ 0 ∧
    abs (answer - graph.softPosterior soft v state) ≤
      roundingErrorBound p count (graph.sizes.getD v 0)
      (p.underflow * jointSensitivity p.underflow masses (graph.sizes.getD v 0) total /
        computed) := by
  have each s mem := exact.enveloped (state := s) valid mem (run s mem)
  have other := ofTotal.2.1 ▸ ofTotal.2.2.2.enveloped valid ofTotal.1
  have first := sum_nonneg fun s mem => (each s (List.mem_range.mp mem)).2.1
  have second := mul_nonneg (OrderedRing.natCast_nonneg (R := R)
    (a := graph.sizes.getD v 0)) valid.2
  have third := other.2.1
  generalize found : p.underflow * jointSensitivity p.underflow masses _ total = lost at safe ⊢
  rw [jointSensitivity, Semiring.left_distrib, Semiring.left_distrib, mul_sum] at found
  obtain ⟨n, _, steps, ofPart, ofWhole, le, share⟩ := graph.enveloped_total (lost := lost) valid
    inRange exact.positive each (by clear each run ofTotal inRange few; grind only) normalises
  replace other := other.mono (n := n) (k := lost) valid (by omega)
    (by clear each run ofTotal inRange few steps share; grind only)
  rw [roundingErrorBound, ← share]
  rw [steps] at few ⊢
  clear each run ofTotal inRange steps share found first second third
  have fewer := Std.le_trans (mul_le_mul_left (mul_le_mul_right (cast_le (Nat.le_succ n)) valid.1)
    (show (0 : R) ≤ 10 by grind only)) few
  have large := ofWhole.large valid other fewer (Std.le_of_lt safe)
  have := other.2.1
  have positive : 0 < computed := by grind only
  constructor
  · intro zero
    have error := other.error valid fewer
    rw [zero, Semiring.mul_zero] at error
    have := (abs_le.mp (Std.le_refl (abs (computed - 0)))).2
    grind only
  have nonneg := div_nonneg other.2.1 (Std.le_of_lt positive)
  have defined := (div_le_iff positive).mp (Std.le_refl (lost / computed))
  generalize lost / computed = exposure at *
  obtain ⟨wider, widened⟩ : ∃ wider, 3 * wider = 5 * exposure := ⟨5 * exposure / 3, by grind only⟩
  have := mul_le_mul_left large nonneg
  have := congrArg (· * sum) widened
  exact widened ▸ ofPart.share valid ofWhole le few (by grind only) (by grind only) normalises.2

end

theorem close_in_logs {R : Type} [ExpLogField R] {graph : FactorGraph R} {soft : SoftEvidence R}
    {p : Precision R} {masses : Nat → Expression R} {numbers : Nat → R} {logs : Nat → Option R}
    {v state count : Nat} {scale sum answer largest peak : R}
    (exact : graph.HasMasses soft v masses scale) (valid : p.Nonneg)
    (tiny : p.underflow ≤ p.relative) (inRange : state < graph.sizes.getD v 0)
    (run : ∀ s < graph.sizes.getD v 0, (masses s).roundings ≤ count ∧
      (masses s).YieldsLog p largest (logs s) ∧ LeavesLogs p peak (logs s) (numbers s))
    (bounded : abs peak ≤ largest)
    (normalises : Normalises p p numbers (graph.sizes.getD v 0) state sum answer)
    (large : 1 ≤ 2 * sum)
    (few : 3 * logRoundingErrorBound p.relative count (graph.sizes.getD v 0) largest ≤ 1) :
    abs (answer - graph.softPosterior soft v state) ≤
      logRoundingErrorBound p.relative count (graph.sizes.getD v 0) largest := by
  have ⟨relative, underflow⟩ := valid
  have nonneg := Std.le_trans (abs_nonneg _) bounded
  have twelve : 12 * p.relative ≤ (coarse p largest).relative := by
    have := mul_nonneg relative nonneg
    clear run few inRange
    grind only [coarse]
  have bound : logRoundingErrorBound p.relative count (graph.sizes.getD v 0) largest =
      4 * (((count + graph.sizes.getD v 0 + 1 : Nat) : R) * (coarse p largest).relative) := by
    unfold logRoundingErrorBound coarse
    generalize ((count + graph.sizes.getD v 0 + 1 : Nat) : R) = n
    clear run few inRange
    grind only
  rw [bound] at few ⊢
  have fewer {k : Nat} (le : k ≤ count + graph.sizes.getD v 0 + 1) :=
    mul_le_mul_right (cast_le le) (show 0 ≤ (coarse p largest).relative by
      clear run few inRange bound; grind only)
  have one := fewer (k := 1) (by omega)
  have many := fewer (k := count + 1) (by omega)
  have states := fewer (k := graph.sizes.getD v 0 + 1) (by omega)
  have cast := OrderedRing.natCast_nonneg (R := R) (a := graph.sizes.getD v 0)
  have lost := mul_nonneg cast underflow
  have := mul_le_mul_left large lost
  have := mul_le_mul_left tiny cast
  have := mul_le_mul_left twelve cast
  rw [Semiring.natCast_one] at one
  rw [Semiring.natCast_succ (graph.sizes.getD v 0)] at states
  clear fewer bound
  generalize all : ((count + graph.sizes.getD v 0 + 1 : Nat) : R) = steps at *
  have fine : Fine p largest := ⟨valid, tiny, by clear run inRange; grind only, nonneg⟩
  obtain ⟨n, _, counted, ofPart, ofWhole, le, share⟩ := graph.enveloped_total (n := count + 1)
    (lost := 2 * ((graph.sizes.getD v 0 : R) * p.underflow)) (losses := fun _ => p.underflow)
    (soft := soft) (numbers := numbers) (last := p) fine.coarse_nonneg inRange
    (mul_pos (exp_pos (-peak)) exact.positive)
    (fun s mem => by
      rw [Semiring.mul_assoc, ← exact.value s mem]
      exact (((run s mem).2.1.holds fine).mono fine (run s mem).1).leaves fine bounded
        (by clear run inRange mem; grind only) (run s mem).2.2)
    (by
      rw [sum_const, List.length_range]
      show _ + _ * p.underflow ≤ _
      clear run inRange
      grind only)
    ⟨normalises.1.imp fun _ => And.imp_right fine.yields_coarse, normalises.2⟩
  rw [show count + graph.sizes.getD v 0 + 1 = n + 1 by omega] at all
  clear run inRange counted
  have close := ofPart.share (exposure := 4 * ((graph.sizes.getD v 0 : R) * p.underflow))
    (underflow := p.underflow) fine.coarse_nonneg ofWhole le (by rw [all]; clear share; grind only)
    (by clear share; grind only) (by clear share; grind only) (fine.rounds_coarse normalises.2)
  rw [share, all] at close
  clear share
  grind only

end AttnProof.BP.FactorGraph.HasMasses
