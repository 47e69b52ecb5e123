import AttnProof.Preisach.Spec.Machines.Weights

/-! # One hidden layer of ReLUs looks up a table of affine maps -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R : Type} [OrderedField R] {n k : Nat} {F : Nat → R → R → R} {s t : R}

def Affine (f : R → R → R) : Prop :=
  ∀ s t, f s t = f 0 0 + s * (f 1 0 - f 0 0) + t * (f 0 1 - f 0 0)

private def hiddenValue (z : Nat) (s t : R) (u : Nat) : R :=
  relu ((z : R) - ((u / 4 : Nat) : R) +
    (oneHot 1 (u % 4) + oneHot 2 (u % 4) * s + oneHot 3 (u % 4) * t))

private theorem relu_shift (z m : Nat) {g : R} (bounded : 0 ≤ g ∧ g ≤ 1) :
    relu ((z : R) - (m : R) + g) = if m ≤ z then (z : R) - (m : R) + g else 0 := by
  split
  next h =>
    have := OrderedRing.natCast_le_natCast_of_le (R := R) _ _ h
    generalize (z : R) = a, (m : R) = b at *
    exact if_pos (by grind)
  next h =>
    have := OrderedRing.natCast_le_natCast_of_le (R := R) (z + 1) m (by omega)
    rw [Semiring.natCast_succ] at this
    generalize (z : R) = a, (m : R) = b at *
    grind [relu]

private theorem four_units (affine : ∀ m, Affine (F m)) (hs : 0 ≤ s ∧ s ≤ 1) (ht : 0 ≤ t ∧ t ≤ 1)
    (z m : Nat) :
    ∑ i ∈ [0, 1, 2, 3], lookupWeight F (4 * m + i) * hiddenValue z s t (4 * m + i) =
      if m ≤ z then F m s t - if m = 0 then 0 else F (m - 1) s t else 0 := by
  have zero := relu_shift (R := R) z m (g := 0) (by grind)
  have one := relu_shift (R := R) z m (g := 1) (by grind)
  have zero_add (x : R) : 0 + x = x := by grind
  rw [Semiring.add_zero] at zero
  simp only [sum_cons, sum_nil, lookupWeight, hiddenValue, Nat.mul_add_div (Nat.succ_pos 3),
    Nat.mul_add_mod, Nat.reduceMod, Nat.reduceDiv, Nat.succ_eq_add_one, Nat.reduceAdd]
  simp only [oneHot, Nat.reduceEqDiff, if_true, if_false, Semiring.zero_mul,
    Semiring.one_mul, Semiring.add_zero, zero_add, zero, one, relu_shift z m hs, relu_shift z m ht]
  rw [affine m s t, affine (m - 1) s t]
  clear zero one zero_add hs ht affine
  generalize (z : R) - (m : R) = gap
  by_cases reached : m ≤ z <;> by_cases first : m = 0 <;>
    simp only [if_pos, if_neg, reached, not_false_eq_true] <;> grind

private theorem lookup (affine : ∀ m, Affine (F m)) (hs : 0 ≤ s ∧ s ≤ 1) (ht : 0 ≤ t ∧ t ≤ 1)
    (z m : Nat) :
    ∑ u ∈ List.range (4 * m), lookupWeight F u * hiddenValue z s t u =
      if m = 0 then 0 else F (min z (m - 1)) s t := by
  induction m with
  | zero => rfl
  | succ m ih =>
    rw [Nat.mul_succ, List.range_add, sum_append, sum_map, ih,
      show List.range 4 = [0, 1, 2, 3] from rfl, four_units affine hs ht,
      if_neg (Nat.succ_ne_zero m), Nat.add_sub_cancel]
    clear ih affine hs ht
    by_cases reached : m ≤ z
    · rw [if_pos reached, Nat.min_eq_right reached, Nat.min_eq_right (by omega)]
      grind
    · rw [if_neg reached, if_neg (by omega), Nat.min_eq_left (by omega), Nat.min_eq_left (by omega),
        Semiring.add_zero]

private theorem sum_fin (m : Nat) (f : Nat → R) : ∑ i < m, f i = sumOver (List.range m) f := by
  rw [← sum_map (h := Fin.val) (f := f)]
  exact congrArg (sumOver · f) (List.ext_getElem (by simp) (by simp))

theorem dot_slots (w x : Slots R) :
    dot (w.vec (n := n)) x.vec =
      w.tops * x.tops + (w.phase * x.phase + (w.halt * x.halt + (w.leftSignal * x.leftSignal +
        (w.rightSignal * x.rightSignal + (w.leftScale * x.leftScale +
          (w.rightScale * x.rightScale + ∑ q < n, w.state q * x.state q)))))) := by
  simp only [dot, sum_fin_succ]
  rfl

theorem table_affine (M : StackMachine n k) (c : Fin (n + 7)) (z : Nat) :
    Affine fun s t : R => (M.table z s t).vec c := by
  intro s t
  simp only [StackMachine.table]
  split <;> simp only [StackMachine.act, acting, resting, Slots.vec] <;> split <;> grind

/-- The MLP gives the table's entry for the phase, state and tops in its input. -/
theorem mlp_looks_up (M : StackMachine n k) {x : Slots R} {q : Fin n} {phase a b : Nat}
    (state : x.state = oneHot q) (isPhase : x.phase = (phase : R)) (binary : phase ≤ 1)
    (tops : x.tops = ((a * (k + 1) + b : Nat) : R)) (ha : a ≤ k) (hb : b ≤ k)
    (hs : 0 ≤ x.leftScale ∧ x.leftScale ≤ 1) (ht : 0 ≤ x.rightScale ∧ x.rightScale ≤ 1) :
    (M.mlp R).apply x.vec =
      (M.table (((phase * n + q) * (k + 1) + a) * (k + 1) + b) x.leftScale x.rightScale).vec := by
  generalize hz : ((phase * n + q) * (k + 1) + a) * (k + 1) + b = z
  have inTable : z < 2 * n * (k + 1) * (k + 1) := by
    have append {i m j : Nat} (hi : i < m) (hj : j ≤ k) : i * (k + 1) + j < m * (k + 1) :=
      Nat.lt_of_lt_of_le (by rw [Nat.succ_mul]; omega) (Nat.mul_le_mul_right _ hi)
    have := Nat.mul_le_mul_right n binary
    exact hz ▸ append (append (by omega) ha) hb
  have hidden (u : Fin (hiddenUnits n k)) : relu (mulVec (M.mlp R).W₁ x.vec u + (M.mlp R).b₁ u) =
      hiddenValue z x.leftScale x.rightScale u := by
    simp only [mulVec, StackMachine.mlp, dot_slots, hiddenValue, state, isPhase, tops, ← hz]
    rw [sum_fin_eq_single q fun i other => by
      rw [oneHot, if_neg (Fin.val_ne_of_ne other), Semiring.mul_zero]]
    rw [show oneHot q q = (1 : R) from if_pos rfl]
    simp only [Semiring.natCast_add, Semiring.natCast_mul]
    clear hz inTable hs ht ha hb binary state isPhase tops
    generalize ((u.val / 4 : Nat) : R) = m
    exact congrArg relu (by grind)
  funext c
  have := lookup (table_affine M c) hs ht z (2 * n * (k + 1) * (k + 1))
  rw [if_neg (by omega), Nat.min_eq_left (by omega), ← sum_fin] at this
  simp only [MLP.apply, hidden]
  exact (Semiring.add_zero _).trans this

end AttnProof.Preisach.Machines
