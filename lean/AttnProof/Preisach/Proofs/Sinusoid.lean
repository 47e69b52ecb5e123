import AttnProof.Preisach.Proofs.Retrieval
import AttnProof.Preisach.Spec.ScalarNetwork
import AttnProof.Preisach.Spec.Sinusoid

/-!
# Fetching a letter by a sinusoidal code

One relay latches at the wanted position, and one at the next. Their difference opens a gate for
one token, even if the code comes round again later.
-/
namespace AttnProof.Preisach.Sinusoid
open Signal Lean.Grind

variable {R : Type} [OrderedField R] {cos sin : R} {target : Nat}

def overlap (a b : R × R) : R := a.1 * b.1 + a.2 * b.2

theorem wave_unit (circle : cos * cos + sin * sin = 1) (t : Nat) :
    overlap (wave cos sin t) (wave cos sin t) = 1 := by
  induction t <;> simp only [overlap, wave] at * <;> grind

theorem overlap_bounds {a b : R × R} (ha : overlap a a = 1) (hb : overlap b b = 1) :
    ¬ overlap a b ≤ -2 ∧ (1 ≤ overlap a b → a = b) := by
  obtain ⟨x, y⟩ := a
  obtain ⟨z, w⟩ := b
  simp only [overlap] at *
  have apart : (x - z) * (x - z) + (y - w) * (y - w) = 2 - 2 * (x * z + y * w) := by grind
  have together : (x + z) * (x + z) + (y + w) * (y + w) = 2 + 2 * (x * z + y * w) := by grind
  have zero {p q : R} (h : (p - q) * (p - q) = 0) : p = q := by
    clear ha hb apart together
    have := Field.of_mul_eq_zero h
    clear h
    grind
  have h₁ := mul_self_nonneg (x - z)
  have h₂ := mul_self_nonneg (y - w)
  have h₃ := mul_self_nonneg (x + z)
  have h₄ := mul_self_nonneg (y + w)
  clear ha hb
  refine ⟨?_, fun high => Prod.ext (zero ?_) (zero ?_)⟩
  all_goals
    clear zero
    generalize (x - z) * (x - z) = p, (y - w) * (y - w) = q, (x + z) * (x + z) = r,
      (y + w) * (y + w) = s, x * z + y * w = o at *
    grind

/-- Adds `weight` to coordinate 3 once the code of position `p` has been seen. -/
def clock (cos sin : R) (p : Nat) (weight : R) : PalHead R 6 where
  input | 1 => (wave cos sin p).1 | 2 => (wave cos sin p).2 | _ => 0
  bias := 0
  measure := [(⟨1, -2⟩, weight)]
  output c := if c = 3 then 1 else 0

theorem six (f : Fin 6 → R) : ∑ i < 6, f i = f 0 + (f 1 + (f 2 + (f 3 + (f 4 + (f 5 + 0))))) := rfl

theorem clock_value (circle : cos * cos + sin * sin = 1) {p : Nat}
    (fresh : ∀ t, t < p → wave cos sin p ≠ wave cos sin t) (weight : R) (value : Nat → R)
    (t : Nat) :
    pal (clock cos sin p weight).measure
      ((first (fun j => waveToken cos sin j (value j)) (t + 1)).map
      (clock cos sin p weight).signal) = if p ≤ t then weight else 0 := by
  have signal (j : Nat) : (clock cos sin p weight).signal (waveToken cos sin j (value j)) =
      overlap (wave cos sin p) (wave cos sin j) := by
    rw [PalHead.signal, dot, six]
    simp only [clock, waveToken, overlap, Semiring.zero_mul, Semiring.add_zero,
      AddCommMonoid.zero_add]
  have bounds (j : Nat) := overlap_bounds (wave_unit circle p) (wave_unit circle j)
  have on : Relay.state ⟨1, -2⟩
      (first (fun j => overlap (wave cos sin p) (wave cos sin j)) (t + 1)) ↔ p ≤ t := by
    rw [state_first]
    exact ⟨fun ⟨j, past, high, _⟩ => Nat.le_of_not_lt fun early =>
        fresh j (by omega) ((bounds j).2 high),
      fun past => ⟨p, past, Std.le_of_eq (wave_unit circle p).symm, fun j _ _ => (bounds j).1⟩⟩
  simp only [map_first, signal]
  simp only [clock, pal, sum_cons, sum_nil, on, Semiring.add_zero]

