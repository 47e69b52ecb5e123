import AttnProof.Preisach.Proofs.Fading
import AttnProof.Preisach.Proofs.Signal

/-! # At each position, a network on bits has boundedly many outputs, whatever its position codes -/
namespace AttnProof.Preisach.FewValues
open Signal Lean.Grind

variable {R W A B C : Type} [ExpLogField R] {d : Nat}

def Few (f : W → Nat → A) : Prop :=
  ∃ bound, ∀ t, ∃ values : List A, values.length ≤ bound ∧ ∀ word, f word t ∈ values

theorem few_bool (f : W → Nat → Bool) : Few f :=
  ⟨2, fun _ => ⟨[false, true], Nat.le_refl _, by simp⟩⟩

theorem Few.combine {f : W → Nat → A} {g : W → Nat → B} (h : Nat → A → B → C) :
    Few f → Few g → Few fun word t => h t (f word t) (g word t)
  | ⟨m, left⟩, ⟨n, right⟩ => ⟨m * n, fun t =>
    have ⟨as, short, ha⟩ := left t
    have ⟨bs, brief, hb⟩ := right t
    ⟨as.flatMap fun a => bs.map (h t a), by
      simpa [List.length_flatMap, List.map_const'] using Nat.mul_le_mul short brief,
      fun word => List.mem_flatMap.mpr ⟨_, ha word, List.mem_map_of_mem (hb word)⟩⟩⟩

theorem Few.map {f : W → Nat → A} (h : Nat → A → B) (few : Few f) :
    Few fun word t => h t (f word t) := few.combine (fun t a _ => h t a) few

theorem few_pal (μ : Measure R R) (u : W → Nat → List R) : Few fun word t => pal μ (u word t) := by
  induction μ with
  | nil => exact (few_bool fun _ _ => false).map fun _ _ => 0
  | cons entry μ ih =>
    exact (few_bool fun word t => entry.1.state (u word t)).combine
      (fun _ on rest => (if on then entry.2 else 0) + rest) ih

theorem few_heads (heads : List (PalHead R d)) (xs : W → Nat → List (Vec R d)) :
    Few fun word t => multiHead heads (xs word t) := by
  induction heads with
  | nil => exact (few_bool fun _ _ => false).map fun _ _ => (fun _ => 0 : Vec R d)
  | cons head heads ih =>
    exact (few_pal head.measure fun word t => (xs word t).map head.signal).combine
      (fun _ value (rest : Vec R d) c => head.output c * value + rest c) ih

theorem few_run (layers : List (PalLayer R d)) {s : W → Nat → Vec R d} (few : Few s) :
    Few fun word => run layers (s word) := by
  induction layers generalizing s with
  | nil => exact few
  | cons layer rest ih =>
    exact ih (few.combine (fun _ (x mixed : Vec R d) => layer.pointwise fun c => x c + mixed c)
      (few_heads layer.heads fun word t => first (s word) (t + 1)))

/-- The mean of `n` bits has more than `n` values. -/
theorem not_mean (net : Network R Bool R d) :
    ¬ ∀ word t, net.output (upTo word t) = some (bitMean (upTo word t)) := fun computes => by
  have ⟨t, few⟩ := (few_run net.layers ((few_bool fun word : Nat → Bool => word).map net.embed)).map
    fun _ => net.readout
  have ⟨values, short, complete⟩ := few t
  have count := Std.ne_of_lt (Fading.count_pos (R := R) t)
  have listed (j : Nat) (small : j < t + 1) : (j : R) / ((t + 1 : Nat) : R) ∈ values := by
    have mean : bitMean (upTo (· < j) t) = (j : R) / ((t + 1 : Nat) : R) := by
      simp only [bitMean, upTo, sum_map, bitValue, decide_eq_true_eq, Fading.sum_early,
        Nat.min_eq_right (Nat.le_of_lt small), Semiring.mul_one, List.length_map, List.length_range]
    rw [← mean, ← Option.some.inj ((output_first net _ t).symm.trans (computes (· < j) t))]
    exact complete _
  have distinct : ((List.range (t + 1)).map fun j : Nat => (j : R) / ((t + 1 : Nat) : R)).Nodup :=
    List.nodup_range.map _ fun a b different same => different (natCast_inj (R := R).mp (by
      generalize (a : R) = x, (b : R) = y, ((t + 1 : Nat) : R) = n at same count
      clear listed complete few computes different short
      grind))
  have := distinct.length_le_of_subset (l₂ := values)
    (List.forall_mem_map.mpr fun j mem => listed j (List.mem_range.mp mem))
  rw [List.length_map, List.length_range] at this
  omega

end AttnProof.Preisach.FewValues
