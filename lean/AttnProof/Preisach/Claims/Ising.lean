import AttnProof.Preisach.Proofs.ReturnPoint
import AttnProof.Preisach.Proofs.SpinTriangle
import AttnProof.Preisach.Spec.Relay

/-! # The Ising model shares the memory of relays, but is not a sum of them -/
namespace AttnProof.Preisach
open Magnet SpinTriangle

variable {R : Type} [OrderedField R] {n : Nat} {magnet : Magnet R n}

/-- `preisach.rfim-memory` (summary, on the random-field Ising model).

With couplings J ≥ 0, every history has a final state. -/
theorem ising_settles (ferro : magnet.Ferromagnetic) (u : List R) : ∃ s, magnet.Ends u s :=
  ⟨_, (ends_iff ferro u).mpr rfl⟩

/-- `preisach.rfim-memory` (summary, on the random-field Ising model).

With couplings J ≥ 0, symmetric or not, and from all spins down, two histories with the same
stack end in the same state, in whatever order the spins flip. A spin with no force on it stays. -/
theorem ising_state_from_stack (ferro : magnet.Ferromagnetic) {u v : List R} {s t : Spins n}
    (same : stack u = stack v) (first : magnet.Ends u s) (second : magnet.Ends v t) : s = t := by
  rw [(ends_iff ferro u).mp first, (ends_iff ferro v).mp second, final_stack ferro, same,
    ← final_stack ferro]

/-- `preisach.rfim-memory` (summary, on the random-field Ising model).

For one sample the stack is not minimal. These histories have different stacks, and no
continuation tells them apart. -/
theorem ising_stack_is_not_minimal : (spinTriangle R).Ferromagnetic ∧
    stack ([2, -2, 0] : List R) ≠ stack [2, 0] ∧
    ∀ later s, (spinTriangle R).Ends ([2, -2, 0] ++ later) s ↔
      (spinTriangle R).Ends ([2, 0] ++ later) s := by
  refine ⟨ferromagnetic, ?_, fun later s => ?_⟩
  · have order : (-2 : R) < 2 ∧ (0 : R) < 2 ∧ (-2 : R) < 0 := by grind
    simp [stack, extrema, Beyond, order]
  · have same := ((ends_iff (R := R) ferromagnetic [2, -2, 0]).mp
        ⟨_, saturates, _, last_falls, _, last_rises, rfl⟩).symm.trans
      ((ends_iff (R := R) ferromagnetic [2, 0]).mp
        ⟨_, saturates, _, up_stays (Std.le_refl _), rfl⟩)
    simp only [ends_iff ferromagnetic, final, List.foldl_append] at same ⊢
    rw [same]

/-- `preisach.ising-not-a-sum` (not known to be in the paper; bears on its link to the Ising model).

Congruency: the swing of a Preisach sum between two inputs does not depend on the past. -/
theorem minor_loops_are_congruent (μ : Measure R R) (low high : R) (u v : List R) :
    pal μ (u ++ [low, high]) - pal μ (u ++ [low, high, low]) =
      pal μ (v ++ [low, high]) - pal μ (v ++ [low, high, low]) := by
  simp only [pal, ← sum_sub, Relay.state, List.foldl_append, List.foldl_cons, List.foldl_nil]
  exact sum_congr fun entry _ => by grind [Relay.step]

/-- The magnetisation of each sample with symmetric couplings J ≥ 0 and no self-coupling is a
constant plus a Preisach sum. It is claimed only on finite grids of fields, and the sum may depend
on the grid, so that it cannot fail merely for want of infinitely many relays. -/
def MagnetisationIsPreisachSum (R : Type) [OrderedField R] : Prop :=
  ∀ (n : Nat) (magnet : Magnet R n), magnet.Ferromagnetic →
    (∀ i j, magnet.coupling i j = magnet.coupling j i) → (∀ i, magnet.coupling i i = 0) →
    ∀ grid : List R, ∃ (constant : R) (μ : Measure R R), ∀ u s, u ≠ [] → (∀ H ∈ u, H ∈ grid) →
      magnet.Ends u s → s.magnetisation = constant + pal μ u

/-- `preisach.ising-not-a-sum` (not known to be in the paper; bears on its link to the Ising model).

Between the fields −2 and 0, three spins swing by 0 at first, and by 2 after a visit to 2. No
force is ever zero on the way, so the rule for ties plays no part. -/
theorem magnetisation_is_not_a_preisach_sum : ¬ MagnetisationIsPreisachSum R := by
  intro claim
  have ⟨constant, μ, sum⟩ := claim 3 (spinTriangle R) ferromagnetic
    (by grind [spinTriangle]) (by simp [spinTriangle]) [-2, 0, 2]
  have low := down_stays (H := (-2 : R)) (by grind)
  have high := down_stays (Std.le_refl (0 : R))
  have a := sum [-2, 0] _ nofun (by simp) ⟨_, low, _, high, rfl⟩
  have b := sum [-2, 0, -2] _ nofun (by simp) ⟨_, low, _, high, _, low, rfl⟩
  have c := sum [2, -2, 0] _ nofun (by simp) ⟨_, saturates, _, last_falls, _, last_rises, rfl⟩
  have d := sum [2, -2, 0, -2] _ nofun (by simp)
    ⟨_, saturates, _, last_falls, _, last_rises, _, last_falls, rfl⟩
  have congruent := minor_loops_are_congruent μ (-2) 0 [] [2]
  simp [magnetisation_eq, Spins.value, spins] at a b c d congruent
  clear claim sum low high
  grind

end AttnProof.Preisach
