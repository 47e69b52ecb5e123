import AttnProof.Foundation.Order

/-! # Complete ordered fields: suprema and the Archimedean property -/
namespace AttnProof.Real
open Lean.Grind

variable {R : Type} [OrderedField R]

/-- Every non-empty set that is bounded above has a least upper bound. -/
def Complete (R : Type) [LE R] : Prop :=
  ∀ S : R → Prop, (∃ x, S x) → (∃ b, ∀ x, S x → x ≤ b) →
    ∃ s, (∀ x, S x → x ≤ s) ∧ ∀ b, (∀ x, S x → x ≤ b) → s ≤ b

theorem two_pow_pos (n : Nat) : (0 : R) < 2 ^ n := by
  induction n <;> simp only [Semiring.pow_zero, Semiring.pow_succ] <;> grind

/-- Were the powers of two bounded, half of their supremum would bound them too. -/
theorem Complete.exists_lt_two_pow (complete : Complete R) (x : R) : ∃ n : Nat, x < 2 ^ n := by
  apply Classical.byContradiction fun bounded => ?_
  obtain ⟨s, upper, least⟩ := complete (fun y => ∃ n : Nat, y = 2 ^ n) ⟨_, 0, rfl⟩
    ⟨x, fun _ ⟨n, h⟩ => h ▸ Std.not_lt.mp fun lt => bounded ⟨n, lt⟩⟩
  have : s ≤ s / 2 := least _ fun _ ⟨n, h⟩ => by
    rw [h, le_div_iff (by grind), ← Semiring.pow_succ]
    exact upper _ ⟨n + 1, rfl⟩
  have := Std.lt_of_lt_of_le (two_pow_pos 0) (upper _ ⟨0, rfl⟩)
  grind

theorem Complete.exists_div_two_pow_lt (complete : Complete R) (x : R) {ε : R} (pos : 0 < ε) :
    ∃ n : Nat, x / 2 ^ n < ε := by
  obtain ⟨n, h⟩ := complete.exists_lt_two_pow (x / ε)
  refine ⟨n, ?_⟩
  rwa [div_lt_iff (two_pow_pos n), CommSemiring.mul_comm, ← div_lt_iff pos]

end AttnProof.Real
