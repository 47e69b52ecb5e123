import AttnProof.Attention.Layer
import AttnProof.Attention.Proofs.Lookup
import AttnProof.BP.Spec.Tape

/-!
# One layer applies any rule to three neighbouring digits

The heads add the neighbours' digits to a token's own, as the higher places of one number. The
feed-forward then looks that number up, with a ramp for each value.
-/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {cells : Nat}

def leftOf (i : Fin cells) : Fin cells := ⟨i.val - 1, by omega⟩

def rightOf (i : Fin cells) : Fin cells := ⟨min (i.val + 1) (cells - 1), by omega⟩

theorem sum_fin_last {size : Nat} (f : Fin (size + 1) → R) :
    ∑ u < size + 1, f u = (∑ u < size, f u.castSucc) + f (Fin.last size) := by
  rw [List.finRange_succ_last, sum_append, sum_map, sum_cons, sum_nil, Semiring.add_zero]

/-- Ramps meet any values at 0, 1, 2 and so on. -/
theorem exists_ramps (wanted : Nat → R) (size : Nat) : ∃ height : Nat → R, ∀ z < size,
    ∑ u < size, height u.val * relu ((z : R) + (1 - (u.val : R))) = wanted z := by
  induction size with
  | zero => exact ⟨wanted, nofun⟩
  | succ size ih =>
    have ⟨height, meets⟩ := ih
    refine ⟨fun u => if u < size then height u else
      wanted size - ∑ u < size, height u.val * relu ((size : R) + (1 - (u.val : R))),
      fun z lt => ?_⟩
    simp only [sum_fin_last, Fin.val_castSucc, Fin.is_lt, if_true, Fin.val_last, Nat.lt_irrefl,
      if_false]
    by_cases early : z < size
    · have step := OrderedRing.natCast_le_natCast_of_le (R := R) (z + 1) size early
      rw [Semiring.natCast_succ] at step
      rw [meets z early, show relu ((z : R) + (1 - (size : R))) = 0 by clear meets ih; grind [relu],
        Semiring.mul_zero, Semiring.add_zero]
    · obtain rfl : z = size := by omega
      rw [show relu ((z : R) + (1 - (z : R))) = 1 by clear meets ih; grind [relu]]
      clear meets ih
      grind

/-- The head that adds `scale` times the number at `pointer` to the token's own. -/
def digitHead (pointer : Fin 6) (scale : Nat) : Head R 6 2 :=
  lookupHead ⟨0, 1, 2⟩ pointer 0 1 (fun i j => (scale : R) * crossProject 5 0 i j)
    (crossProject 0 5)

theorem digitHead_attend {pointer : Fin 6} {numbers : Fin cells → Nat} {i : Fin cells}
    (target : Fin cells) (points : rowTokens numbers i pointer = (target.val : R)) (scale : Nat)
    (c : Fin 6) : (digitHead pointer scale).attend hardAttention (rowTokens numbers) i c =
      if c = 5 then (scale : R) * (numbers target : R) else 0 := by
  rw [digitHead, Head.attend_hard_of_strict_max
    (lookupHead_score_lt _ _ (by decide) (fun _ => ⟨rfl, rfl, rfl⟩) points)]
  simp only [lookupHead, mulVec_crossProject, mulVec_scale_matrix, if_true]
  rfl

theorem rowTokens_eq (numbers others : Fin cells → Nat) (i : Fin cells) (c : Fin 6) :
    rowTokens others i c =
      rowTokens numbers i c + if c = 5 then (others i : R) - (numbers i : R) else 0 := by
  match c with
  | 0 | 1 | 2 | 3 | 4 => exact (Semiring.add_zero _).symm
  | 5 => show (others i : R) = (numbers i : R) + ((others i : R) - (numbers i : R)); grind

/-- A token's own digit and its neighbours', as one number. -/
def window (base : Nat) (digits : Fin cells → Nat) (i : Fin cells) : Nat :=
  digits i + base * (digits (leftOf i) + base * digits (rightOf i))

theorem attentionBlock_digits (base : Nat) (digits : Fin cells → Nat) :
    attentionBlock [digitHead 3 base, digitHead 4 (base * base)] hardAttention
      (rowTokens (R := R) digits) = rowTokens (window base digits) := by
  funext i c
  simp only [attentionBlock, sum_cons, sum_nil]
  rw [digitHead_attend (pointer := 3) (leftOf i) rfl,
    digitHead_attend (pointer := 4) (rightOf i) rfl, rowTokens_eq digits (window base digits)]
  simp only [window, Semiring.natCast_add, Semiring.natCast_mul]
  split <;> grind

theorem exists_row_layer (base size : Nat) (rule : Nat → Nat) : ∃ layer : Layer R 6 2 size,
    layer.heads.length = 2 ∧ ∀ cells (digits : Fin cells → Nat),
      (∀ i, window base digits i < size) →
      layer.apply hardAttention (rowTokens digits) =
        rowTokens fun i => rule (window base digits i) := by
  have ⟨height, meets⟩ := exists_ramps (fun z => ((rule z : R) - (z : R))) size
  have nonzero : softplus (0 : R) ≠ 0 := fun zero => by
    have := exp_softplus (0 : R)
    rw [zero, exp_zero] at this
    clear meets zero
    grind
  refine ⟨⟨[digitHead 3 base, digitHead 4 (base * base)],
    fun u c => crossProject 5 u u c + (1 - (u.val : R)) * crossProject 0 u u c, fun _ _ => 0,
    fun c u => if c = 5 then height u.val / softplus 0 else 0⟩, rfl, fun cells digits small => ?_⟩
  funext i c
  simp only [Layer.apply, attentionBlock_digits, GatedFeedForward.apply]
  rw [rowTokens_eq (window base digits) fun i => rule (window base digits i),
    ← meets _ (small i)]
  generalize window base digits = z
  have gate (u : Fin size) : mulVec (fun (u : Fin size) c =>
      crossProject 5 u u c + (1 - (u.val : R)) * crossProject 0 u u c) (rowTokens z i) u =
      (z i : R) + (1 - (u.val : R)) := by
    have split := mulVec_add_matrix (crossProject 5 u)
      (fun r c => (1 - (u.val : R)) * crossProject 0 u r c) (rowTokens z i) u
    simp only [mulVec_scale_matrix, mulVec_crossProject, if_true] at split
    exact split.trans (congrArg _ (Semiring.mul_one _))
  have up (u : Fin size) : mulVec (fun _ _ => 0) (rowTokens (R := R) z i) u = 0 :=
    sum_eq_zero fun _ _ => Semiring.zero_mul _
  simp only [gate, up]
  clear gate up meets small
  congr 1
  simp only [mulVec, dot]
  split
  · exact sum_congr fun _ _ => by grind
  · exact sum_eq_zero fun _ _ => Semiring.zero_mul _

end AttnProof.BP
