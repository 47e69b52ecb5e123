import AttnProof.BP.Proofs.AffineHeads

/-! # In an exact layer each head fetches one belief, or 1 minus it -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- The function is belief `s` if `sign` is 1, and 1 minus it if `sign` is -1. -/
structure Affine.Fetches (g : Affine R n) (s : Fin n) (sign : R) : Prop where
  unit : sign = 1 ∨ sign = -1
  centre : g.centre = 1 / 2
  slope : ∀ j, g.slope j = if j = s then sign else 0

theorem Affine.Fetches.at_eq {g : Affine R n} {s : Fin n} {sign : R} (fetches : g.Fetches s sign)
    (beliefs : Vec R n) : g.at beliefs = 1 / 2 + sign * (beliefs s - 1 / 2) := by
  simp only [Affine.at, fetches.centre, fetches.slope]
  rw [sum_fin_eq_single s] <;> grind

theorem Affine.Fetches.logit_at {g : Affine R n} {s : Fin n} {sign : R} (fetches : g.Fetches s sign)
    {beliefs : Vec R n} (inside : Uncertain (beliefs s)) :
    logit (g.at beliefs) = sign * logit (beliefs s) := by
  rw [fetches.at_eq]
  rcases fetches.unit with rfl | rfl
  · rw [show 1 / 2 + 1 * (beliefs s - 1 / 2) = beliefs s by grind]; grind
  · rw [show 1 / 2 + -1 * (beliefs s - 1 / 2) = 1 - beliefs s by grind, inside.logit_flip]; grind

theorem Affine.Fetches.pattern_eq {g : Affine R n} {s : Fin n} {sign gain : R} {pattern : Vec R n}
    (fetches : g.Fetches s sign) (slopes : ∀ j, g.slope j = pattern j * gain)
    (total : ∑ j < n, pattern j = 1) (j : Fin n) : pattern j = if j = s then 1 else 0 := by
  have entry (j : Fin n) := (slopes j).symm.trans (fetches.slope j)
  have same : (∑ j < n, pattern j) * gain = sign := by
    simp only [sum_mul, entry]
    rw [sum_fin_eq_single s fun _ other => if_neg other, if_pos rfl]
  rw [total, Lean.Grind.Semiring.one_mul] at same
  have := same ▸ entry j
  clear entry slopes total same
  rcases fetches.unit with rfl | rfl <;> grind

theorem signed_belief {sign : R} (unit : sign = 1 ∨ sign = -1) (b : R) :
    (sign = 1 ∧ 1 / 2 + sign * (b - 1 / 2) = b) ∨
      (sign = -1 ∧ 1 / 2 + sign * (b - 1 / 2) = 1 - b) :=
  unit.imp (fun same => ⟨same, by grind⟩) fun same => ⟨same, by grind⟩

section Pair
variable {g : Fin 2 → Affine R n} {w : Fin 2 → R} {bias : R} {s t : Fin n}

/-- The weighted log-odds of the two functions add up to those of beliefs `s` and `t`. -/
def AddsLogOdds (g : Fin 2 → Affine R n) (w : Fin 2 → R) (bias : R) (s t : Fin n) : Prop :=
  ∀ beliefs : Vec R n, (∀ j, Uncertain (beliefs j)) →
    w 0 * logit ((g 0).at beliefs) + w 1 * logit ((g 1).at beliefs) + bias =
      logit (beliefs s) + logit (beliefs t)

theorem AddsLogOdds.symm (adds : AddsLogOdds g w bias s t) : AddsLogOdds g w bias t s :=
  fun beliefs inside => (adds beliefs inside).trans (Lean.Grind.Semiring.add_comm _ _)

theorem AddsLogOdds.leaves (adds : AddsLogOdds g w bias s t) (inside : ∀ h, (g h).Inside)
    (distinct : s ≠ t) {e : R} (edge : e = 0 ∨ e = 1) : ∃ h, ¬ Uncertain ((g h).along s e) := by
  have line (h : Fin 2) (u : R) : (g h).at (probe s t u (1 / 2)) = (g h).along s u := by
    rw [Affine.at_probe _ distinct]; clear edge; grind
  refine some_head_leaves (w := w) (bias := bias)
    (fun h => line h _ ▸ inside h _ (probe_uncertain s t uncertain_half uncertain_half)) edge
    fun u hu => ?_
  rw [← line, ← line, adds _ (probe_uncertain s t hu uncertain_half)]
  simp only [probe, if_true, if_neg distinct.symm, logit_one_half, Lean.Grind.Semiring.add_zero]

/-- One head is busy with belief `t`, so the other serves both ends of belief `s`. -/
theorem AddsLogOdds.fetches (adds : AddsLogOdds g w bias s t) (inside : ∀ h, (g h).Inside)
    (distinct : s ≠ t) : ∃ h sign, (g h).Fetches s sign := by
  have ⟨h, low⟩ := adds.leaves inside distinct (.inl rfl)
  have ⟨h', high⟩ := adds.leaves inside distinct (.inr rfl)
  have ⟨busy, other⟩ := adds.symm.leaves inside distinct.symm (.inl rfl)
  have ⟨ignores, _, centre, atZero⟩ := (inside h).of_leaves (.inl rfl) low distinct
  have ⟨ignores', _, _, atOne⟩ := (inside h').of_leaves (.inr rfl) high distinct
  have moves := ((inside busy).of_leaves (.inl rfl) other distinct.symm).2.1
  have first : h ≠ busy := fun same => moves (same ▸ ignores)
  have second : h' ≠ busy := fun same => moves (same ▸ ignores')
  obtain rfl : h = h' := by omega
  have shape : ((g h).slope s = 1 ∨ (g h).slope s = -1) ∧ (g h).centre = 1 / 2 := by
    clear adds inside low high other moves ignores ignores'
    simp only [Affine.along, Uncertain] at atZero atOne centre
    grind
  refine ⟨h, _, shape.1, shape.2, fun j => ?_⟩
  split
  · next same => rw [same]
  · next differ => exact ((inside h).of_leaves (.inl rfl) low (Ne.symm differ)).1

