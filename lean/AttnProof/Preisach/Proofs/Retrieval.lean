import AttnProof.Attention.Proofs.Lookup
import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Spec.Rate
import AttnProof.Preisach.Spec.Retrieval

/-! # Fetching the letter at a fixed position -/
namespace AttnProof.Preisach.Retrieval
open Signal Lean.Grind

variable {R X : Type} [OrderedField R]

/-- Repeating the first letter of `a…ab` moves an `a` to where the `b` was. -/
theorem not_returnsLetter {F : List X → Option X} (ignores : IgnoresRepeats F) {a b : X}
    (distinct : a ≠ b) (p : Nat) : ¬ ReturnsLetter F (p + 2) := fun returns => by
  have same := ignores (List.replicate p a) a [b]
  rw [returns _ (by simp), returns _ (by simp)] at same
  simp at same
  exact distinct same

/-- Relays that count up to `k`, and that no input of at least 0 turns off. -/
def latches : Nat → Measure R R
  | 0 => []
  | k + 1 => (⟨((k + 1 : Nat) : R), -1⟩, 1) :: latches k

theorem latches_proper (k : Nat) : (latches k : Measure R R).Proper := by
  induction k with
  | zero => nofun
  | succ k ih =>
    have := OrderedRing.natCast_nonneg (R := R) (a := k + 1)
    exact List.forall_mem_cons.mpr ⟨by dsimp only; grind, ih⟩

theorem pal_latches (k : Nat) (value : Nat → Nat) {target t : Nat} (reached : target ≤ t) :
    pal (latches k) (first (fun j => ((if j = target then value j else 0 : Nat) : R)) (t + 1)) =
      ((min k (value target) : Nat) : R) := by
  induction k with
  | zero => simp [latches, pal, Semiring.natCast_zero]
  | succ k ih =>
    have on : Relay.state ⟨((k + 1 : Nat) : R), -1⟩
        (first (fun j => ((if j = target then value j else 0 : Nat) : R)) (t + 1)) ↔
          k + 1 ≤ value target := by
      rw [state_first]
      refine ⟨fun ⟨j, _, high, _⟩ => ?_, fun high => ⟨target, reached, ?_, fun j _ _ low => ?_⟩⟩
      · have := OrderedRing.le_of_natCast_le_natCast _ _ high
        split at this <;> simp_all
      · exact OrderedRing.natCast_le_natCast_of_le _ _ (by simpa using high)
      · have : (0 : R) ≤ -1 := Std.le_trans OrderedRing.natCast_nonneg low
        clear ih low
        grind
    rw [latches, pal, sum_cons, ← pal, ih]
    simp only [on]
    split
    · rw [show min (k + 1) (value target) = min k (value target) + 1 by omega,
        Semiring.natCast_succ, Semiring.add_comm]
    · rw [show min (k + 1) (value target) = min k (value target) by omega, AddCommMonoid.zero_add]

/-- The first layer zeroes every letter but the one at `target`, and the second latches it. -/
def gateAndLatch (k target : Nat) : Network R (Fin (k + 1)) (Fin (k + 1)) 5 where
  embed t a := placedToken t (a.val : R)
  layers := [⟨[], fun x c => if c = 0 ∧ x 2 ≠ (target : R) then 0 else x c⟩,
    ⟨[wire 0 4 (latches k)], id⟩]
  readout x := ((List.finRange (k + 1)).find? fun a => (a.val : R) = x 4).getD 0

theorem gateAndLatch_proper (k target : Nat) : (gateAndLatch (R := R) k target).Proper := by
  simpa [Network.Proper, gateAndLatch, wire] using latches_proper k

theorem gateAndLatch_returns (k target : Nat) :
    ReturnsLetter (gateAndLatch (R := R) k target).output (target + 1) := fun word long => by
  obtain ⟨word, t, rfl⟩ := exists_first (word := word) (List.ne_nil_of_length_pos (by omega))
  rw [length_first] at long
  have gated (j : Nat) : (if (j : R) ≠ (target : R) then 0 else ((word j).val : R)) =
      ((if j = target then (word j).val else 0 : Nat) : R) := by
    by_cases h : j = target <;> simp [natCast_inj, h, Semiring.natCast_zero]
  have latched : run (gateAndLatch (R := R) k target).layers
      (fun j => placedToken j ((word j).val : R)) t 4 = ((word target).val : R) := by
    simp only [gateAndLatch, run, through_no_heads, through_wire, if_true, true_and, placedToken,
      gated, pal_latches k (fun j => (word j).val) (Nat.le_of_succ_le_succ long)]
    simp [Nat.min_eq_right (Fin.is_le _), AddCommMonoid.zero_add]
  rw [output_first, Nat.add_sub_cancel, getElem?_first word long]
  refine congrArg some ?_
  show ((List.finRange (k + 1)).find? fun a => (a.val : R) = run _
    (fun j => placedToken j ((word j).val : R)) t 4).getD 0 = _
  simp only [latched, natCast_inj, Fin.val_inj]
  cases found : (List.finRange (k + 1)).find? fun a => a = word target with
  | none => simpa using List.find?_eq_none.mp found (word target) (List.mem_finRange _)
  | some a => simpa using List.find?_some found

/-- Position `t` gets the score `2 target t - t²`, which is greatest at `target`. -/
def fetchHead (target : Nat) : Head R 5 1 where
  query := crossProject 1 0
  key i j := 2 * (target : R) * crossProject 2 0 i j - crossProject 3 0 i j
  value := crossProject 0 0
  output := crossProject 0 4

theorem fetchHead_attend {n : Nat} (target : Fin n) (values : Fin n → R) (i : Fin n) :
    (fetchHead target).attend hardAttention (fun j => placedToken j (values j)) i 4 =
      values target := by
  have score (j : Fin n) : (fetchHead target).score (fun j => placedToken j (values j)) i j =
      2 * (target.val : R) * (j.val : R) - (j.val : R) * (j.val : R) := by
    simp only [Head.score, fetchHead, dot, sum_fin_succ, List.finRange_zero, sum_nil,
      mulVec_sub_matrix, mulVec_scale_matrix, mulVec_crossProject, if_true, placedToken,
      Semiring.one_mul, Semiring.add_zero]
  rw [Head.attend_hard_of_strict_max (target := target)]
  · simp only [fetchHead, mulVec_crossProject, if_true, placedToken]
  · intro j other
    have := one_le_square_of_natCast_ne (R := R) (Fin.val_ne_of_ne other)
    rw [score, score]
    generalize (j.val : R) = a, (target.val : R) = b at this ⊢
    clear score
    grind

end AttnProof.Preisach.Retrieval
