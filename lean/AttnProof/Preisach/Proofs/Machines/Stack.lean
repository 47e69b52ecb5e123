import AttnProof.Preisach.Proofs.Machines.Thresholds

/-! # The relays of a head hold a stack, and their sum is its top -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R : Type} [OrderedField R] {k d N : Nat} {σ τ : List (Fin k)} {u : List R} {peak : Bool}

theorem code_le (a : Option (Fin k)) : code a ≤ k := by
  cases a with
  | none => exact Nat.zero_le k
  | some a => exact a.isLt

theorem ofCode_code (a : Option (Fin k)) : ofCode k (code a) = a := by
  cases a with
  | none => simp [ofCode, code]
  | some a => exact dif_pos ⟨Nat.succ_pos _, a.isLt⟩

theorem digit_facts (a : Fin k) (below : Option (Fin k)) :
    0 < digit a below ∧ digit a below < base k ∧
      code below + digit a below = k + code (some a) := by
  have := code_le below
  have : code (some a) = a + 1 := rfl
  unfold digit base
  omega

/-- How many relays of level `d` are on, at rest. -/
def digitAt : List (Fin k) → Nat → Nat
  | [], _ => 0
  | a :: σ, d => if d = σ.length then digit a σ.head? else digitAt σ d

theorem digitAt_eq_zero (h : σ.length ≤ d) : digitAt σ d = 0 := by
  induction σ <;> grind [digitAt]

theorem digitAt_lt (σ : List (Fin k)) (d : Nat) : digitAt σ d < base k := by
  induction σ with
  | nil => exact Nat.succ_pos _
  | cons a σ ih => have := digit_facts a σ.head?; grind [digitAt]

/-- After the signals `u` the relays hold `σ`. At a peak, all levels beyond it are fully on. -/
def Stores (σ : List (Fin k)) (peak : Bool) (u : List R) : Prop :=
  ∀ d, ∀ j < base k,
    (stackRelay k d j).state u = decide (j < digitAt σ d ∨ peak ∧ σ.length ≤ d)

private theorem state_snoc (relay : Relay R) (u : List R) (x : R) :
    relay.state (u ++ [x]) = relay.step (relay.state u) x := by
  simp only [Relay.state, List.foldl_append, List.foldl_cons, List.foldl_nil]

theorem stores_nil : Stores ([] : List (Fin k)) false ([] : List R) := by
  intro d j _
  simp [Relay.state, digitAt]

private theorem Stores.rest_below (h : Stores σ peak u) (shorter : τ.length ≤ σ.length)
    (same : ∀ d < τ.length, digitAt τ d = digitAt σ d) :
    Stores τ false (u ++ [-scale k τ.length]) := by
  intro d j inLevel
  rw [state_snoc, step_rest fun nonempty => τ[0].pos, h d j inLevel]
  have := same d
  have := digitAt_eq_zero (σ := τ) (d := d)
  clear h same
  grind

theorem Stores.rest (h : Stores σ peak u) : Stores σ false (u ++ [-scale k σ.length]) :=
  h.rest_below (Nat.le_refl _) fun _ _ => rfl

theorem Stores.op (h : Stores σ false u) (op : Op k) :
    ∃ peak, Stores (op.apply σ) peak (u ++ [op.signal σ.head? * scale k σ.length]) := by
  have negate (x : R) : -1 * x = -x := by grind
  match op, σ with
  | .keep, σ | .pop, [] =>
    exact ⟨false, by simpa only [Op.signal, Op.apply, List.head?, List.tail, negate] using h.rest⟩
  | .pop, a :: σ =>
    simp only [Op.signal, List.head?, List.length_cons, Ring.neg_mul, base_mul_scale]
    exact ⟨false, h.rest_below (τ := σ) (Nat.le_succ _) fun d _ => (if_neg (by omega)).symm⟩
  | .push a, σ =>
    have ⟨positive, small, _⟩ := digit_facts a σ.head?
    have height : (Op.push a).signal σ.head? * scale k σ.length =
        (digit a σ.head? : R) * scale k (σ.length + 1) := by
      simp only [Op.signal, scale_succ, Field.div_eq_mul_inv, Semiring.one_mul, Semiring.mul_assoc]
    refine ⟨true, fun d j inLevel => ?_⟩
    rw [height, state_snoc, step_peak positive small inLevel, h d j inLevel]
    have := digitAt_eq_zero (σ := σ) (d := d)
    clear h height negate
    grind [digitAt, Op.apply]

theorem rescale_mul (op : Op k) (σ : List (Fin k)) :
    (op.rescale σ.head? * scale k σ.length : R) = scale k (op.apply σ).length :=
  match op, σ with
  | .keep, _ | .pop, [] => Semiring.one_mul _
  | .pop, _ :: _ => base_mul_scale ..
  | .push _, _ => (scale_succ ..).symm