theorem AddsLogOdds.weights (adds : AddsLogOdds g w bias s t) (distinct : s ≠ t) {a b : R}
    (first : (g 0).Fetches s a) (second : (g 1).Fetches t b) : bias = 0 ∧ w 0 = a ∧ w 1 = b := by
  have line (y z : R) : w 0 * (a * y) + w 1 * (b * z) + bias = y + z := by
    have inside := probe_uncertain s t (uncertain_sigmoid y) (uncertain_sigmoid z)
    simpa only [first.logit_at (inside _), second.logit_at (inside _), probe, if_true,
      if_neg distinct.symm, logit_sigmoid] using adds _ inside
  have := line 0 0
  have := line 1 0
  have := line 0 1
  rcases first.unit with rfl | rfl <;> rcases second.unit with rfl | rfl <;> clear line <;> grind

theorem AddsLogOdds.forces (adds : AddsLogOdds g w bias s t) (inside : ∀ h, (g h).Inside)
    (distinct : s ≠ t) : bias = 0 ∧ ∃ target : Fin 2 → Fin n,
      ((target 0 = s ∧ target 1 = t) ∨ (target 0 = t ∧ target 1 = s)) ∧
      ∀ h, (g h).Fetches (target h) (w h) := by
  have ⟨h, a, first⟩ := adds.fetches inside distinct
  have ⟨h', b, second⟩ := adds.symm.fetches inside distinct.symm
  have differ : h ≠ h' := fun same => by
    have := (first.slope s).symm.trans (same ▸ second.slope s)
    rw [if_pos rfl, if_neg distinct] at this
    have := first.unit
    grind
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : (h = 0 ∧ h' = 1) ∨ (h = 1 ∧ h' = 0) := by omega
  · obtain ⟨zero, rfl, rfl⟩ := adds.weights distinct first second
    exact ⟨zero, fun h => if h = 0 then s else t, .inl ⟨rfl, rfl⟩,
      Fin.forall_fin_two.mpr ⟨first, second⟩⟩
  · obtain ⟨zero, rfl, rfl⟩ := adds.symm.weights distinct.symm second first
    exact ⟨zero, fun h => if h = 0 then t else s, .inr ⟨rfl, rfl⟩,
      Fin.forall_fin_two.mpr ⟨second, first⟩⟩

end Pair

theorem mulVec_sum {m : Nat} (A : Mat R m k) (weight : Vec R n) (v : Fin n → Vec R k) (c : Fin m) :
    mulVec A (fun l => ∑ j < n, weight j * v j l) c = ∑ j < n, weight j * mulVec A (v j) c := by
  simp only [mulVec, dot, mul_sum]
  rw [sum_comm]
  exact sum_congr fun _ _ => sum_congr (by grind)

theorem mulVec_add_multiple {m : Nat} (A : Mat R m k) (u v : Vec R k) (a : R) :
    mulVec A (fun l => u l + a * v l) = fun c => mulVec A u c + a * mulVec A v c := by
  funext c
  simp only [mulVec, dot, mul_sum, ← sum_add]
  exact sum_congr (by grind)

/-- With a fixed pattern, what a head gathers is affine in the beliefs, with slopes in proportion
to the pattern. -/
theorem SigmoidLayer.gathered_is_affine (layer : SigmoidLayer R d k) (x : Tokens R n d) (h : Fin 2)
    (pattern : Vec R n) : ∃ (g : Affine R n) (gain : R), (∀ j, g.slope j = pattern j * gain) ∧
      ∀ (rule : Attention R n) beliefs i,
        rule ((layer.heads h).score (layer.withBeliefs x beliefs) i) = pattern →
        layer.gatheredBy rule (layer.withBeliefs x beliefs) h i = g.at beliefs := by
  let sent (v : Vec R d) :=
    mulVec (layer.heads h).output (mulVec (layer.heads h).value v) (layer.scratch h)
  let unit : Vec R d := fun c => if c = layer.belief then 1 else 0
  refine ⟨⟨∑ j < n, pattern j * sent (layer.withBeliefs x (fun _ => 1 / 2) j),
    fun j => pattern j * sent unit⟩, sent unit, fun _ => rfl, fun rule beliefs i fixed => ?_⟩
  have token (j : Fin n) : layer.withBeliefs x beliefs j =
      fun c => layer.withBeliefs x (fun _ => 1 / 2) j c + (beliefs j - 1 / 2) * unit c := by
    funext c
    simp only [SigmoidLayer.withBeliefs, unit]
    split <;> grind
  simp only [SigmoidLayer.gatheredBy, Head.attend, fixed]
  rw [mulVec_sum, Affine.at, ← sum_add]
  refine sum_congr fun j _ => ?_
  rw [token, mulVec_add_multiple, mulVec_add_multiple]
  simp only [sent]
  clear token fixed
  grind

end AttnProof.BP
