import AttnProof.BP.Proofs.SoftGate

/-! # Passes under softmax stay near the passes under hard attention -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {n : Nat} {scale error leak sharpness : R}

/-- The weights are an average that puts all but `leak` on `target`. -/
structure Concentrated (weights : Fin n → R) (target : Fin n) (leak : R) : Prop where
  nonneg : ∀ j, 0 ≤ weights j
  total : ∑ j < n, weights j = 1
  misplaced : 1 - weights target ≤ leak

namespace Concentrated

variable {weights : Fin n → R} {target : Fin n}

theorem leak_nonneg (focus : Concentrated weights target leak) : 0 ≤ leak := by
  have := le_sum (fun j _ => focus.nonneg j) (List.mem_finRange target)
  have := focus.total
  have := focus.misplaced
  grind

theorem average_close (focus : Concentrated weights target leak) {f : Fin n → R} {c spread : R}
    (nonneg : 0 ≤ spread) (hit : abs (f target - c) ≤ error)
    (miss : ∀ j, abs (f j - c) ≤ error + spread) :
    abs ((∑ j < n, weights j * f j) - c) ≤ error + spread * leak := by
  have centred : (∑ j < n, weights j * f j) - c = ∑ j < n, weights j * (f j - c) := by
    have expand (w a : R) : w * (a - c) = w * a - w * c := by grind
    simp only [expand, sum_sub, ← sum_mul, focus.total, Semiring.one_mul]
  have termwise : ∑ j < n, abs (weights j * (f j - c)) ≤
      ∑ j < n, (weights j * (error + spread) - if j = target then weights j * spread else 0) :=
    sum_le_sum fun j _ => by
      rw [abs_mul, show abs (weights j) = weights j from if_pos (focus.nonneg j)]
      have := mul_le_mul_left hit (focus.nonneg j)
      have := mul_le_mul_left (miss j) (focus.nonneg j)
      clear centred miss
      split
      · subst j; grind
      · grind
  rw [sum_sub, ← sum_mul, focus.total, sum_fin_eq_single
    (f := fun j => if j = target then weights j * spread else 0) target fun _ => (if_neg ·),
    if_pos rfl] at termwise
  have := mul_le_mul_left focus.misplaced nonneg
  rw [centred]
  exact Std.le_trans abs_sum_le (Std.le_trans termwise (by clear termwise centred miss; grind))

/-- An average of numbers that are near theirs is near the number of the target. -/
theorem near (focus : Concentrated weights target leak) {numbers : Fin n → LogNumber R}
    {logs flags : Fin n → R} (near : ∀ j, (numbers j).Near scale error (logs j) (flags j)) :
    (numbers target).Near scale (error + 2 * leak) (∑ j < n, weights j * logs j)
      (∑ j < n, weights j * flags j) where
  between := ⟨sum_nonneg fun j _ => mul_nonneg (focus.nonneg j) (near j).between.1,
    focus.total ▸ sum_le_sum fun j _ => by
      simpa only [Semiring.mul_one] using mul_le_mul_left (near j).between.2 (focus.nonneg j)⟩
  flag_close := focus.average_close (by grind) (near target).flag_close fun j => by
    have := (near j).between
    have := (near j).nonneg
    grind [abs_le, flagOf]
  log_close := by
    refine Std.le_trans (focus.average_close (spread := 2 * scale)
      (by have := (near target).nonneg; grind) (near target).log_close fun j => ?_) (by grind)
    have := abs_le.mp (near j).log_close
    have := (near j).small
    have := (near target).small
    rw [abs_le]
    grind [abs]
  small := (near target).small

end Concentrated

theorem fetchScore_concentrated {x : Tokens R n 14} {pointer : Fin 14} {i target : Fin n}
    (sharp : 0 ≤ sharpness) (held : positionCode.HeldBy x)
    (points : x i pointer = (target.val : R)) :
    Concentrated (softAttention sharpness (fetchScore x pointer i)) target
      ((n : R) * exp (-sharpness)) where
  nonneg _ := Std.le_of_lt (softAttention_pos _ _ _)
  total := sum_softAttention _ _ i.pos
  misplaced := by
    have := one_sub_softAttention_le sharp (fetchScore_gap held points)
    rw [Semiring.mul_one] at this
    have := exp_pos (-sharpness)
    grind

open Slot in
/-- `x` is `tokens n wires numbers`, but for errors in its logarithms and flags. -/
structure Tracks (x : Tokens R n 14) (wires : Nat → Wire) (numbers : Nat → LogNumber R)
    (scale error : R) : Prop where
  wiring : ∀ i, ∀ slot < Slot.log, x i slot = tokens n wires numbers i slot
  erased : ∀ i, x i leftLog = 0 ∧ x i leftFlag = 0 ∧ x i rightLog = 0 ∧ x i rightFlag = 0
  near : ∀ i : Fin n, (numbers i).Near scale error (x i Slot.log) (x i flag)

variable {x : Tokens R n 14} {wires : Nat → Wire} {numbers : Nat → LogNumber R}

