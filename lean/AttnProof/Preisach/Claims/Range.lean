import AttnProof.Preisach.Proofs.Range

/-! # The range of a sequence, by Preisach heads and by attention -/
namespace AttnProof.Preisach
open Range

variable {R : Type} [OrderedField R]

/-- `preisach.range` (summary, on what PAL computes and attention does not).

Two heads of latching relays give max − min of every non-empty word over a finite grid. -/
theorem two_heads_compute_range {grid : List R} {below above : R} (sorted : grid.Pairwise (· < ·))
    (inside : ∀ x ∈ grid, below < x ∧ x < above) :
    (∀ head ∈ rangePalHeads below above grid, head.measure.Proper) ∧
      ComputesRange grid (scalarHeads (rangePalHeads below above grid)) := by
  refine ⟨?_, fun u nonempty onGrid => ?_⟩
  · simp only [rangePalHeads, List.forall_mem_cons]
    refine ⟨fun _ mem => ?_, fun _ mem => ?_, nofun⟩ <;> have := mem_risingLatches mem <;> grind
  have ⟨high, isHigh, greatest⟩ := exists_greatest id nonempty
  have ⟨low, isLow, least⟩ := exists_greatest (-·) nonempty
  refine ⟨high, isHigh, low, isLow,
    fun x mem => ⟨by have := least x mem; grind, greatest x mem⟩, ?_⟩
  rw [scalarHeads_rangePalHeads,
    pal_risingLatches sorted (fun x mem => (inside x (onGrid x mem)).1) isHigh greatest
      (onGrid _ isHigh),
    pal_risingLatches (high := -low)
      (List.pairwise_reverse.mpr (sorted.map _ fun _ _ _ => by grind))
      (List.forall_mem_map.mpr fun x mem => by have := inside x (onGrid x mem); grind)
      (List.mem_map_of_mem isLow) (List.forall_mem_map.mpr least)
      (List.mem_reverse.mpr (List.mem_map_of_mem (onGrid _ isLow)))]
  grind

/-- `preisach.range` (summary, on what PAL computes and attention does not).

On a grid with two different levels no single head does so, whatever its signal and its relays,
and whatever is then made of its value, the current sample and the length. -/
theorem one_head_cannot_compute_range {grid : List R} {a b : R} (ha : a ∈ grid) (hb : b ∈ grid)
    (different : a ≠ b) (signal : R → R) (μ : Measure R R) (readout : R → Option R → Nat → R) :
    ¬ ComputesRange grid fun u => readout (pal μ (u.map signal)) u.getLast? u.length := by
  intro computes
  have same {a b : R} (ha : a ∈ grid) (hb : b ∈ grid) (rises : signal a ≤ signal b) : a = b := by
    have moved := computes [a, b] nofun (by simp [ha, hb])
    have still := computes [b, b] nofun (by simp [hb])
    simp only [List.map, pal_rise μ rises, List.getLast?_cons_cons, List.length] at moved still
    generalize readout _ _ _ = r at moved still
    have ⟨_, _, _, _, bounds, _⟩ := moved
    have ⟨_, high, _, low, _, _⟩ := still
    simp at bounds high low
    clear computes moved still
    grind
  exact different <| Std.le_total.elim (same ha hb) fun h => (same hb ha h).symm

/-- `preisach.attention-range` (not known to be in the paper; bears on its bound for attention).

Two hard-attention heads, with scores and values u and −u, write max − min at each token. -/
theorem attention_computes_range : AttendsToRange [extremeHead (1 : R), extremeHead (-1)] := by
  intro n u i
  have nonempty := List.ne_nil_of_mem (List.mem_finRange i)
  have ⟨high, _, greatest⟩ := exists_greatest (1 * u ·) nonempty
  have ⟨low, _, least⟩ := exists_greatest (-1 * u ·) nonempty
  simp only [List.mem_finRange, forall_const] at greatest least
  refine ⟨u high, by simp, u low, by simp, fun x mem => ?_, ?_⟩
  · obtain ⟨j, rfl⟩ := List.mem_ofFn.mp mem
    have := greatest j
    have := least j
    grind
  · simp only [attentionBlock, sum_cons, sum_nil, extremeHead_attend greatest,
      extremeHead_attend least]
    grind [rangeToken]

/-- No single layer of hard-attention heads, with weights that do not depend on the length, writes
max − min at each token of every sequence. It is claimed only of the tokens `rangeToken`. -/
def AttentionCannotComputeRange (R : Type) [OrderedField R] : Prop :=
  ∀ heads : List (Head R 3 1), ¬ AttendsToRange heads

/-- `preisach.attention-no-range` (summary, on what PAL computes and attention does not).

Two heads do. -/
theorem not_attention_cannot_compute_range : ¬ AttentionCannotComputeRange R :=
  fun claim => claim _ attention_computes_range

end AttnProof.Preisach
