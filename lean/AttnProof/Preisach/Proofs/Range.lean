import AttnProof.Preisach.Spec.Range

/-! # Latches and hard attention both find a maximum -/
namespace AttnProof.Preisach.Range

variable {R : Type} [OrderedField R]

theorem exists_greatest {α : Type} (f : α → R) {u : List α} (nonempty : u ≠ []) :
    ∃ best ∈ u, ∀ x ∈ u, f x ≤ f best := by
  induction u with
  | nil => contradiction
  | cons a u ih =>
    by_cases empty : u = []
    · exact ⟨a, .head _, by simp [empty]⟩
    have ⟨best, mem, greatest⟩ := ih empty
    by_cases f a ≤ f best
    · exact ⟨best, .tail _ mem, by grind⟩
    · exact ⟨a, .head _, by grind⟩

theorem latch_state {α β : R} {u : List R} (above : ∀ x ∈ u, β < x) (on : Bool) :
    u.foldl (Relay.step ⟨α, β⟩) on = (on || u.any (α ≤ ·)) := by
  induction u generalizing on with
  | nil => simp
  | cons x u ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp above
    rw [List.foldl_cons, ih rest, List.any_cons, ← Bool.or_assoc]
    simp [Relay.step, Std.not_le.mpr first, Bool.or_comm]

theorem mem_risingLatches {β previous : R} {grid : List R} {entry : Relay R × R} :
    entry ∈ risingLatches β previous grid → entry.1.α ∈ grid ∧ entry.1.β = β := by
  induction grid generalizing previous <;> grind [risingLatches]

theorem pal_risingLatches {β high : R} {grid u : List R} (sorted : grid.Pairwise (· < ·))
    (above : ∀ x ∈ u, β < x) (mem : high ∈ u) (greatest : ∀ x ∈ u, x ≤ high)
    (onGrid : high ∈ grid) (previous : R) :
    pal (risingLatches β previous grid) u = high - previous := by
  have state (α : R) : Relay.state ⟨α, β⟩ u = true ↔ α ≤ high := by
    rw [Relay.state, latch_state above]
    simpa using ⟨fun ⟨x, mem, h⟩ => Std.le_trans h (greatest x mem), fun h => ⟨high, mem, h⟩⟩
  clear above greatest mem
  induction sorted generalizing previous with
  | nil => contradiction
  | @cons level higher less _ ih =>
    rw [risingLatches, pal, sum_cons]
    rcases List.mem_cons.mp onGrid with rfl | later
    · rw [if_pos ((state _).mpr (Std.le_refl _)), sum_eq_zero, Lean.Grind.Semiring.add_zero]
      intro ⟨⟨α, _⟩, _⟩ mem
      obtain ⟨found, rfl⟩ := mem_risingLatches mem
      exact if_neg (mt (state α).mp (Std.not_le.mpr (less α found)))
    · rw [if_pos ((state _).mpr (Std.le_of_lt (less high later))), ← pal, ih later]
      clear ih state less
      grind

theorem scalarHeads_eq (heads : List (PalHead R 1)) (u : List R) : scalarHeads heads u =
    ∑ head ∈ heads, head.output 0 * pal head.measure (u.map (head.input 0 * · + head.bias)) := by
  simp [scalarHeads, multiHead, Function.comp_def, PalHead.signal, dot, List.finRange_succ,
    Lean.Grind.Semiring.add_zero]

theorem scalarHeads_rangePalHeads (below above : R) (grid u : List R) :
    scalarHeads (rangePalHeads below above grid) u = pal (risingLatches below 0 grid) u +
      pal (risingLatches (-above) 0 (grid.map (-·)).reverse) (u.map (-·)) := by
  simp [scalarHeads_eq, rangePalHeads, Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.one_mul,
    Lean.Grind.Ring.neg_mul]

theorem pal_rise (μ : Measure R R) {a b : R} (rises : a ≤ b) : pal μ [a, b] = pal μ [b, b] :=
  sum_congr fun entry _ => by
    rw [show entry.1.state [a, b] = entry.1.state [b, b] by
      simp only [Relay.state, List.foldl]; grind [Relay.step]]

/-- Tokens that tie share the weight, and have the same value. -/
theorem sum_hardAttention_mul_scores {n : Nat} {scores : Fin n → R} {best : Fin n}
    (greatest : ∀ j, scores j ≤ scores best) :
    ∑ j < n, hardAttention scores j * scores j = scores best := by
  let wins (i : Fin n) : R := if ∀ other, scores other ≤ scores i then 1 else 0
  have some : wins best ≤ ∑ i < n, wins i :=
    le_sum (fun i _ => by simp only [wins]; split <;> grind) (List.mem_finRange best)
  rw [show wins best = 1 from if_pos greatest] at some
  have term (j : Fin n) : hardAttention scores j * scores j =
      wins j / (∑ i < n, wins i) * scores best := by
    by_cases won : ∀ other, scores other ≤ scores j
    · rw [Std.le_antisymm (greatest j) (won best)]; rfl
    · simp only [hardAttention, wins, if_neg won, Lean.Grind.Field.div_eq_mul_inv,
        Lean.Grind.Semiring.zero_mul]
  simp only [term, ← sum_mul, ← sum_div]
  generalize ∑ i < n, wins i = total at some
  have nonzero : total ≠ 0 := by clear term greatest; grind
  clear some term greatest
  grind

theorem extremeHead_attend {n : Nat} {u : Fin n → R} {sign : R} {best : Fin n}
    (greatest : ∀ j, sign * u j ≤ sign * u best) (i : Fin n) :
    (extremeHead sign).attend hardAttention (fun j => rangeToken (u j)) i 2 = sign * u best := by
  have reads (x : R) (c : Fin 1) :
      mulVec (fun _ c => if c = 0 then sign else 0) (rangeToken x) c = sign * x := by
    rw [mulVec, dot, sum_fin_eq_single 0] <;> grind [rangeToken]
  have scores : (extremeHead sign).score (fun j => rangeToken (u j)) i = (sign * u ·) := by
    funext j
    rw [Head.score, dot, sum_fin_eq_single 0 (by omega)]
    simp [extremeHead, reads, mulVec_crossProject, Lean.Grind.Semiring.one_mul, rangeToken]
  rw [Head.attend, scores]
  simpa [extremeHead, mulVec_crossProject, reads] using sum_hardAttention_mul_scores greatest

end AttnProof.Preisach.Range
