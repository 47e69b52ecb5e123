import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.SoftPass
import AttnProof.BP.Spec.Softmax

/-! # From errors in the tokens to errors in the answers -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R] {n : Nat} {scale error largestLog sharpness : R}

theorem readToken_nonneg (x : Tokens R n 14) (i : Nat) : 0 ≤ readToken x i := by
  unfold readToken
  repeat' split
  · exact Std.le_of_lt (exp_pos _)
  all_goals exact Std.le_refl _

/-- The readout of `Circuit.answer`. -/
def readShare (x : Tokens R n 14) (outputs : List Nat) (state : Nat) : R :=
  readToken x (outputs.getD state n) / (∑ i ∈ outputs, readToken x i)

theorem readShare_between (x : Tokens R n 14) (outputs : List Nat) (state : Nat) :
    0 ≤ readShare x outputs state ∧ readShare x outputs state ≤ 1 := by
  have total := sum_nonneg (xs := outputs) fun i _ => readToken_nonneg x i
  have part : readToken x (outputs.getD state n) ≤ ∑ i ∈ outputs, readToken x i := by
    rw [List.getD_eq_getElem?_getD]
    cases found : outputs[state]? with
    | none => rwa [Option.getD_none, readToken, dif_neg (Nat.lt_irrefl n)]
    | some => exact le_sum (fun i _ => readToken_nonneg x i) (List.mem_of_getElem? found)
  refine ⟨div_nonneg (readToken_nonneg _ _) total, ?_⟩
  rcases Std.le_iff_lt_or_eq.mp total with positive | zero
  · rwa [readShare, div_le_iff positive, Semiring.one_mul]
  · rw [readShare, ← zero, Field.div_eq_mul_inv, Field.inv_zero, Semiring.mul_zero]
    exact OrderedRing.zero_le_one

/-- If the logarithms move by at most `gap`, a share moves by at most twice that. -/
theorem readShare_sub_le {x y : Tokens R n 14} {gap : R} (nonneg : 0 ≤ gap)
    (close : ∀ i, exp (-gap) * readToken x i ≤ readToken y i ∧
      exp (-gap) * readToken y i ≤ readToken x i) (outputs : List Nat) (state : Nat) :
    readShare x outputs state - readShare y outputs state ≤ 2 * gap := by
  have ⟨xLow, xHigh⟩ := readShare_between x outputs state
  have yLow := (readShare_between y outputs state).1
  have part := (close (outputs.getD state n)).1
  have up := sum_le_sum (xs := outputs) fun i _ => (close i).1
  have down := sum_le_sum (xs := outputs) fun i _ => (close i).2
  have total := sum_nonneg (xs := outputs) fun i _ => readToken_nonneg x i
  have square := add_one_le_exp (-gap + -gap)
  have shrink := exp_pos (-gap)
  rw [← mul_sum] at up down
  rw [exp_add] at square
  unfold readShare at *
  clear close
  generalize readToken x (outputs.getD state n) = a, readToken y (outputs.getD state n) = b,
    (∑ i ∈ outputs, readToken x i) = s, (∑ i ∈ outputs, readToken y i) = t, exp (-gap) = c at *
  rcases Std.le_iff_lt_or_eq.mp total with positive | rfl
  · have cancels : a / s * s = a := by
      rw [Field.div_eq_mul_inv, Semiring.mul_assoc,
        Field.inv_mul_cancel (Std.ne_of_lt positive).symm, Semiring.mul_one]
    generalize a / s = p at *
    have := mul_le_mul_left down (mul_nonneg (Std.le_of_lt shrink) xLow)
    have shares : c * c * p ≤ b / t :=
      (le_div_iff (Std.lt_of_lt_of_le (mul_pos shrink positive) up)).mpr (by subst cancels; grind)
    have := mul_le_mul_right square xLow
    have := mul_le_mul_left xHigh nonneg
    generalize b / t = q at *
    clear cancels
    grind
  · rw [Field.div_eq_mul_inv a, Field.inv_zero]
    generalize b / t = q at *
    grind

variable {x : Tokens R n 14} {wires : Nat → Wire} {numbers : Nat → LogNumber R}

/-- Below an error of one half, the readout sees the same zeros. -/
theorem Tracks.readToken_close (tracks : Tracks x wires numbers scale error) (small : error < 1 / 2)
    (i : Nat) : exp (-(scale * error)) * readToken x i ≤ readToken (tokens n wires numbers) i ∧
      exp (-(scale * error)) * readToken (tokens n wires numbers) i ≤ readToken x i := by
  by_cases inRange : i < n
  · have near := tracks.near ⟨i, inRange⟩
    have flags : 1 / 2 < x ⟨i, inRange⟩ Slot.flag ↔ (numbers i).nonzero := by
      have := abs_le.mp near.flag_close
      grind [flagOf]
    have logs := abs_le.mp near.log_close
    rw [readToken_tokens _ _ inRange]
    simp only [readToken, dif_pos inRange, flags, LogNumber.value]
    split
    · simp only [← exp_add, exp_le_exp]
      grind
    · simp only [Semiring.mul_zero, Std.le_refl, and_self]
  · simp only [readToken, dif_neg inRange, Semiring.mul_zero, Std.le_refl, and_self]

