import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Proofs.Stutter
import AttnProof.Preisach.Spec.Efo

/-! # One layer of heads as a term of EFO -/
namespace AttnProof.Preisach.Efo
open Signal Lean.Grind

variable {R Y U : Type} [OrderedField R] {d : Nat}

theorem on_turningPoints {F : List R → Y} (rate : RateIndependent F) (u before : List R) :
    F (before ++ turningPoints u) = F (before ++ u) := by
  fun_induction turningPoints u generalizing before with
  | case1 | case2 | case4 => rfl
  | case3 a => exact (rate.1 before a []).symm
  | case5 a b c rest _ ih => simpa using ih (before ++ [a])
  | case6 a b c rest passes ih =>
    exact (ih before).trans (rate.2 before a b c rest (by clear ih; grind [Between])).symm

theorem turningPoints_rising {a b c : R} (ab : a < b) (bc : b ≤ c) :
    turningPoints [a, b, c] = [a, c] := by
  rw [turningPoints, if_neg (by grind), turningPoints, if_neg (by grind)]

theorem state_map (relay : Relay R) (g : R → R) (u : List R) :
    relay.state (u.map g) ↔
      ∃ j : Fin u.length, relay.α ≤ g u[j] ∧ ∀ k : Fin u.length, j < k → ¬ g u[k] ≤ relay.β := by
  by_cases empty : u = []
  · subst empty
    exact ⟨nofun, fun ⟨j, _⟩ => j.elim0⟩
  obtain ⟨s, t, rfl⟩ := exists_first empty
  have length := length_first s (t + 1)
  simp only [map_first, state_first, Fin.getElem_fin, getElem_first]
  exact ⟨fun ⟨j, _, high, kept⟩ => ⟨⟨j, by omega⟩, high, fun k later => kept k later (by omega)⟩,
    fun ⟨j, high, kept⟩ => ⟨j, by omega, high, fun k later _ => kept ⟨k, by omega⟩ later⟩⟩

/-- A threshold on a multiple of the sample is a threshold on the sample, or is constant. -/
theorem exists_test (gain bound : R) (n : Nat) : ∃ φ : Formula R (n + 1),
    ∀ (u : List R) place, φ.holdsAt u place ↔ bound ≤ gain * u[place 0] := by
  by_cases positive : 0 < gain
  · refine ⟨.atLeast 0 (bound / gain), fun u place => ?_⟩
    simp only [Formula.holdsAt, decide_eq_true_eq, div_le_iff positive, CommSemiring.mul_comm]
  by_cases zero : gain = 0
  · refine ⟨.le (.const bound) (.const 0), fun u place => ?_⟩
    simp only [Formula.holdsAt, Term.valueAt, zero, Semiring.zero_mul]
    exact decide_eq_true_iff
  · refine ⟨.atMost 0 (-bound / -gain), fun u place => ?_⟩
    simp only [Formula.holdsAt, decide_eq_true_eq, le_div_iff (show 0 < -gain by grind)]
    generalize u[place 0] = x
    grind

/-- The formula does not use its free position. -/
theorem exists_state (relay : Relay R) (gain shift : R) : ∃ φ : Formula R 1,
    ∀ u place, φ.holdsAt u place ↔ relay.state (u.map fun x => gain * x + shift) := by
  have ⟨high, isHigh⟩ := exists_test gain (relay.α - shift) 1
  have ⟨low, isLow⟩ := exists_test (-gain) (shift - relay.β) 2
  have up (x : R) : relay.α - shift ≤ gain * x ↔ relay.α ≤ gain * x + shift := by grind
  have down (x : R) : shift - relay.β ≤ -gain * x ↔ gain * x + shift ≤ relay.β := by grind
  refine ⟨.ex (.and high (.not (.ex (.and (.before 1 0) low)))), fun u place => ?_⟩
  have outer (k j : Fin u.length) :
      (Fin.cases k (Fin.cases j place) : Fin 3 → Fin u.length) 1 = j := rfl
  simp [state_map, Formula.holdsAt, isHigh, isLow, up, down, outer]

/-- Some closed term has the value `F` over every list. -/
def IsTerm (F : List R → R) : Prop := ∃ t : Term R 0, ∀ u, t.value u = F u

