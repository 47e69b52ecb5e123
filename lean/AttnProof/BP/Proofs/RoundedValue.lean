import AttnProof.BP.Spec.Rounding

/-! # How far a rounded expression lies from its value -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [OrderedField R] {p : Precision R} {e : Expression R} {x y : R}

theorem cast_le {m n : Nat} (le : m ≤ n) : (m : R) ≤ (n : R) :=
  OrderedRing.natCast_le_natCast_of_le _ _ le

theorem growth_mono {u : R} (nonneg : 0 ≤ u) {m n : Nat} (le : m ≤ n) :
    1 ≤ (1 + u) ^ m ∧ (1 + u) ^ m ≤ (1 + u) ^ n := by
  have step (k : Nat) (large : 1 ≤ (1 + u) ^ k) : (1 + u) ^ k ≤ (1 + u) ^ (k + 1) := by
    rw [Semiring.pow_succ]
    generalize (1 + u) ^ k = g at *
    have := mul_le_mul_right large nonneg
    grind
  have large (k : Nat) : 1 ≤ (1 + u) ^ k := by
    induction k with
    | zero => rw [Semiring.pow_zero]; exact Std.le_refl _
    | succ k ih => exact Std.le_trans ih (step k ih)
  refine ⟨large m, ?_⟩
  induction le with
  | refl => exact Std.le_refl _
  | step _ ih => exact Std.le_trans ih (step _ (large _))

theorem growth_le {u : R} (nonneg : 0 ≤ u) (n : Nat) : (1 + u) ^ n * (1 - (n : R) * u) ≤ 1 := by
  induction n with
  | zero => rw [Semiring.pow_zero, Semiring.natCast_zero]; grind
  | succ n ih =>
    have large := (growth_mono nonneg (Nat.le_refl n)).1
    have := OrderedRing.natCast_nonneg (R := R) (a := n)
    rw [Semiring.pow_succ, Semiring.natCast_succ]
    generalize (1 + u) ^ n = g, (n : R) = k at *
    have := mul_nonneg (mul_nonneg (show 0 ≤ g by grind) (show 0 ≤ k + 1 by grind))
      (mul_self_nonneg u)
    grind

/-- `y` is as close to `x` as `count` roundings leave it, if underflow has added `lost`. -/
def Enveloped (p : Precision R) (count : Nat) (lost x y : R) : Prop :=
  0 ≤ x ∧ 0 ≤ lost ∧ abs (y - x) + x ≤ (1 + p.relative) ^ count * (x + lost)

namespace Enveloped
variable {m n : Nat} {l k x' y' z : R}

theorem exact (nonneg : 0 ≤ x) : Enveloped p 0 0 x x :=
  ⟨nonneg, Std.le_refl _, by rw [Semiring.pow_zero]; grind [abs]⟩

theorem mono (valid : p.Nonneg) (h : Enveloped p m l x y) (more : m ≤ n) (larger : l ≤ k) :
    Enveloped p n k x y := by
  have ⟨large, grows⟩ := growth_mono valid.1 more
  have ⟨_, _, close⟩ := h
  generalize (1 + p.relative) ^ m = g at *
  exact ⟨h.1, by grind, Std.le_trans close (mul_le_mul grows (by grind) (by grind) (by grind))⟩

theorem round (valid : p.Nonneg) (h : Enveloped p n l x y) (rounds : p.Rounds y z) :
    Enveloped p (n + 1) (l + p.underflow) x z := by
  have ⟨_, _, close⟩ := h
  have underflow := mul_le_mul_right (growth_mono valid.1 (Nat.le_refl (n + 1))).1 valid.2
  have := valid.2
  refine ⟨h.1, by clear close underflow; grind, ?_⟩
  rw [Semiring.pow_succ] at underflow ⊢
  generalize (1 + p.relative) ^ n = g at *
  have := mul_le_mul_left (Std.le_trans (show abs y ≤ abs (y - x) + x by grind [abs]) close) valid.1
  have triangle := abs_add_le (z - y) (y - x)
  rw [show z - y + (y - x) = z - x by grind] at triangle
  unfold Precision.Rounds at rounds
  grind

