import AttnProof.Preisach.Proofs.Machines.Heads
import AttnProof.Preisach.Proofs.Machines.Reduction

/-! # The layer's run in closed form, so that the checker need not sum over relays -/
namespace AttnProof.Check.Internal
open Preisach.Machines

variable {n k : Nat} (M : StackMachine n k) (start : Fin n) (word : List (Fin k))

def momentsFrom : Moment n k → (count : Nat) → List (Moment n k)
  | _, 0 => []
  | m, count + 1 => m :: momentsFrom (M.tick m) count

private theorem momentsFrom_eq (t count : Nat) :
    momentsFrom M (M.moment start word t) count =
      (List.range count).map fun i => M.moment start word (i + t) := by
  induction count generalizing t with
  | zero => rfl
  | succ count ih =>
    rw [momentsFrom, ← M.moment_succ, ih, List.range_succ_eq_map]
    simp [Nat.add_assoc, Nat.add_comm 1]

/-- The prompt and `count` more tokens. -/
def expectedTokens (count : Nat) : List (Vec Rat (n + 7)) :=
  prompt Rat start word ++
    (momentsFrom M (M.moment start word 1) count).map fun m => (M.slots Rat m).vec

/-- Both heads' values after the prompt, and after each of `count` more tokens. -/
def expectedValues (count : Nat) : List (List Rat) :=
  (momentsFrom M (M.moment start word 0) (count + 1)).map fun m =>
    [(code (M.stored m).left.head? : Rat), (code (M.stored m).right.head? : Rat)]

variable {count N : Nat}

theorem expectedTokens_eq (deep : word.length + (count + 1) / 2 ≤ N) :
    expectedTokens M start word count = (M.layer Rat).run N (prompt Rat start word) count := by
  rw [layer_run Rat M start word (by omega), expectedTokens, momentsFrom_eq, List.map_map]
  rfl

theorem expectedValues_eq (deep : word.length + (count + 1) / 2 ≤ N) :
    expectedValues M start word count = (List.range (count + 1)).map fun t =>
      (M.layer Rat).heads.map (·.value N ((M.layer Rat).run N (prompt Rat start word) t)) := by
  rw [expectedValues, momentsFrom_eq, List.map_map]
  refine List.map_congr_left fun t mem => ?_
  have := List.mem_range.mp mem
  have ⟨left, right, _⟩ := history_values Rat M start word (t := t) (N := N) (by omega)
  rw [layer_run Rat M start word (by omega), Function.comp, Nat.add_zero, M.stored_moment]
  exact List.cons_eq_cons.mpr ⟨left.symm, congrArg ([·]) right.symm⟩

/-- Each level is the first one, with its thresholds scaled. -/
theorem stackLevel_scaled (k d : Nat) :
    ((stackLevel k 0 : Preisach.Measure Rat Rat).map fun entry =>
      (⟨entry.1.α * scale k d, entry.1.β * scale k d⟩, entry.2)) = stackLevel (R := Rat) k d := by
  simp only [stackLevel, List.map_map, Function.comp_def, stackRelay, scale_succ, scale_zero]
  refine List.map_congr_left fun j _ => ?_
  congr 2 <;> grind

end AttnProof.Check.Internal
