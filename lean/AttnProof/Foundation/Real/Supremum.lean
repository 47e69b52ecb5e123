import AttnProof.Foundation.Real.Complete
import AttnProof.Foundation.Real.Limit

/-!
# The field of limits is complete

The supremum of a set is the limit of rational upper bounds, the `n`-th of which is within
`1 / (n + 1)` of a rational that is not an upper bound.
-/
namespace AttnProof.Real

theorem exists_nat_gt (q : Rat) : ∃ n : Nat, q < n := by
  refine ⟨(q.floor + 1).toNat, Std.lt_of_lt_of_le q.lt_floor_add_one ?_⟩
  exact Rat.intCast_le_intCast.mpr (Int.self_le_toNat _)

theorem one_div_succ_pos (n : Nat) : (0 : Rat) < 1 / (n + 1) :=
  div_pos (by decide) (by have := @Rat.natCast_nonneg n; grind)

theorem eventually_one_div_succ_lt {ε : Rat} (pos : 0 < ε) :
    Eventually fun n => 1 / ((n : Rat) + 1) < ε := by
  refine (exists_nat_gt (1 / ε)).imp fun N large n le => ?_
  have := Rat.natCast_le_natCast.mpr le
  have := @Rat.natCast_nonneg n
  dsimp only
  rw [div_lt_iff (by grind), Rat.mul_comm, ← div_lt_iff pos]
  grind

/-- Walking down in steps of `ε`, one leaves a set of rationals that is bounded below. -/
theorem exists_last_step {U : Rat → Prop} {low high ε : Rat} (mem : U high)
    (bounded : ∀ q, U q → low ≤ q) (pos : 0 < ε) : ∃ q, U q ∧ ¬U (q - ε) := by
  refine Classical.byContradiction fun never => ?_
  have all (n : Nat) : U (high - n * ε) := by
    induction n with
    | zero => rwa [show high - (0 : Nat) * ε = high by grind]
    | succ n ih =>
      rw [show high - (n + 1 : Nat) * ε = high - n * ε - ε by grind]
      exact Classical.byContradiction fun out => never ⟨_, ih, out⟩
  obtain ⟨n, large⟩ := exists_nat_gt ((high - low) / ε)
  have := bounded _ (all n)
  rw [div_lt_iff pos] at large
  grind

namespace Limit
open Cauchy

theorem exists_rational_bounds (x : Limit) : ∃ p q, const p ≤ x ∧ x ≤ const q := by
  induction x with | mk f =>
  obtain ⟨B, _, bound⟩ := f.bounded
  exact ⟨-B, B, Le.of_eventually (bound.mono fun _ h => (abs_le.mp h).1),
    Le.of_eventually (bound.mono fun _ h => (abs_le.mp h).2)⟩

theorem le_of_const_le {p q : Rat} (le : const p ≤ const q) : p ≤ q :=
  Std.not_lt.mp fun lt => const_lt_const lt le

theorem le_mk {x : Limit} {f : Cauchy} (bound : ∀ n, x ≤ const (f.term n)) : x ≤ mk f := by
  induction x with | mk g =>
  refine Classical.byContradiction fun not_le => ?_
  obtain ⟨p, q, lt, gap⟩ := exists_gap not_le
  obtain ⟨n, below, _⟩ := gap.witness
  have above : const q ≤ mk g := Le.of_eventually (gap.mono fun _ h => h.2)
  have := le_of_const_le (Std.le_trans above (bound n))
  grind

theorem mk_le {x : Limit} {f : Cauchy} (bound : ∀ n, const (f.term n - 1 / (n + 1)) ≤ x) :
    mk f ≤ x := by
  induction x with | mk g =>
  refine Classical.byContradiction fun not_le => ?_
  obtain ⟨p, q, lt, gap⟩ := exists_gap not_le
  obtain ⟨n, ⟨_, above⟩, small⟩ :=
    (gap.and (eventually_one_div_succ_lt (ε := q - p) (by grind))).witness
  have below : mk g ≤ const p := Le.of_eventually (gap.mono fun _ h => h.1)
  have := le_of_const_le (Std.le_trans (bound n) below)
  grind

theorem complete : Complete Limit := by
  intro S ⟨member, mem⟩ ⟨bound, bounds⟩
  let Upper (q : Rat) := ∀ x, S x → x ≤ const q
  have below {b : Limit} (upper : ∀ x, S x → x ≤ b) {q : Rat} (out : ¬Upper q) : const q ≤ b :=
    Std.le_total.resolve_right fun le => out fun x mem => Std.le_trans (upper x mem) le
  obtain ⟨low, _, isLow, _⟩ := exists_rational_bounds member
  obtain ⟨_, high, _, isHigh⟩ := exists_rational_bounds bound
  obtain ⟨f, tight⟩ := Classical.axiomOfChoice fun n =>
    exists_last_step (U := Upper) (fun x mem => Std.le_trans (bounds x mem) isHigh)
      (fun _ upper => le_of_const_le (Std.le_trans isLow (upper _ mem))) (one_div_succ_pos n)
  have close (m n : Nat) : f m - 1 / (m + 1) ≤ f n := le_of_const_le (below (tight n).1 (tight m).2)
  refine ⟨mk ⟨f, fun ε pos => ?_⟩, fun x mem => le_mk fun n => (tight n).1 x mem,
    fun b upper => mk_le fun n => below upper (tight n).2⟩
  have small := eventually_one_div_succ_lt pos
  obtain ⟨m, _⟩ := small.witness
  refine ⟨f m, small.mono fun n _ => ?_⟩
  have := close m n
  have := close n m
  rw [abs_le]
  grind only

end Limit
end AttnProof.Real
