import AttnProof.Preisach.Spec.Machines.Weights

/-! # The levels are nested: what a rest and a peak do to each relay -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R : Type} [OrderedField R] {k d e j c : Nat}

theorem base_pos (k : Nat) : (0 : R) < (base k : R) :=
  OrderedRing.pos_natCast_of_pos _ (Nat.succ_pos _)

theorem scale_succ (k d : Nat) : (scale k (d + 1) : R) = 1 / (base k : R) * scale k d := by
  rw [scale, Semiring.pow_succ, CommSemiring.mul_comm, scale]

theorem base_mul_scale (k d : Nat) : (base k : R) * scale k (d + 1) = scale k d := by
  have := (Std.ne_of_lt (base_pos (R := R) k)).symm
  rw [scale_succ]
  generalize (base k : R) = b at *
  grind

theorem scale_zero (k : Nat) : (scale k 0 : R) = 1 := Semiring.pow_zero _

theorem scale_pos (k d : Nat) : (0 : R) < scale k d := by
  induction d with
  | zero => rw [scale_zero]; exact OrderedRing.zero_lt_one
  | succ d ih => rw [scale_succ]; exact mul_pos (div_pos OrderedRing.zero_lt_one (base_pos k)) ih

private theorem multiple_le (k d : Nat) {a b : Nat} (h : a ≤ b) :
    (a : R) * scale k d ≤ (b : R) * scale k d :=
  mul_le_mul_right (OrderedRing.natCast_le_natCast_of_le _ _ h) (Std.le_of_lt (scale_pos k d))

private theorem multiple_lt (k d : Nat) {a b : Nat} (h : a < b) :
    (a : R) * scale k d < (b : R) * scale k d :=
  OrderedRing.mul_lt_mul_of_pos_right (OrderedRing.natCast_lt_natCast_of_lt _ _ h) (scale_pos k d)

private theorem le_multiple (k d : Nat) (h : 0 < c) : (scale k d : R) ≤ (c : R) * scale k d := by
  simpa only [Semiring.natCast_one, Semiring.one_mul] using multiple_le (R := R) k d (a := 1) h

theorem scale_le (k : Nat) (h : d ≤ e) : (scale k e : R) ≤ scale k d := by
  induction h with
  | refl => exact Std.le_refl _
  | @step e _ ih =>
    exact Std.le_trans (base_mul_scale (R := R) k e ▸ le_multiple k (e + 1) (Nat.succ_pos _)) ih

theorem scale_le_one (k d : Nat) : (scale k d : R) ≤ 1 :=
  scale_zero (R := R) k ▸ scale_le k (Nat.zero_le d)

theorem scale_lt (symbols : 0 < k) (h : d < e) : (scale k e : R) < scale k d := by
  have := multiple_lt (R := R) k (d + 1) (a := 1) (b := base k) (by unfold base; omega)
  rw [base_mul_scale, Semiring.natCast_one, Semiring.one_mul] at this
  exact Std.lt_of_le_of_lt (scale_le k h) this

private theorem multiple_pos (k d : Nat) (h : 0 < c) : (0 : R) < (c : R) * scale k d :=
  Std.lt_of_lt_of_le (scale_pos k d) (le_multiple k d h)

private theorem rest_lt_multiple (k d e : Nat) (h : 0 < c) :
    (-scale k e : R) < (c : R) * scale k d := by
  have := multiple_pos (R := R) k d h
  have := scale_pos (R := R) k e
  generalize (c : R) * scale k d = x at *
  grind

theorem stackRelay_proper (k d j : Nat) : (stackRelay k d j : Relay R).β < (stackRelay k d j).α :=
  rest_lt_multiple k (d + 1) d (Nat.succ_pos j)

/-- Coming to rest at depth `e` turns off the levels from `e` on. -/
theorem step_rest (symbols : 0 < e → 0 < k) (on : Bool) :
    (stackRelay k d j : Relay R).step on (-scale k e) = (on && decide (d < e)) := by
  rw [Relay.step, stackRelay, if_neg (Std.not_le.mpr (rest_lt_multiple k _ e (Nat.succ_pos j)))]
  by_cases h : d < e
  · have := scale_lt (R := R) (symbols (by omega)) h
    rw [if_neg (by grind)]
    simp [h]
  · have := scale_le (R := R) k (Nat.le_of_not_lt h)
    rw [if_pos (by grind)]
    simp [h]

private theorem peak_reaches (positive : 0 < c) (small : c < base k) (inLevel : j < base k) :
    ((j + 1 : Nat) : R) * scale k (d + 1) ≤ (c : R) * scale k (e + 1) ↔ e < d ∨ d = e ∧ j < c := by
  rcases Nat.lt_trichotomy d e with h | rfl | h
  · refine iff_of_false (Std.not_le.mpr ?_) (by omega)
    refine Std.lt_of_lt_of_le (multiple_lt k _ small) ?_
    rw [base_mul_scale]
    exact Std.le_trans (scale_le k h) (le_multiple k _ (Nat.succ_pos j))
  · by_cases h : j < c
    · exact iff_of_true (multiple_le k _ h) (by omega)
    · exact iff_of_false (Std.not_le.mpr (multiple_lt k _ (by omega))) (by omega)
  · refine iff_of_true (Std.le_trans (multiple_le k _ inLevel) ?_) (.inl h)
    rw [base_mul_scale]
    exact Std.le_trans (scale_le k h) (le_multiple k _ positive)

/-- A peak of height `c` at depth `e` turns on `c` relays of level `e`, and all deeper ones. -/
theorem step_peak (positive : 0 < c) (small : c < base k) (inLevel : j < base k) (on : Bool) :
    (stackRelay k d j : Relay R).step on ((c : R) * scale k (e + 1)) =
      (decide (e < d ∨ d = e ∧ j < c) || on) := by
  simp only [Relay.step, stackRelay, peak_reaches positive small inLevel,
    Std.not_le.mpr (rest_lt_multiple (R := R) k (e + 1) d positive), if_false,
    Bool.if_true_left]

end AttnProof.Preisach.Machines
