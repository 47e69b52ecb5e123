import AttnProof.Foundation.Real
import AttnProof.Rank.Claims.Construction

/-! # The head on a_1 to a_4 of 11a1, over the reals -/
namespace AttnProof.Rank.Examples
open Lean.Grind

noncomputable def firstTraces : Nat → Real
  | 1 => 1 | 2 => -2 | 3 => -1 | 4 => 2 | _ => 0

theorem root_two : (0 : Real) < root 2 ∧ root 2 * root 2 = ((2 : Nat) : Real) :=
  root_is_square_root (by decide)

theorem masked_value : written 4 primesOnly 30 firstTraces = -(log 2 + log 3 / 3) / log 4 := by
  rw [masked_head_is_mestre_nagao (by decide) 30 firstTraces, mestreNagao,
    show primesUpTo 4 = [2, 3] by decide]
  simp only [sum_cons, sum_nil, firstTraces, Semiring.natCast_eq_ofNat]
  grind

theorem firstTraces_bounded (n : Nat) (pos : 1 ≤ n) (_ : n ≤ 4) :
    abs (normalised firstTraces n) ≤ 1 := by
  have large : (1 : Real) ≤ root n := by
    have nonneg : 0 ≤ log (n : Real) := by
      by_cases one : n = 1
      · rw [one, Semiring.natCast_one, log_one]
        exact Std.le_refl _
      · exact Std.le_of_lt (log_natCast_pos (by omega))
    rw [← exp_zero, root, exp_le_exp]
    exact div_nonneg nonneg (by grind)
  have small : -2 ≤ firstTraces n ∧ firstTraces n ≤ 2 := by
    unfold firstTraces
    split <;> grind
  rw [normalised, abs_le, le_div_iff (by grind), div_le_iff (by grind)]
  grind

theorem unmasked_value : abs (written 4 softmax 30 firstTraces - mestreNagao 4 firstTraces) ≤
    4 * 1 * ((4 : Nat) : Real) * exp (-30) / log ((4 : Nat) : Real) :=
  unmasked_head_is_near (by decide) 30 firstTraces_bounded

end AttnProof.Rank.Examples
