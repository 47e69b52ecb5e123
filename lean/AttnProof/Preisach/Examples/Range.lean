import AttnProof.Preisach.Claims.Range

/-! # The range on an uneven grid -/
namespace AttnProof.Preisach.Examples.Range

def grid : List Rat := [-1, 1 / 2, 2, 7]

theorem heads_compute_range : ComputesRange grid (scalarHeads (rangePalHeads (-2) 8 grid)) :=
  (two_heads_compute_range (grid := grid) (below := -2) (above := 8) (by decide +kernel)
    (by decide +kernel)).2

theorem range_of_word : scalarHeads (rangePalHeads (-2) 8 grid) [2, 7, 1 / 2, 2] = 13 / 2 := by
  decide +kernel

/-- With β on the grid the relays do not latch, and the maximum is lost. -/
theorem resetting_relays_fail : scalarHeads (rangePalHeads (-1) 8 grid) [7, -1] ≠ 8 := by
  decide +kernel

/-- The maximum less the current sample is not the range. -/
theorem drawdown_is_not_range :
    ¬ ComputesRange grid fun u => pal (risingLatches (-2) 0 grid) (u.map id) - u.getLast?.getD 0 :=
  one_head_cannot_compute_range (grid := grid) (a := 2) (b := 7) (by decide +kernel)
    (by decide +kernel) (by decide +kernel) id (risingLatches (-2) 0 grid)
    fun value current _ => value - current.getD 0

theorem attention_on_rationals : AttendsToRange [extremeHead (1 : Rat), extremeHead (-1)] :=
  attention_computes_range

/-- Two tokens tie for the maximum here. -/
theorem attention_with_tie :
    attentionBlock [extremeHead (1 : Rat), extremeHead (-1)] hardAttention
      (fun j : Fin 3 => rangeToken (if j = 1 then 2 else 7)) 0 2 = 5 := by
  decide +kernel

theorem attention_can : ¬ AttentionCannotComputeRange Rat := not_attention_cannot_compute_range

end AttnProof.Preisach.Examples.Range