/-- One ReLU unit copies the letter to coordinate 4, if coordinate 3 holds `k`. -/
def gate (k : Nat) (x : Vec R 6) : Vec R 6 :=
  fun c => x c + if c = 4 then relu (x 0 + x 3 - (k : R)) else 0

theorem gate_is_relu (k : Nat) : IsReluFeedForward (gate (R := R) k) := by
  refine ⟨1, fun _ => fun | 0 | 3 => 1 | _ => 0, fun _ => -(k : R), crossProject 0 4, fun _ => 0,
    fun x c => ?_⟩
  rw [mulVec_crossProject, mulVec, dot, six]
  simp only [gate, Semiring.zero_mul, Semiring.one_mul, Semiring.add_zero, AddCommMonoid.zero_add,
    Ring.sub_eq_add_neg]

theorem id_is_relu : IsReluFeedForward (id : Vec R 6 → Vec R 6) :=
  ⟨0, Fin.elim0, Fin.elim0, fun _ => Fin.elim0, fun _ => 0, fun _ _ =>
    ((Semiring.add_zero _).trans (Semiring.add_zero _)).symm⟩

def fetcher (cos sin : R) (k target : Nat) : Network R (Fin (k + 1)) R 6 where
  embed t a := waveToken cos sin t (a.val : R)
  layers := [⟨[clock cos sin target (k : R), clock cos sin (target + 1) (-(k : R))], gate k⟩,
    ⟨[wire 4 5 (Retrieval.latches k)], id⟩]
  readout x := x 5

theorem fetcher_proper (k : Nat) : (fetcher cos sin k target).Proper := by
  have latch (weight : R) : Measure.Proper [((⟨1, -2⟩ : Relay R), weight)] :=
    List.forall_mem_singleton.mpr (by dsimp only; grind)
  simp [Network.Proper, fetcher, wire, clock, latch, Retrieval.latches_proper]

theorem fetcher_output (circle : cos * cos + sin * sin = 1)
    (fresh : ∀ p, p ≤ target + 1 → ∀ t, t < p → wave cos sin p ≠ wave cos sin t) (k : Nat)
    (word : List (Fin (k + 1))) (long : target < word.length) :
    (fetcher cos sin k target).output word = some (word[target].val : R) := by
  obtain ⟨word, t, rfl⟩ := exists_first (word := word) (List.ne_nil_of_length_pos (by omega))
  let gated := through
    ⟨[clock cos sin target (k : R), clock cos sin (target + 1) (-(k : R))], gate k⟩
    fun j => waveToken cos sin j ((word j).val : R)
  have values (j : Nat) : gated j 5 = 0 ∧
      gated j 4 = ((if j = target then (word j).val else 0 : Nat) : R) := by
    simp only [gated, through, gate, multiHead, sum_cons, sum_nil,
      clock_value circle (fresh target (by omega)), clock_value circle (fresh _ (Nat.le_refl _))]
    have low := OrderedRing.natCast_nonneg (R := R) (a := (word j).val)
    have high := OrderedRing.natCast_le_natCast_of_le (R := R) _ _ (word j).is_le
    simp only [clock, waveToken, apply_ite (fun m : Nat => (m : R)), Semiring.natCast_zero,
      Fin.reduceEq, if_true, if_false, Semiring.zero_mul, Semiring.one_mul, Semiring.add_zero,
      AddCommMonoid.zero_add, true_and]
    generalize ((word j).val : R) = a, (k : R) = b at low high
    clear fresh circle long gated
    grind [relu]
  rw [output_first, getElem_first]
  show some (through ⟨[wire 4 5 (Retrieval.latches k)], id⟩ gated t 5) = _
  simp only [through_wire, if_true, values, AddCommMonoid.zero_add, Nat.min_eq_right (Fin.is_le _),
    Retrieval.pal_latches k (fun j => (word j).val)
      (Nat.le_of_lt_succ (length_first word _ ▸ long))]

end AttnProof.Preisach.Sinusoid
