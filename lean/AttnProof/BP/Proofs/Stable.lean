import AttnProof.BP.Proofs.SoftEvidence
import AttnProof.BP.Proofs.Softmax
import AttnProof.BP.Proofs.StablePass

/-! # The polynomial bound on what softmax changes, for the answers and for every token -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {circuit : Circuit} {graph : FactorGraph R}
  {soft : SoftEvidence R} {growth : Nat} {largestLog sharpness : R}

theorem FactorGraph.LogsAtMost.leaf (logs : graph.LogsAtMost soft largestLog) (source : Source) :
    abs (LogNumber.ofValue (source.softValue graph soft)).log + 1 ≤ 1 + largestLog := by
  have bounded : source.softValue graph soft ≠ 0 →
      abs (log (source.softValue graph soft)) ≤ largestLog := by
    cases source with
    | zero => exact absurd rfl
    | indicator v state => exact logs.weights v state
    | entry factor index => exact graph.forall_lookups (absurd rfl) logs.entries factor index
  have := logs.nonneg
  unfold LogNumber.ofValue
  split <;> grind [abs]

theorem stableErrorBound_mono {tokens tokens' growth' : Nat} (nonneg : 0 ≤ largestLog)
    (more : tokens ≤ tokens') (faster : growth ≤ growth') :
    stableErrorBound tokens growth largestLog sharpness ≤
      stableErrorBound tokens' growth' largestLog sharpness := by
  have sizes := natCast_le (R := R) (Nat.mul_le_mul more (Nat.pow_le_pow_left faster 3))
  simp only [Semiring.natCast_mul, Semiring.natCast_pow] at sizes
  have := mul_le_mul_right sizes
    (mul_nonneg (show 0 ≤ 1 + largestLog by grind) (Std.le_of_lt (exp_pos (-sharpness))))
  unfold stableErrorBound
  grind

theorem stableErrorBound_nonneg {tokens : Nat} (nonneg : 0 ≤ largestLog) :
    0 ≤ stableErrorBound tokens growth largestLog sharpness := by
  refine Std.le_trans ?_ (stableErrorBound_mono nonneg (Nat.zero_le _) (Nat.le_refl _))
  rw [stableErrorBound, Semiring.natCast_zero]
  grind

namespace Circuit

theorem steady_start {c : ErrorScales R} {numbers : Nat → LogNumber R}
    (small : ∀ i, abs (numbers i).log + 1 ≤ c.unit) :
    circuit.Steady c (tokens circuit.size circuit.wire numbers) numbers := by
  have exact (i : Fin circuit.size) : c.Held 1 (numbers i)
      (tokens circuit.size circuit.wire numbers i Slot.log)
      (tokens circuit.size circuit.wire numbers i Slot.flag) := by
    simp only [tokens, token_slots]
    exact ⟨by grind [flagOf], by grind [abs], by grind [abs], by have := small i; grind⟩
  refine ⟨⟨fun _ _ _ => rfl, fun _ => by simp only [tokens, token_slots, and_self],
    fun i => ((exact i).mono c.growth_large).near⟩, fun i g _ grows => (exact i).mono ?_⟩
  exact Semiring.natCast_one (α := R) ▸ natCast_le grows.pos

variable {start : Nat → LogNumber R}

/-- The stream after all the passes, if token `i` starts with the number `start i`. -/
def finalStream (circuit : Circuit) (rule : Attention R circuit.size) (start : Nat → LogNumber R) :
    Tokens R circuit.size 14 :=
  gateLayer.run rule circuit.depth (tokens circuit.size circuit.wire start)