theorem add (a : Enveloped p n l x y) (b : Enveloped p n k x' y') :
    Enveloped p n (l + k) (x + x') (y + y') := by
  have triangle := abs_add_le (y - x) (y' - x')
  rw [show y - x + (y' - x') = y + y' - (x + x') by grind] at triangle
  unfold Enveloped at *
  generalize (1 + p.relative) ^ n = g at *
  grind

theorem mul (a : Enveloped p m l x y) (b : Enveloped p n k x' y') :
    Enveloped p (m + n) (l * (x' + k) + x * k) (x * x') (y * y') := by
  obtain ⟨hx, hl, a⟩ := a
  obtain ⟨hx', hk, b⟩ := b
  refine ⟨mul_nonneg hx hx', ?_, ?_⟩
  · have := mul_nonneg hl hx'; have := mul_nonneg hl hk; have := mul_nonneg hx hk
    clear a b; grind
  rw [Semiring.pow_add]
  generalize (1 + p.relative) ^ m = g, (1 + p.relative) ^ n = h at *
  have both := mul_le_mul a b (by have := abs_nonneg (y - x); grind)
    (by have := abs_nonneg (y' - x'); grind)
  have first := abs_add_le ((y - x) * (y' - x') + (y - x) * x') (x * (y' - x'))
  have second := abs_add_le ((y - x) * (y' - x')) ((y - x) * x')
  rw [show (y - x) * (y' - x') + (y - x) * x' + x * (y' - x') = y * y' - x * x' by grind] at first
  simp only [abs_mul, show abs x = x from if_pos hx, show abs x' = x' from if_pos hx']
    at first second
  clear a b
  grind

/-- While the relative errors add up to at most a tenth, they add up almost linearly. -/
theorem error (valid : p.Nonneg) (h : Enveloped p n l x y) (few : 10 * ((n : R) * p.relative) ≤ 1) :
    9 * abs (y - x) ≤ 10 * ((n : R) * p.relative * x + l) := by
  obtain ⟨hx, hl, close⟩ := h
  have bounded := growth_le valid.1 n
  generalize (1 + p.relative) ^ n = g, (n : R) * p.relative = t at *
  have := mul_le_mul_right close (show 0 ≤ 1 - t by grind)
  have := mul_le_mul_right bounded (show 0 ≤ x + l by grind)
  have := mul_le_mul_right few (abs_nonneg (y - x))
  grind

end Enveloped

theorem Expression.Yields.enveloped (valid : p.Nonneg) (yields : e.Yields p y) (nonneg : e.Nonneg) :
    Enveloped p e.roundings (p.underflow * e.sensitivity p.underflow) e.value y := by
  have same {n : Nat} {l k x y : R} (h : Enveloped p n l x y) (eq : l = k) : Enveloped p n k x y :=
    eq ▸ h
  induction yields with
  | @leaf x result count rounds =>
    simp only [Expression.roundings, Expression.sensitivity, Expression.value]
    induction count generalizing result with
    | zero =>
      obtain rfl : result = x := rounds
      exact same (.exact nonneg) (by rw [Semiring.natCast_zero]; grind)
    | succ count ih =>
      obtain ⟨_, earlier, last⟩ := rounds
      exact same ((ih earlier nonneg).round valid last) (by rw [Semiring.natCast_succ]; grind)
  | sum _ _ rounds a b =>
    exact same ((((a nonneg.1).mono valid (Nat.le_max_left _ _) (Std.le_refl _)).add
      ((b nonneg.2).mono valid (Nat.le_max_right _ _) (Std.le_refl _))).round valid rounds)
      (by rw [Expression.sensitivity]; clear a b same; grind)
  | product _ _ rounds a b =>
    exact same (((a nonneg.1).mul (b nonneg.2)).round valid rounds)
      (by rw [Expression.sensitivity]; clear a b same; grind)
  | scaled _ a =>
    have scaled := (Enveloped.exact nonneg.1).mul (a nonneg.2)
    rw [Nat.zero_add] at scaled
    exact same scaled (by rw [Expression.sensitivity]; clear a same scaled; grind)

theorem Expression.SumOf.value_eq {terms : List (Expression R)} (sum : e.SumOf terms) :
    e.value = ∑ term ∈ terms, term.value := by
  induction sum with
  | single => exact (Semiring.add_zero _).symm
  | join _ _ perm a b => rw [← sum_perm perm, sum_append, Expression.value, a, b]

omit [OrderedField R] in
theorem Expression.SumOf.roundings_lt {terms : List (Expression R)} {count : Nat}
    (sum : e.SumOf terms) (few : ∀ term ∈ terms, term.roundings ≤ count) :
    0 < terms.length ∧ e.roundings < count + terms.length := by
  induction sum with
  | single term => exact ⟨Nat.one_pos, Nat.lt_succ_of_le (few _ (.head _))⟩
  | join _ _ perm a b =>
    have := a fun _ mem => few _ (perm.subset (List.mem_append_left _ mem))
    have := b fun _ mem => few _ (perm.subset (List.mem_append_right _ mem))
    rw [← perm.length_eq, List.length_append, Expression.roundings]
    omega

/-- Adding up numbers that were themselves computed takes one rounding fewer than there are. -/
theorem Expression.SumOf.enveloped {count : Nat} {numbers exact lost : Nat → R} {total : R}
    {terms : List (Expression R)} (valid : p.Nonneg) (sum : e.SumOf terms) {states : List Nat}
    (listed : terms.Perm (states.map fun s => .leaf (numbers s) 0)) (yields : e.Yields p total)
    (each : ∀ s ∈ states, Enveloped p count (lost s) (exact s) (numbers s)) :
    ∃ adds, states.length = adds + 1 ∧ Enveloped p (count + adds)
      (sumOver states lost + (adds : R) * p.underflow) (sumOver states exact) total := by
  have split {α β : Type} {f : α → β} {first second : List β} {all : List α}
      (perm : (first ++ second).Perm (all.map f)) :
      ∃ left right : List α,
        (left ++ right).Perm all ∧ first = left.map f ∧ second = right.map f := by
    induction first generalizing all with
    | nil =>
      induction second generalizing all with
      | nil => exact ⟨[], [], by simpa using perm, rfl, rfl⟩
      | cons b second ih =>
        obtain ⟨a, mem, rfl⟩ := List.mem_map.mp (perm.subset (.head _))
        obtain ⟨s, t, rfl⟩ := List.append_of_mem mem
        obtain ⟨left, right, rest, empty, rfl⟩ := ih (perm.trans (List.perm_middle.map f)).cons_inv
        obtain rfl := List.map_eq_nil_iff.mp empty.symm
        exact ⟨[], a :: right, (rest.cons a).trans List.perm_middle.symm, rfl, rfl⟩
    | cons b first ih =>
      obtain ⟨a, mem, rfl⟩ := List.mem_map.mp (perm.subset (.head _))
      obtain ⟨s, t, rfl⟩ := List.append_of_mem mem
      obtain ⟨left, right, rest, rfl, rfl⟩ := ih (perm.trans (List.perm_middle.map f)).cons_inv
      exact ⟨a :: left, right, (rest.cons a).trans List.perm_middle.symm, rfl, rfl⟩
  induction sum generalizing states total with
  | single term =>
    obtain ⟨s, rfl, rfl⟩ := List.map_eq_singleton_iff.mp (List.singleton_perm.mp listed).symm
    obtain ⟨rfl⟩ := yields
    refine ⟨0, rfl, ?_⟩
    simpa only [sum_cons, sum_nil, Semiring.natCast_zero, Semiring.zero_mul, Semiring.add_zero,
      Nat.add_zero] using each s (.head _)
  | join _ _ perm a b =>
    obtain ⟨left, right, parts, rfl, rfl⟩ := split (perm.trans listed)
    obtain _ | ⟨first, second, rounds⟩ := yields
    obtain ⟨m, _, a⟩ := a (.refl _) first fun s mem =>
      each s (parts.subset (List.mem_append_left _ mem))
    obtain ⟨n, _, b⟩ := b (.refl _) second fun s mem =>
      each s (parts.subset (List.mem_append_right _ mem))
    refine ⟨m + n + 1, by rw [← parts.length_eq, List.length_append]; omega, ?_⟩
    rw [← sum_perm parts, ← sum_perm parts, sum_append, sum_append]
    refine (((a.mono (n := count + (m + n)) valid (by omega) (Std.le_refl _)).add
      (b.mono valid (by omega) (Std.le_refl _))).round valid rounds).mono valid (Nat.le_refl _) ?_
    rw [Semiring.natCast_succ, Semiring.natCast_add]
    clear split each
    grind only

end AttnProof.BP
