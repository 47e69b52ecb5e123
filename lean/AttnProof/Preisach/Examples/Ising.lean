import AttnProof.Preisach.Claims.Ising

/-! # Three spins that remember a visit to the field 2 -/
namespace AttnProof.Preisach.Examples.Ising
open SpinTriangle

theorem some_end : ∃ s, (spinTriangle Rat).Ends [1, -5, 3 / 2, -2] s :=
  ising_settles ferromagnetic _

theorem direct : (spinTriangle Rat).Ends [2, -2] (spins true true false) :=
  ⟨_, saturates, _, last_falls, rfl⟩

theorem detour : (spinTriangle Rat).Ends [0, 2, -2, 0, -2] (spins true true false) :=
  ⟨_, down_stays (Std.le_refl _), _, saturates, _, last_falls, _, last_rises, _, last_falls, rfl⟩

theorem detour_is_forgotten : ∃ s t, (spinTriangle Rat).Ends [2, -2] s ∧
    (spinTriangle Rat).Ends [0, 2, -2, 0, -2] t ∧ s = t :=
  ⟨_, _, direct, detour, ising_state_from_stack ferromagnetic (by decide +kernel) direct detour⟩

/-- The current field alone does not give the state. -/
theorem visit_is_remembered : ¬ (spinTriangle Rat).Ends [-2] (spins true true false) := fun ends =>
  absurd (congrFun (ising_state_from_stack ferromagnetic rfl ends
    ⟨_, down_stays (by decide +kernel), rfl⟩) 0) (by decide)

theorem stacks_differ : stack ([2, -2, 0] : List Rat) ≠ stack [2, 0] :=
  ising_stack_is_not_minimal.2.1

theorem one_relay_swings_alike : let μ : Measure Rat Rat := [(⟨0, -1⟩, 2)]
    pal μ [-2, 0] - pal μ [-2, 0, -2] = pal μ [2, -2, 0] - pal μ [2, -2, 0, -2] :=
  minor_loops_are_congruent [(⟨0, -1⟩, (2 : Rat))] (-2) 0 [] [2]

theorem rational_spins_are_no_sum : ¬ MagnetisationIsPreisachSum Rat :=
  magnetisation_is_not_a_preisach_sum

end AttnProof.Preisach.Examples.Ising