theorem IsTerm.sum {F : U → List R → R} (items : List U) (each : ∀ a, IsTerm (F a)) :
    IsTerm fun u => ∑ a ∈ items, F a u := by
  induction items with
  | nil => exact ⟨.const 0, fun _ => rfl⟩
  | cons a _ ih =>
    have ⟨s, isFirst⟩ := each a
    have ⟨t, isRest⟩ := ih
    exact ⟨.add s t, fun u => (congr (congrArg HAdd.hAdd (isFirst u)) (isRest u))⟩

/-- A sum over the first position alone turns the relay's state into a number. -/
theorem isTerm_relay (relay : Relay R) (gain shift weight : R) :
    IsTerm fun u => if relay.state (u.map fun x => gain * x + shift) then weight else 0 := by
  have ⟨on, isOn⟩ := exists_state relay gain shift
  refine ⟨.sum (.and on (.not (.ex (.before 0 1)))) (.const weight), fun u => ?_⟩
  have outer (k j : Fin u.length) :
      (Fin.cases k (Fin.cases j Fin.elim0) : Fin 2 → Fin u.length) 1 = j := rfl
  by_cases empty : u = []
  · subst empty
    rfl
  let start : Fin u.length := ⟨0, List.length_pos_iff.mpr empty⟩
  simp only [Term.value, Term.valueAt, Formula.holdsAt, outer, Fin.cases_zero, Bool.and_eq_true,
    isOn]
  rw [sum_fin_eq_single start]
  · simp [start, Fin.lt_def]
  · intro i other
    have later : start < i := Nat.pos_of_ne_zero (Fin.val_ne_of_ne other)
    refine if_neg fun ⟨_, earliest⟩ => ?_
    rw [List.any_eq_true.mpr ⟨start, List.mem_finRange _, decide_eq_true later⟩] at earliest
    contradiction

theorem isTerm_multiHead (heads : List (PalHead R d)) (slope offset : Vec R d) (c : Fin d) :
    IsTerm fun u => multiHead heads (u.map (affineToken slope offset)) c := by
  refine .sum heads fun head => ?_
  simp only [List.map_map, Function.comp_def, Stutter.signal_affineToken]
  have ⟨t, isPal⟩ := IsTerm.sum head.measure fun entry =>
    isTerm_relay entry.1 (dot head.input slope) (head.signal offset) entry.2
  exact ⟨.scale (head.output c) t, fun u => congrArg (head.output c * ·) (isPal u)⟩

/-- Some position reaches `c` and has a predecessor, and none of its predecessors has one. -/
def secondAtLeast (c : R) : Formula R 0 :=
  .ex (.and (.atLeast 0 c)
    (.and (.ex (.before 0 1)) (.not (.ex (.and (.before 0 1) (.ex (.before 0 1)))))))

theorem secondAtLeast_holds (c : R) (u : List R) :
    (secondAtLeast c).holds u ↔ SecondAtLeast c u := by
  have outer {n : Nat} (k j : Fin u.length) (place : Fin n → Fin u.length) :
      (Fin.cases k (Fin.cases j place) : Fin (n + 2) → Fin u.length) 1 = j := rfl
  have reading : (secondAtLeast c).holds u ↔ ∃ j : Fin u.length, c ≤ u[j] ∧
      (∃ i : Fin u.length, i < j) ∧ ∀ i : Fin u.length, i < j → ∀ k : Fin u.length, ¬ k < i := by
    simp [secondAtLeast, Formula.holds, Formula.holdsAt, outer]
    exact exists_congr fun _ => and_congr_left' decide_eq_true_iff
  rw [reading]
  clear reading outer
  constructor
  · intro ⟨⟨j, inside⟩, high, ⟨⟨i, _⟩, (earlier : i < j)⟩, only⟩
    have : ¬ 1 < j := fun late => only ⟨1, by omega⟩ late ⟨0, by omega⟩ Nat.one_pos
    obtain rfl : j = 1 := by omega
    exact ⟨_, List.getElem?_eq_getElem inside, high⟩
  · intro ⟨x, second, high⟩
    obtain ⟨inside, rfl⟩ := List.getElem?_eq_some_iff.mp second
    exact ⟨⟨1, inside⟩, high, ⟨⟨0, by omega⟩, Nat.one_pos⟩,
      fun i (early : i.val < 1) k (earlier : k.val < i.val) => by omega⟩

end AttnProof.Preisach.Efo
