import AttnProof.Preisach.Claims.Stack
import AttnProof.Preisach.Proofs.Shift

/-! # Smooth relays have the memory of hard ones, and lie between them -/
namespace AttnProof.Preisach
open Swings Extrema Lean.Grind

variable {R : Type} [OrderedField R] {L i j : Nat} {u : List R}

/-- `preisach.smooth` (not in the paper; bears on the layers' default relays).

Whatever order-keeping map gives the keys, the smooth operator ignores repeats, in-between samples
and closed inner loops. -/
theorem smooth_ignores_rate_and_loops (weights : Mat R L L) {key : R → R} (mono : KeepsOrder key) :
    RateIndependent (fun u => smoothPal weights (u.map key)) ∧
      IgnoresInnerLoops fun u => smoothPal weights (u.map key) :=
  have ⟨rate, loops, _⟩ := (factors_through_stack_iff fun u => smoothPal weights (u.map key)).mp
    ⟨fun s => smoothPal weights (s.map key), fun u => by
      simp only [smoothPal, smoothRelay, stack_map mono u]⟩
  ⟨rate, loops⟩

private theorem hard_as_swings (proper : j < i) {f : R → R} (mono : KeepsOrder f)
    (on : ∀ x ∈ u, OnLevel (f x)) : Shrinks true 0 ((stack u).map f) ∧
      hardRelay i j (u.map f) = swings (enclosed i j) true 0 ((stack u).map f) := by
  have shrinks := shrinks_stack mono (u := u) fun x mem =>
    have ⟨_, level⟩ := on x mem
    level ▸ OrderedRing.natCast_nonneg
  refine ⟨shrinks, ?_⟩
  rw [swings_levels proper shrinks (List.forall_mem_cons.mpr ⟨⟨0, Semiring.natCast_zero.symm⟩,
    List.forall_mem_map.mpr fun x mem => on x (mem_of_mem mem)⟩), if_pos OrderedRing.natCast_nonneg,
    hardRelay, state_stack, stack_map mono, ← state_stack, hardRelay]

/-- `preisach.smooth` (not in the paper; bears on the layers' default relays).

If every sample is a level, the smooth operator is the hard one. -/
theorem smooth_is_hard_on_levels (weights : Mat R L L) (on : ∀ x ∈ u, OnLevel x) :
    smoothPal weights u = pal (gridMeasure (fun level => (level.val : R)) weights) u := by
  simp only [smoothPal, overGrid, pal, gridMeasure, sum_flatMap, sum_map]
  refine sum_congr fun i _ => sum_congr fun j mem => ?_
  have same := (hard_as_swings (i := i) (j := j) (f := id)
    (of_decide_eq_true (List.mem_filter.mp mem).2) (fun _ _ => id) on).2
  rw [List.map_id, List.map_id] at same
  rw [smoothRelay, ← same, hardRelay]
  split <;> simp only [Semiring.mul_one, Semiring.mul_zero]

/-- `preisach.smooth` (not in the paper; bears on the layers' default relays).

A smooth relay lies between the hard one on the input rounded down to levels, and the hard one on
the input rounded up. So it is 0 or 1 wherever those two agree. -/
theorem smooth_lies_between_hard (proper : j < i) {down up : R → R} (downMono : KeepsOrder down)
    (upMono : KeepsOrder up) (on : ∀ x ∈ u, OnLevel (down x) ∧ OnLevel (up x))
    (around : ∀ x ∈ u, down x ≤ x ∧ x ≤ up x) :
    hardRelay i j (u.map down) ≤ smoothRelay i j u ∧
      smoothRelay i j u ≤ hardRelay i j (u.map up) := by
  have ⟨low, lowSum⟩ := hard_as_swings proper downMono fun x mem => (on x mem).1
  have ⟨high, highSum⟩ := hard_as_swings proper upMono fun x mem => (on x mem).2
  have middle := shrinks_stack (f := id) (u := u) (fun _ _ => id) fun x mem =>
    have ⟨_, level⟩ := (on x mem).1
    Std.le_trans (level ▸ OrderedRing.natCast_nonneg) (around x mem).1
  have under := swings_mono i j middle low fun x mem => (around x (mem_of_mem mem)).1
  have over := swings_mono i j high middle fun x mem => (around x (mem_of_mem mem)).2
  rw [List.map_id] at under over
  exact ⟨lowSum ▸ under, highSum ▸ over⟩

end AttnProof.Preisach