theorem tokens_track (small : ∀ i, abs (numbers i).log + 1 ≤ scale) :
    Tracks (tokens n wires numbers) wires numbers scale 0 where
  wiring _ _ _ := rfl
  erased _ := by simp only [tokens, token_slots, and_self]
  near i := by
    simp only [tokens, token_slots]
    exact ⟨by grind [flagOf], by grind [abs], by grind [abs], small i⟩

namespace Tracks
open Slot

/-- The heads fetch numbers that are near the operands. -/
theorem operands (tracks : Tracks x wires numbers scale error) (sharp : 0 ≤ sharpness) {i : Fin n}
    (within : (wires i).Within n) :
    let y := attentionBlock gateLayer.heads (softAttention sharpness) x i
    let worse := error + 2 * ((n : R) * exp (-sharpness))
    error ≤ worse ∧
    (numbers ((wires i).leftTarget i)).Near scale worse (y leftLog) (y leftFlag) ∧
    (numbers ((wires i).rightTarget i)).Near scale worse (y rightLog) (y rightFlag) := by
  have held : positionCode.HeldBy x := fun j => by
    simp +decide only [positionCode, tracks.wiring, tokens, token_slots]
  have left := fetchScore_concentrated (pointer := leftPointer) (i := i)
    (target := ⟨_, (within.targets_lt i).1⟩) sharp held
    (by simp +decide only [tracks.wiring, tokens, token_slots])
  have right := fetchScore_concentrated (pointer := rightPointer) (i := i)
    (target := ⟨_, (within.targets_lt i).2⟩) sharp held
    (by simp +decide only [tracks.wiring, tokens, token_slots])
  simp +decide only [attentionBlock_gateLayer, tracks.erased, ↓reduceIte, AddCommMonoid.zero_add]
  exact ⟨by have := left.leak_nonneg; grind, left.near tracks.near, right.near tracks.near⟩

theorem pass (tracks : Tracks x wires numbers scale error) (sharp : 0 ≤ sharpness)
    (within : ∀ i < n, (wires i).Within n) :
    Tracks (gateLayer.apply (softAttention sharpness) x) wires (nextNumber wires numbers)
      (2 * scale) (6 * (error + 2 * ((n : R) * exp (-sharpness)))) := by
  have kept (i : Fin n) (slot : Fin 14) (early : slot ≤ flag) :
      attentionBlock gateLayer.heads (softAttention sharpness) x i slot = x i slot := by
    rw [attentionBlock_gateLayer]
    iterate 4 rw [if_neg (by grind)]
    exact Semiring.add_zero _
  have unit (i : Fin n) : attentionBlock gateLayer.heads (softAttention sharpness) x i one = 1 := by
    rw [kept i one (by decide)]
    simp +decide only [tracks.wiring, tokens, token_slots]
  refine ⟨fun i slot early => ?_, fun i => ?_, fun i => ?_⟩
  · rw [gateLayer_apply_wiring _ _ _ early, tracks.wiring _ _ early]
    exact token_wiring _ _ _ _ early
  · have ⟨_, left, right⟩ := tracks.operands sharp (within i i.isLt)
    simp only [Layer.apply, feedForward_leftLog, feedForward_leftFlag, feedForward_rightLog,
      feedForward_rightFlag, unit, relu, if_pos left.between.1, if_pos right.between.1,
      if_pos (OrderedRing.zero_le_one (R := R)), Semiring.one_mul, Semiring.mul_one,
      AddCommGroup.add_neg_cancel, and_self]
  · have ⟨worsens, left, right⟩ := tracks.operands sharp (within i i.isLt)
    have writes := feedForward_soft (wire := wires i) (unit i)
      (by simp +decide only [kept i isSum (by decide), kept i isProduct (by decide),
        kept i isQuotient (by decide), tracks.wiring, tokens, token_slots])
      (kept i flag (by decide) ▸ (tracks.near i).between) left.between right.between
    simp only [Layer.apply, writes, nextNumber]
    clear writes
    generalize wires i = wire at left right
    cases wire with
    | gate operation => exact left.combine operation right
    | leaf =>
      have := (tracks.near i).nonneg
      simp only [kept i Slot.log (by decide), kept i flag (by decide)]
      refine (tracks.near i).mono ?_ ?_ <;> grind

theorem run (tracks : Tracks x wires numbers scale 0) (sharp : 0 ≤ sharpness)
    (within : ∀ i < n, (wires i).Within n) (depth : Nat) :
    Tracks (gateLayer.run (softAttention sharpness) depth x) wires
      (Nat.repeat (nextNumber wires) depth numbers) (2 ^ depth * scale)
      (3 * (6 ^ depth - 1) * ((n : R) * exp (-sharpness))) := by
  have leak := mul_nonneg (OrderedRing.natCast_nonneg (R := R) (a := n))
    (Std.le_of_lt (exp_pos (-sharpness)))
  induction depth with
  | zero =>
    exact ⟨tracks.wiring, tracks.erased, fun i => (tracks.near i).mono (by grind) (by grind)⟩
  | succ depth ih =>
    have next := ih.pass sharp within
    refine ⟨next.wiring, next.erased, fun i => (next.near i).mono ?_ ?_⟩ <;>
      rw [Semiring.pow_succ] <;> grind

end Tracks
end AttnProof.BP
