import AttnProof.BP.Proofs.Stable

/-! # A prompt whose logarithms are rounded: each token's error stays in proportion to its growth -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- The same flag, and logarithms that differ by at most `gap`. -/
def LogNumber.Beside (gap : R) (a b : LogNumber R) : Prop :=
  a.nonzero = b.nonzero ∧ abs (a.log - b.log) ≤ gap

namespace LogNumber.Beside

variable {a b a' b' : LogNumber R} {e f : R}

theorem mono (beside : Beside e a b) (le : e ≤ f) : Beside f a b :=
  beside.imp_right (Std.le_trans · le)

theorem nonneg (beside : Beside e a b) : 0 ≤ e := Std.le_trans (abs_nonneg _) beside.2

theorem refl (nonneg : 0 ≤ e) : Beside e a a := ⟨rfl, abs_le.mpr (by grind)⟩

theorem sum (left : Beside e a a') (right : Beside e b b') :
    Beside e (Operation.sum.combine a b) (Operation.sum.combine a' b') := by
  obtain ⟨a, p⟩ := a; obtain ⟨a', p'⟩ := a'; obtain ⟨b, q⟩ := b; obtain ⟨b', q'⟩ := b'
  obtain rfl : p = p' := left.1
  obtain rfl : q = q' := right.1
  cases p <;> cases q
  · exact refl left.nonneg
  · exact right
  · exact left
  have first : -e ≤ a - a' ∧ a - a' ≤ e := abs_le.mp left.2
  have second : -e ≤ b - b' ∧ b - b' ≤ e := abs_le.mp right.2
  clear left right
  have := logSum_le_add (x := a) (y := b) (a := a') (b := b') (error := e) (by grind) (by grind)
  have := logSum_le_add (x := a') (y := b') (a := a) (b := b) (error := e) (by grind) (by grind)
  exact ⟨rfl, abs_le.mpr (by simp only [Operation.combine]; grind)⟩

theorem product {operation : Operation} (notSum : operation ≠ .sum) (left : Beside e a a')
    (right : Beside f b b') : Beside (e + f) (operation.combine a b) (operation.combine a' b') := by
  obtain ⟨a, p⟩ := a; obtain ⟨a', p'⟩ := a'; obtain ⟨b, q⟩ := b; obtain ⟨b', q'⟩ := b'
  obtain rfl : p = p' := left.1
  obtain rfl : q = q' := right.1
  have first : -e ≤ a - a' ∧ a - a' ≤ e := abs_le.mp left.2
  have second : -f ≤ b - b' ∧ b - b' ≤ f := abs_le.mp right.2
  clear left right
  cases operation
  · contradiction
  all_goals cases p <;> cases q <;>
    exact ⟨rfl, abs_le.mpr (by simp only [Operation.combine]; grind)⟩

theorem values (beside : Beside e a b) :
    exp (-e) * a.value ≤ b.value ∧ exp (-e) * b.value ≤ a.value := by
  have logs := abs_le.mp beside.2
  simp only [value, beside.1]
  split
  · simp only [← exp_add, exp_le_exp]
    grind
  · simp only [Semiring.mul_zero, Std.le_refl, and_self]

end LogNumber.Beside

namespace Circuit

variable {circuit : Circuit} {start exact : Nat → LogNumber R} {gap largestLog sharpness : R}
  {growth i : Nat}

theorem Grows.beside (grows : circuit.Grows i growth) (rounded : ∀ i,
    (start i).Beside gap (exact i))
    (passes : Nat) : (Nat.repeat (nextNumber circuit.wire) passes start i).Beside
      ((growth : R) * gap) (Nat.repeat (nextNumber circuit.wire) passes exact i) := by
  have wider {a b : Nat} (le : a ≤ b) := mul_le_mul_right (natCast_le (R := R) le)
      (rounded 0).nonneg
  induction passes generalizing i growth with
  | zero =>
    have := wider grows.pos
    rw [Semiring.natCast_one, Semiring.one_mul] at this
    exact (rounded i).mono this
  | succ passes ih =>
    have own := ih grows
    have inRange := grows.lt_size
    cases grows with
    | leaf isLeaf =>
      simpa only [Nat.repeat, nextNumber_leaf ((wire_eq_leaf inRange).mpr isLeaf)] using own
    | @gate _ _ _ a b _ operation wired left right enough =>
      simp only [Nat.repeat, nextNumber_gate wired]
      by_cases isSum : operation = .sum
      · subst isSum
        rw [Operation.grow] at enough
        exact (ih (left.mono (by omega))).sum (ih (right.mono (by omega)))
      · rw [Operation.grow.eq_2 _ _ _ isSum] at enough
        refine ((ih left).product isSum (ih right)).mono ?_
        rw [← Semiring.right_distrib, ← Semiring.natCast_add]
        exact wider (by omega)

/-- Softmax on a rounded prompt, against hard attention on the exact one. -/
theorem readShare_rounded (bounded : circuit.GrowthAtMost growth)
    (rounded : ∀ i, (start i).Beside gap (exact i))
    (logs : ∀ i, abs (start i).log + 1 ≤ 1 + largestLog) (sharp : 0 ≤ sharpness)
    (outputs : List Nat) (state : Nat) :
    abs (readShare (circuit.finalStream (softAttention sharpness) start) outputs state -
      readShare (circuit.finalStream hardAttention exact) outputs state) ≤
        stableErrorBound circuit.size growth largestLog sharpness + 2 * ((growth : R) * gap) := by
  have close (i : Nat) :
      exp (-((growth : R) * gap)) * readToken (circuit.finalStream hardAttention start) i ≤
        readToken (circuit.finalStream hardAttention exact) i ∧
      exp (-((growth : R) * gap)) * readToken (circuit.finalStream hardAttention exact) i ≤
        readToken (circuit.finalStream hardAttention start) i := by
    by_cases inRange : i < circuit.size
    · simp only [finalStream, gateLayer_run_hard bounded.within, readToken_tokens _ _ inRange]
      exact ((bounded i inRange).beside rounded _).values
    · simp only [readToken, dif_neg inRange, Semiring.mul_zero, Std.le_refl, and_self]
  have nonneg := mul_nonneg (OrderedRing.natCast_nonneg (a := growth)) (rounded 0).nonneg
  have above := readShare_sub_le nonneg close outputs state
  have below := readShare_sub_le nonneg (fun i => (close i).symm) outputs state
  have stable := abs_le.mp (readShare_stable bounded logs sharp outputs state)
  clear close logs rounded
  exact abs_le.mpr (by grind)

end Circuit
end AttnProof.BP
