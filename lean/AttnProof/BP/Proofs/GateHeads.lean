import AttnProof.Attention.Proofs.Lookup
import AttnProof.BP.Spec.Weights

/-! # The two constructed heads in closed form, under any attention rule -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {n : Nat}

/-- The score that token `i` gives to token `j` in the head that follows `pointer`. -/
def fetchScore (x : Tokens R n 14) (pointer : Fin 14) (i j : Fin n) : R :=
  2 * x i pointer * x j Slot.position - x i Slot.one * x j Slot.square

/-- The weighted sum of slot `source` that the head following `pointer` brings to token `i`. -/
def fetched (rule : Attention R n) (x : Tokens R n 14) (pointer : Fin 14) (i : Fin n)
    (source : Fin 14) : R :=
  ∑ j < n, rule (fetchScore x pointer i) j * x j source

theorem fetchHead_score (pointer toLog toFlag : Fin 14) (x : Tokens R n 14) (i : Fin n) :
    (fetchHead pointer toLog toFlag).score x i = fetchScore x pointer i :=
  funext (lookupHead_score_eq _ _ (by decide) x i)

theorem fetchHead_attend (pointer toLog toFlag : Fin 14) (rule : Attention R n) (x : Tokens R n 14)
    (i : Fin n) (slot : Fin 14) :
    (fetchHead pointer toLog toFlag).attend rule x i slot =
      (if slot = toLog then fetched rule x pointer i Slot.log else 0) +
        if slot = toFlag then fetched rule x pointer i Slot.flag else 0 := by
  rw [Head.attend, fetchHead_score]
  simp [fetchHead, lookupHead, mulVec_add_matrix, mulVec_crossProject, fetched,
    Lean.Grind.Semiring.add_zero, Lean.Grind.AddCommMonoid.zero_add]

/-- The heads add to the four operand slots and to no others. -/
theorem attentionBlock_gateLayer (rule : Attention R n) (x : Tokens R n 14) (i : Fin n)
    (slot : Fin 14) :
    attentionBlock gateLayer.heads rule x i slot = x i slot +
      if slot = Slot.leftLog then fetched rule x Slot.leftPointer i Slot.log
      else if slot = Slot.leftFlag then fetched rule x Slot.leftPointer i Slot.flag
      else if slot = Slot.rightLog then fetched rule x Slot.rightPointer i Slot.log
      else if slot = Slot.rightFlag then fetched rule x Slot.rightPointer i Slot.flag
      else 0 := by
  simp only [attentionBlock, gateLayer, sum_cons, sum_nil, fetchHead_attend]
  grind

variable {x : Tokens R n 14} {pointer : Fin 14} {i target : Fin n}

theorem fetchScore_gap (held : positionCode.HeldBy x) (points : x i pointer = (target.val : R))
    (j : Fin n) (other : j ≠ target) :
    fetchScore x pointer i j + 1 ≤ fetchScore x pointer i target := by
  rw [← fetchHead_score pointer Slot.log Slot.flag]
  exact lookupHead_score_gap _ _ (by decide) held points j other

theorem fetched_hard (held : positionCode.HeldBy x) (points : x i pointer = (target.val : R))
    (source : Fin 14) : fetched hardAttention x pointer i source = x target source :=
  sum_hardAttention_mul (fun j other => by have := fetchScore_gap held points j other; grind) _

end AttnProof.BP