theorem Tracks.readShare_close (tracks : Tracks x wires numbers scale error) (nonempty : 0 < n)
    (outputs : List Nat) (state : Nat) :
    abs (readShare x outputs state - readShare (tokens n wires numbers) outputs state) ≤
      2 * (scale * error) := by
  have ⟨large, nonneg⟩ := (tracks.near ⟨0, nonempty⟩).nonneg
  have grows := mul_le_mul_right large nonneg
  rw [abs_le]
  by_cases small : error < 1 / 2
  · have close := tracks.readToken_close small
    have := readShare_sub_le (by grind) close outputs state
    have := readShare_sub_le (by grind) (fun i => (close i).symm) outputs state
    grind
  · have := readShare_between x outputs state
    have := readShare_between (tokens n wires numbers) outputs state
    grind

theorem Source.number_small {graph : FactorGraph R} (evidence : Evidence) (nonneg : 0 ≤ largestLog)
    (bounded : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries,
      entry ≠ 0 → abs (log entry) ≤ largestLog) (source : Source) :
    abs (source.number graph evidence).log + 1 ≤ 1 + largestLog := by
  have zero : abs (0 : R) + 1 ≤ 1 + largestLog := by grind [abs]
  cases source with
  | zero | indicator => exact zero
  | entry factor index =>
    have := graph.forall_lookups (absurd rfl) bounded factor index
    clear bounded
    simp only [number]
    split
    · exact zero
    · grind

theorem softmaxErrorBound_covers (tokens layers : Nat) (nonneg : 0 ≤ largestLog) :
    2 * (2 ^ layers * (1 + largestLog) * (3 * (6 ^ layers - 1) * ((tokens : R) * exp (-sharpness))))
      ≤ softmaxErrorBound tokens layers largestLog sharpness := by
  have powers : (12 : R) ^ layers = 2 ^ layers * 6 ^ layers := by
    rw [← CommSemiring.mul_pow, show (2 * 6 : R) = 12 by grind]
  have doubling : (0 : R) ≤ 2 ^ layers := by
    clear powers
    induction layers with
    | zero => exact Semiring.pow_zero (2 : R) ▸ OrderedRing.zero_le_one
    | succ layers ih => exact Semiring.pow_succ (2 : R) layers ▸ mul_nonneg ih (by grind)
  have := mul_nonneg (mul_nonneg doubling (show 0 ≤ 1 + largestLog by grind))
    (mul_nonneg (OrderedRing.natCast_nonneg (a := tokens)) (Std.le_of_lt (exp_pos (-sharpness))))
  rw [softmaxErrorBound, powers]
  clear powers
  grind

theorem Circuit.soft_answer_close (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence)
    (within : ∀ i < circuit.size, (circuit.wire i).Within circuit.size)
    (nonneg : 0 ≤ largestLog) (sharp : 0 ≤ sharpness)
    (bounded : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries,
      entry ≠ 0 → abs (log entry) ≤ largestLog) (v state : Nat) :
    abs (circuit.answer gateLayer (softAttention sharpness) graph evidence v state -
      circuit.answer gateLayer hardAttention graph evidence v state) ≤
        softmaxErrorBound circuit.size circuit.depth largestLog sharpness := by
  rcases Nat.eq_zero_or_pos circuit.size with empty | nonempty
  · have same : (softAttention sharpness : Attention R circuit.size) = hardAttention :=
      funext fun _ => funext fun i => absurd i.isLt (by omega)
    rw [same, AddCommGroup.sub_self, softmaxErrorBound, empty, Semiring.natCast_zero]
    grind [abs]
  have tracks := (tokens_track (n := circuit.size) (wires := circuit.wire) fun i =>
    Source.number_small evidence nonneg bounded (circuit.leaves.getD i .zero)).run sharp within
    circuit.depth
  have close := tracks.readShare_close nonempty (circuit.outputs.getD v []) state
  rw [← gateLayer_run_hard within] at close
  exact Std.le_trans close (softmaxErrorBound_covers _ _ nonneg)

/-- Any multiple of `exp (-sharpness)` tends to zero. -/
theorem mul_exp_neg_vanishes (c : R) {ε : R} (positive : 0 < ε) :
    ∃ enough, ∀ sharpness, enough ≤ sharpness → c * exp (-sharpness) < ε := by
  refine ⟨c / ε, fun sharpness enough => ?_⟩
  have : c / ε < exp sharpness := by have := add_one_le_exp sharpness; grind
  rw [div_lt_iff positive, CommSemiring.mul_comm, ← div_lt_iff (exp_pos _)] at this
  rwa [exp_neg, Field.div_eq_mul_inv, Semiring.one_mul, ← Field.div_eq_mul_inv]

end AttnProof.BP
