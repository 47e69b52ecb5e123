import AttnProof.BP.Proofs.RoundedLogStep
import AttnProof.BP.Proofs.RoundedValue

/-! # How far an expression's rounded logarithm lies from the true one -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {p : Precision R} {largest x : R} {m n : Nat} {held : Option R}

/-- The machine holds the logarithm of `x`, to within `count` steps' error. -/
def HoldsLog (p : Precision R) (largest : R) (count : Nat) (x : R) : Option R → Prop
  | none => x = 0
  | some held =>
    0 < x ∧ abs held ≤ largest ∧ abs (held - log x) ≤ (count : R) * stepError p largest

theorem Fine.step_le (fine : Fine p largest) :
    0 ≤ p.relative * largest ∧ 10 * p.relative ≤ stepError p largest ∧ 0 ≤ stepError p largest := by
  have := fine.nonneg.1
  have := mul_nonneg this fine.largest
  grind only [stepError]

theorem HoldsLog.mono (fine : Fine p largest) (holds : HoldsLog p largest m x held) (le : m ≤ n) :
    HoldsLog p largest n x held :=
  match held, holds with
  | none, zero => zero
  | some _, ⟨positive, bounded, close⟩ =>
    ⟨positive, bounded, Std.le_trans close (mul_le_mul_right (cast_le le) fine.step_le.2.2)⟩

theorem Expression.YieldsLog.holds {e : Expression R} (fine : Fine p largest)
    (yields : e.YieldsLog p largest held) : HoldsLog p largest e.roundings e.value held := by
  have ⟨_, _, _⟩ := fine.step_le
  have relative := fine.nonneg.1
  induction yields <;> simp only [Expression.roundings, Expression.value]
  case zero => exact rfl
  case one =>
    have := fine.largest
    rw [HoldsLog, log_one, Semiring.natCast_zero]
    grind only [abs]
  case leaf x entered result count positive enters rounds bounded =>
    have first := (fine.entered positive enters).2
    have := fine.stored rounds bounded
    have := abs_sub_le result (log entered) (log x)
    have := mul_le_mul_left (show 2 * p.relative ≤ stepError p largest by grind only)
      (OrderedRing.natCast_nonneg (R := R) (a := count))
    refine ⟨positive, bounded, ?_⟩
    rw [Semiring.natCast_succ] at first ⊢
    unfold stepError at *
    grind only
  case sum a b x y result _ _ adds bounded first second =>
    obtain ⟨hx, bx, first⟩ := first.mono fine (Nat.le_max_left _ b.roundings)
    obtain ⟨hy, bY, second⟩ := second.mono fine (Nat.le_max_right a.roundings _)
    have own : abs (result - log (exp x + exp y)) ≤ stepError p largest :=
      adds.elim (fine.adds · bx bY bounded) fun adds =>
        Semiring.add_comm (exp y) _ ▸ fine.adds adds bY bx bounded
    have := log_sum_close hx hy first second
    have := abs_sub_le result (log (exp x + exp y)) (log (a.value + b.value))
    clear adds
    generalize max a.roundings b.roundings = count at *
    exact ⟨by grind only, bounded, by rw [Semiring.natCast_succ]; grind only⟩
  case sumWithZero a b x y _ _ zero first second =>
    rcases zero with rfl | rfl
    · rw [show a.value = 0 from first, Option.none_or, Semiring.add_comm 0, Semiring.add_zero]
      exact second.mono fine (by omega)
    · rw [show b.value = 0 from second, Option.or_none, Semiring.add_zero]
      exact first.mono fine (by omega)
  case product a b x y result _ _ rounds bounded first second =>
    refine ⟨mul_pos first.1 second.1, bounded, ?_⟩
    have ⟨_, _⟩ := abs_le.mp (fine.stored rounds bounded)
    have ⟨_, _⟩ := abs_le.mp first.2.2
    have ⟨_, _⟩ := abs_le.mp second.2.2
    rw [log_mul first.1 second.1, Semiring.natCast_succ, Semiring.natCast_add, abs_le]
    unfold stepError at *
    constructor <;> grind only
  case productWithZero a b x y _ _ zero first second =>
    rcases zero with rfl | rfl
    · exact (congrArg (· * _) first).trans (Semiring.zero_mul _)
    · exact (congrArg (_ * ·) second).trans (Semiring.mul_zero _)

/-- Plain arithmetic of this precision errs at least as much as `p` does in logarithms. -/
def coarse (p : Precision R) (largest : R) : Precision R :=
  ⟨6 * p.relative * (largest + 2), p.underflow⟩

theorem Fine.le_coarse (fine : Fine p largest) : 12 * p.relative ≤ (coarse p largest).relative := by
  have := fine.step_le.1
  grind only [coarse]

theorem Fine.coarse_nonneg (fine : Fine p largest) : (coarse p largest).Nonneg :=
  ⟨by have := fine.le_coarse; have := fine.nonneg.1; grind only, fine.nonneg.2⟩

