import AttnProof.Preisach.Proofs.GridCode
import AttnProof.Preisach.Proofs.Machines.Units
import AttnProof.Preisach.Proofs.ReturnPoint

/-! # One head and an MLP give the spins of any Ising sample -/
namespace AttnProof.Preisach
open GridCode Machines

/-- `preisach.generalises-ising` (summary, on the random-field Ising model).

On a finite grid of fields, one head serves for all samples with couplings J ≥ 0. For each sample,
a ReLU MLP of one hidden layer turns the head's value into all the spins, after every history. -/
theorem head_and_mlp_give_spins {R : Type} [OrderedField R] (grid : List R) :
    ∃ μ : Measure R R, μ.Proper ∧ μ.length ≤ grid.length * (grid.length + 1) ∧
      ∀ (n : Nat) (magnet : Magnet R (n + 1)), magnet.Ferromagnetic →
        ∃ (hidden : Nat) (mlp : MLP R (n + 1) hidden), ∀ u s, (∀ H ∈ u, H ∈ grid) →
          magnet.Ends u s → mlp.apply (fun _ => pal μ u) = s.value := by
  have ⟨bottom, below⟩ := exists_below grid
  have listed := relays_binary (gridRelays bottom grid)
  refine ⟨binary (gridRelays bottom grid), fun entry mem => ?_, ?_, fun n magnet ferro => ?_⟩
  · have : entry.1 ∈ gridRelays bottom grid := listed ▸ List.mem_map_of_mem mem
    exact of_decide_eq_true (List.mem_filter.mp this).2
  · rw [← List.length_map (·.1), listed]
    exact length_gridRelays bottom grid
  have ⟨units, writes⟩ := exists_lookup (K := {u : List R // ∀ H ∈ u, H ∈ grid})
    (fun c : Fin (n + 1) => if c = 0 then (2 : R) else 0) (number ·.1 (gridRelays bottom grid)) _
    (fun u => (magnet.final u.1).value) (fun _ _ => 0) (fun _ => number_lt _ _) fun u v same =>
      ⟨by rw [Magnet.final_stack ferro, same_stack below u.2 v.2 (agree_of_number same),
        ← Magnet.final_stack ferro], rfl⟩
  have ⟨hidden, mlp, applies⟩ := exists_mlp units
  refine ⟨hidden, mlp, fun u s onGrid ends => funext fun c => ?_⟩
  rw [applies, (Magnet.ends_iff ferro u).mp ends,
    writes ⟨u, onGrid⟩ _ 0 ?_ (Std.le_refl _) Lean.Grind.OrderedRing.zero_le_one,
    Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero]
  rw [dot, sum_fin_eq_single 0 fun _ other => by rw [if_neg other, Lean.Grind.Semiring.zero_mul],
    if_pos rfl, pal_binary, Lean.Grind.Semiring.add_zero]

end AttnProof.Preisach
