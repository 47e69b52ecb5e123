import AttnProof.Preisach.Spec.Machines.Layer

/-! # Hidden ReLU units that apply another affine map on each interval [2m, 2m + 1] -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R K : Type} [OrderedField R] {d : Nat}

structure HiddenUnit (R : Type) (d : Nat) where
  input : Vec R d
  bias : R
  output : Vec R d

def written (units : List (HiddenUnit R d)) (x : Vec R d) (c : Fin d) : R :=
  ∑ unit ∈ units, unit.output c * relu (dot unit.input x + unit.bias)

theorem exists_mlp (units : List (HiddenUnit R d)) :
    ∃ (hidden : Nat) (mlp : MLP R d hidden), mlp.apply = written units := by
  refine ⟨units.length, ⟨(units[·].input), (units[·].bias), fun c u => units[u].output c,
    fun _ => 0⟩, funext fun x => funext fun c => (Semiring.add_zero _).trans ?_⟩
  have listed : (List.finRange units.length).map (units[·]) = units :=
    List.ext_getElem (by simp) (by simp)
  exact (sum_map (f := fun unit : HiddenUnit R d =>
    unit.output c * relu (dot unit.input x + unit.bias))).symm.trans (by rw [listed]; rfl)

/-- Writes `A + B x` at `start + x` for `x` in [0, 1], and nothing 1 or more away from there. -/
def bump (w : Vec R d) (start : R) (A B : Vec R d) : List (HiddenUnit R d) :=
  [⟨w, 1 - start, A⟩, ⟨w, -start, fun c => B c - A c⟩, ⟨w, -1 - start, fun c => -A c - 2 * B c⟩,
    ⟨w, -2 - start, fun c => A c + B c⟩]

theorem written_bump {w v : Vec R d} {x : R} {m : Nat} (reads : dot w v = 2 * (m : R) + x)
    (low : 0 ≤ x) (high : x ≤ 1) (j : Nat) (A B : Vec R d) (c : Fin d) :
    written (bump w (2 * (j : R)) A B) v c = if j = m then A c + B c * x else 0 := by
  have apart {a b : Nat} (h : a < b) : (a : R) + 1 ≤ (b : R) :=
    Semiring.natCast_succ (α := R) a ▸ OrderedRing.natCast_le_natCast_of_le _ _ h
  have on {y : R} (h : 0 ≤ y) : relu y = y := if_pos h
  have off {y : R} (h : y ≤ 0) : relu y = 0 := by clear apart on; grind [relu]
  simp only [written, bump, sum_cons, sum_nil, reads]
  rcases Nat.lt_trichotomy j m with h | rfl | h
  · have gap := apart h
    rw [if_neg (by omega)]
    generalize (j : R) = a, (m : R) = b at gap
    rw [on, on, on, on] <;> clear apart on off reads h <;> grind
  · rw [if_pos rfl]
    generalize (j : R) = a
    rw [on, on, off, off] <;> clear apart on off reads <;> grind
  · have gap := apart h
    rw [if_neg (by omega)]
    generalize (j : R) = a, (m : R) = b at gap
    rw [off, off, off, off] <;> clear apart on off reads h <;> grind

/-- Units that read a key's index and a number `x` from one sum, and write `A key + B key * x`. -/
theorem exists_lookup (w : Vec R d) (index : K → Nat) (bound : Nat) (A B : K → Vec R d)
    (small : ∀ key, index key < bound)
    (decides : ∀ a b, index a = index b → A a = A b ∧ B a = B b) :
    ∃ units, ∀ key v x, dot w v = 2 * (index key : R) + x → 0 ≤ x → x ≤ 1 →
      ∀ c, written units v c = A key c + B key c * x := by
  have table (m : Nat) :
      ∃ entry : Vec R d × Vec R d, ∀ key, index key = m → entry = (A key, B key) := by
    by_cases used : ∃ key, index key = m
    · have ⟨a, found⟩ := used
      exact ⟨(A a, B a), fun b h => Prod.ext_iff.mpr (decides a b (found.trans h.symm))⟩
    · exact ⟨(w, w), fun key h => (used ⟨key, h⟩).elim⟩
  have ⟨entry, listed⟩ := Classical.skolem.mp table
  refine ⟨(List.range bound).flatMap fun m : Nat => bump w (2 * (m : R)) (entry m).1 (entry m).2,
    fun key v x reads low high c => ?_⟩
  rw [written, sum_flatMap]
  refine (sum_congr fun j _ => written_bump reads low high j (entry j).1 (entry j).2 c).trans ?_
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr (small key)) fun _ _ h => if_neg h,
    if_pos rfl, listed _ key rfl]

end AttnProof.Preisach.Machines
