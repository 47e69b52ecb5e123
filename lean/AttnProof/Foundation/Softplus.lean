import AttnProof.Foundation.Activation

/-! # Softplus is Lipschitz, and stays near `relu` -/
namespace AttnProof

variable {R : Type} [ExpLogField R]

theorem softplus_le_add {x y gap : R} (nonneg : 0 ≤ gap) (le : x ≤ y + gap) :
    softplus x ≤ softplus y + gap := by
  rw [← exp_le_exp] at le ⊢
  rw [exp_add] at le ⊢
  rw [exp_softplus, exp_softplus]
  have := add_one_le_exp gap
  grind

theorem abs_softplus_sub_le (x y : R) : abs (softplus x - softplus y) ≤ abs (x - y) := by
  have := softplus_le_add (x := x) (y := y) (abs_nonneg (x - y)) (by grind [abs])
  have := softplus_le_add (x := y) (y := x) (abs_nonneg (x - y)) (by grind [abs])
  grind [abs_le]

theorem softplus_between (x : R) : 0 ≤ softplus x ∧ softplus x ≤ relu x + 1 := by
  have atZero : softplus (0 : R) ≤ 1 := by
    rw [← exp_le_exp, exp_softplus, exp_zero]
    exact add_one_le_exp 1
  have := softplus_le_add (x := x) (y := 0) (gap := relu x) (by grind [relu]) (by grind [relu])
  refine ⟨?_, by grind⟩
  rw [← exp_le_exp, exp_softplus, exp_zero]
  have := exp_pos x
  grind

end AttnProof