private theorem first_weights (k c m : Nat) (h : m ≤ base k) :
    (∑ j ∈ List.range m, if j < c then relayWeight k j else 0) =
      if min m c = 0 ∨ min m c = base k then 0 else ((min m c : Nat) : Int) - k := by
  induction m with
  | zero => simp
  | succ m ih =>
    rw [List.range_succ, sum_append, ih (by omega)]
    simp only [sum_cons, sum_nil, relayWeight, base] at h ⊢
    clear ih
    omega

private theorem cast_sum (xs : List Nat) (f : Nat → Int) :
    ((sumOver xs f : Int) : R) = ∑ x ∈ xs, (f x : R) := by
  induction xs <;> simp [Ring.intCast_zero, Ring.intCast_add, *]

private def levelSum (σ : List (Fin k)) (d : Nat) : Int :=
  if digitAt σ d = 0 then 0 else (digitAt σ d : Int) - k

private theorem Stores.level (h : Stores σ peak u) (d : Nat) :
    pal (stackLevel k d) u = (levelSum σ d : R) := by
  let on := if peak ∧ σ.length ≤ d then base k else digitAt σ d
  have small := digitAt_lt σ d
  have beyond := digitAt_eq_zero (σ := σ) (d := d)
  have total : levelSum σ d = ∑ j ∈ List.range (base k), if j < on then relayWeight k j else 0 := by
    rw [first_weights _ _ _ (Nat.le_refl _), levelSum]
    clear h
    grind
  rw [total, cast_sum, pal, stackLevel, sum_map]
  refine sum_congr fun j mem => ?_
  have inLevel := List.mem_range.mp mem
  have same : (j < digitAt σ d ∨ peak ∧ σ.length ≤ d) ↔ j < on := by clear h total; grind
  simp only [h d j inLevel, decide_eq_true_eq, same, apply_ite Int.cast, Ring.intCast_zero]

private theorem levels_telescope (deep : σ.length ≤ N) :
    sumOver (List.range N) (levelSum σ) = (code σ.head? : Int) := by
  induction σ with
  | nil => exact sum_eq_zero fun _ _ => rfl
  | cons a σ ih =>
    have facts := digit_facts a σ.head?
    have split (d : Nat) : levelSum (a :: σ) d =
        levelSum σ d + if d = σ.length then (digit a σ.head? : Int) - k else 0 := by
      have := digitAt_eq_zero (σ := σ) (d := d)
      clear ih
      grind [levelSum, digitAt]
    rw [sum_congr fun d _ => split d, sum_add, ih (Nat.le_of_succ_le deep),
      sum_eq_single List.nodup_range (List.mem_range.mpr deep) fun _ _ other => if_neg other,
      if_pos rfl, List.head?_cons]
    omega

theorem Stores.top (h : Stores σ peak u) (deep : σ.length ≤ N) :
    pal ((List.range N).flatMap (stackLevel k)) u = (code σ.head? : R) := by
  rw [← Ring.intCast_natCast, ← levels_telescope deep, cast_sum, pal, sum_flatMap]
  exact sum_congr fun d _ => h.level d

private theorem count_below (c m : Nat) :
    ((List.range m).map fun j => decide (j < c)).count true = min m c := by
  induction m with
  | zero => simp
  | succ m ih =>
    rw [List.range_succ, List.map_append, List.count_append, ih]
    by_cases h : m < c <;> simp [h] <;> omega

private theorem readStack_of_counts {states : Nat → List Bool} (deep : σ.length ≤ N)
    (counts : ∀ d < N, (states d).count true = digitAt σ d) : readStack k states N = σ := by
  induction N generalizing σ with
  | zero => exact (List.eq_nil_of_length_eq_zero (by omega)).symm
  | succ N ih =>
    simp only [readStack, counts N (Nat.lt_succ_self N)]
    by_cases short : σ.length ≤ N
    · rw [if_pos (digitAt_eq_zero short), ih short fun d _ => counts d (by omega)]
    · obtain ⟨a, σ, rfl⟩ := List.exists_cons_of_length_pos (l := σ) (by omega)
      obtain rfl : N = σ.length := by rw [List.length_cons] at deep short; omega
      have ⟨positive, _, sum⟩ := digit_facts a σ.head?
      rw [ih (Nat.le_refl _) fun d _ => (counts d (by omega)).trans (if_neg (by omega)), digitAt,
        if_pos rfl, if_neg (by omega), sum, Nat.add_sub_cancel_left, ofCode_code]
      rfl

theorem Stores.read (h : Stores σ false u) (deep : σ.length ≤ N) :
    readStack k (fun d => (stackLevel k d).map (·.1.state u)) N = σ := by
  refine readStack_of_counts deep fun d _ => ?_
  rw [← Nat.min_eq_right (Nat.le_of_lt (digitAt_lt σ d)), ← count_below, stackLevel, List.map_map]
  exact congrArg _ (List.map_congr_left fun j mem => by simp [h d j (List.mem_range.mp mem)])

end AttnProof.Preisach.Machines