/-- While the bound is below 1, the soft run tracks the hard one to within half of it. -/
theorem tracks_of_growth (bounded : circuit.GrowthAtMost growth)
    (logs : ∀ i, abs (start i).log + 1 ≤ 1 + largestLog) (sharp : 0 ≤ sharpness)
    (nonempty : 0 < circuit.size)
    (small : stableErrorBound circuit.size growth largestLog sharpness < 1) :
    ∃ numbers scale error, error < 1 / 2 ∧
      2 * (scale * error) = stableErrorBound circuit.size growth largestLog sharpness ∧
      circuit.finalStream hardAttention start = tokens circuit.size circuit.wire numbers ∧
      Tracks (circuit.finalStream (softAttention sharpness) start) circuit.wire numbers scale
        error := by
  have large : (1 : R) ≤ (growth : R) :=
    Semiring.natCast_one (α := R) ▸ natCast_le (bounded 0 nonempty).pos
  have unit : 1 ≤ 1 + largestLog := by have := logs 0; have := abs_nonneg (start 0).log; grind
  have leak := mul_nonneg (OrderedRing.natCast_nonneg (R := R) (a := circuit.size))
    (Std.le_of_lt (exp_pos (-sharpness)))
  have half : 10 * (growth : R) * growth * ((circuit.size : R) * exp (-sharpness)) < 1 / 2 := by
    have := mul_le_mul_right (mul_le_mul large unit (by grind) (by grind))
      (mul_nonneg (mul_self_nonneg (growth : R)) leak)
    unfold stableErrorBound at small
    grind
  let c : ErrorScales R := ⟨growth, 1 + largestLog, _, large, unit, leak, by grind⟩
  refine ⟨_, c.scale, c.error, half, ?_, gateLayer_run_hard bounded.within _,
    Steady.tracks (c := c) ?_⟩
  · simp only [ErrorScales.scale, ErrorScales.error, stableErrorBound, c]
    grind
  · unfold finalStream
    induction circuit.depth with
    | zero => exact steady_start (c := c) logs
    | succ _ ih => exact ih.pass bounded sharp rfl rfl

theorem readShare_stable (bounded : circuit.GrowthAtMost growth)
    (logs : ∀ i, abs (start i).log + 1 ≤ 1 + largestLog) (sharp : 0 ≤ sharpness)
    (outputs : List Nat) (state : Nat) :
    abs (readShare (circuit.finalStream (softAttention sharpness) start) outputs state -
      readShare (circuit.finalStream hardAttention start) outputs state) ≤
        stableErrorBound circuit.size growth largestLog sharpness := by
  rcases Nat.eq_zero_or_pos circuit.size with empty | nonempty
  · have same : (softAttention sharpness : Attention R circuit.size) = hardAttention :=
      funext fun _ => funext fun i => absurd i.isLt (by omega)
    rw [same, AddCommGroup.sub_self, abs, if_pos (Std.le_refl _)]
    exact stableErrorBound_nonneg (by have := logs 0; have := abs_nonneg (start 0).log; grind)
  by_cases small : stableErrorBound circuit.size growth largestLog sharpness < 1
  · obtain ⟨_, _, _, _, bound, hard, tracks⟩ := tracks_of_growth bounded logs sharp nonempty small
    rw [hard, ← bound]
    exact tracks.readShare_close nonempty _ _
  · have := readShare_between (circuit.finalStream hardAttention start) outputs state
    have := readShare_between (circuit.finalStream (softAttention sharpness) start) outputs state
    rw [abs_le]
    grind

theorem reads_stable (bounded : circuit.GrowthAtMost growth)
    (logs : graph.LogsAtMost soft largestLog) (sharp : 0 ≤ sharpness)
    (small : stableErrorBound circuit.size growth largestLog sharpness < 1) (i : Nat) :
    LogsWithin (stableErrorBound circuit.size growth largestLog sharpness)
      (circuit.reads (softAttention sharpness) graph soft i)
      (circuit.reads hardAttention graph soft i) := by
  have nonneg := stableErrorBound_nonneg (tokens := circuit.size) (growth := growth)
    (sharpness := sharpness) logs.nonneg
  have zeros : LogsWithin (stableErrorBound circuit.size growth largestLog sharpness) 0 0 :=
    ⟨Iff.rfl, by rwa [AddCommGroup.sub_self, abs, if_pos (Std.le_refl _)]⟩
  by_cases inRange : i < circuit.size
  · obtain ⟨numbers, scale, error, half, bound, hard, tracks⟩ :=
      tracks_of_growth bounded (fun i => logs.leaf (circuit.leaves.getD i .zero)) sharp (by omega)
        small
    unfold finalStream at hard tracks
    rw [reads, reads, softPrompt, hard, readToken_tokens _ _ inRange]
    generalize gateLayer.run (softAttention sharpness) _ _ = x at tracks
    have near := tracks.near ⟨i, inRange⟩
    have flags : 1 / 2 < x ⟨i, inRange⟩ Slot.flag ↔ (numbers i).nonzero := by
      have := abs_le.mp near.flag_close
      grind [flagOf]
    simp only [readToken, dif_pos inRange, flags, LogNumber.value]
    split
    · refine ⟨by simp only [exp_ne_zero], ?_⟩
      rw [log_exp, log_exp]
      exact Std.le_trans near.log_close (by grind)
    · exact zeros
  · simpa only [reads, readToken, dif_neg inRange] using zeros

end Circuit
end AttnProof.BP