theorem Fine.rounds_coarse {y : R} (fine : Fine p largest) (rounds : p.Rounds x y) :
    (coarse p largest).Rounds x y := by
  have := mul_le_mul_right fine.le_coarse (abs_nonneg x)
  have := mul_nonneg fine.nonneg.1 (abs_nonneg x)
  show _ ≤ _ + p.underflow
  unfold Precision.Rounds at rounds
  grind only

theorem Fine.yields_coarse {e : Expression R} (fine : Fine p largest) (yields : e.Yields p x) :
    e.Yields (coarse p largest) x := by
  induction yields with
  | @leaf x result count rounds =>
    refine .leaf ?_
    induction count generalizing result with
    | zero => exact rounds
    | succ _ ih => exact rounds.imp fun _ both => ⟨ih both.1, fine.rounds_coarse both.2⟩
  | sum _ _ rounds a b => exact .sum a b (fine.rounds_coarse rounds)
  | product _ _ rounds a b => exact .product a b (fine.rounds_coarse rounds)
  | scaled _ a => exact .scaled a

theorem linear_le_growth {u : R} (nonneg : 0 ≤ u) (n : Nat) : 1 + (n : R) * u ≤ (1 + u) ^ n := by
  induction n with
  | zero => rw [Semiring.pow_zero, Semiring.natCast_zero]; grind
  | succ n ih =>
    have := mul_le_mul_right (growth_mono nonneg (Nat.le_refl n)).1 nonneg
    rw [Semiring.pow_succ, Semiring.natCast_succ]
    generalize (1 + u) ^ n = g at *
    grind only

theorem HoldsLog.leaves {peak weight : R} (fine : Fine p largest)
    (holds : HoldsLog p largest n x held) (bounded : abs peak ≤ largest)
    (few : 10 * (((n + 1 : Nat) : R) * (coarse p largest).relative) ≤ 1)
    (leaves : LeavesLogs p peak held weight) :
    Enveloped (coarse p largest) (n + 1) p.underflow (exp (-peak) * x) weight := by
  obtain _ | held := held
  · rw [show x = 0 from holds, show weight = 0 from leaves, Semiring.mul_zero]
    exact (Enveloped.exact (Std.le_refl _)).mono fine.coarse_nonneg (by omega) fine.nonneg.2
  obtain ⟨positive, size, close⟩ := holds
  obtain ⟨gap, ofGap, rounds⟩ := leaves
  have ⟨⟨relative, underflow⟩, _, _, _⟩ := fine
  have mass := Std.le_of_lt (mul_pos (exp_pos (-peak)) positive)
  have split : exp gap = exp (-peak) * x * exp (gap + peak - log x) := by
    conv => rhs; lhs; rw [← exp_log positive]
    rw [← exp_add, ← exp_add]
    exact congrArg exp (by grind only)
  obtain ⟨error, defined⟩ : ∃ error, error = ((n : R) + 1) * stepError p largest - 2 * p.relative :=
    ⟨_, rfl⟩
  have linear := linear_le_growth fine.coarse_nonneg.1 (n + 1)
  have large := (growth_mono fine.coarse_nonneg.1 (Nat.le_refl (n + 1))).1
  refine ⟨mass, underflow, ?_⟩
  have all : 5 * (((n + 1 : Nat) : R) * (coarse p largest).relative) =
      6 * (error + 2 * p.relative) := by
    rw [defined, Semiring.natCast_succ, coarse, stepError]
    clear split defined
    grind only
  generalize (1 + (coarse p largest).relative) ^ (n + 1) = g,
    ((n + 1 : Nat) : R) * (coarse p largest).relative = t at *
  have near : abs (gap + peak - log x) ≤ error := by
    have ⟨_, _⟩ := abs_le.mp (fine.difference ofGap size bounded)
    have ⟨_, _⟩ := abs_le.mp close
    have := fine.step_le.1
    rw [defined, abs_le]
    unfold stepError at *
    clear split all defined
    constructor <;> grind only
  clear defined close
  have factor := exp_close (by clear split; grind only) near
  have := Std.le_trans (abs_nonneg _) near
  have triangle := abs_sub_le weight (exp gap) (exp (-peak) * x)
  rw [Precision.Rounds, show abs (exp gap) = _ from if_pos (Std.le_of_lt (exp_pos _))] at rounds
  rw [split] at rounds triangle
  generalize exp (gap + peak - log x) = f, exp (-peak) * x = mass' at *
  clear split
  rw [show mass' * f - mass' = mass' * (f - 1) by grind only, abs_mul,
    show abs mass' = _ from if_pos mass] at triangle
  have := (abs_le.mp (Std.le_refl (abs (f - 1)))).2
  have := mul_le_mul_left (show f ≤ 2 by grind only) relative
  have := mul_le_mul_left (show p.relative * f + abs (f - 1) + 1 ≤ g by grind only) mass
  have := mul_le_mul_right large underflow
  grind only

end AttnProof.BP
