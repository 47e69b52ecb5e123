import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Spec.Growth

/-! # What a bound on the growth gives, and that the sweep finds one -/
namespace AttnProof.BP.Circuit

variable {circuit : Circuit} {i a b growth : Nat}

theorem Grows.mono (grows : circuit.Grows i a) (le : a ≤ b) : circuit.Grows i b := by
  cases grows with
  | leaf isLeaf positive => exact .leaf isLeaf (by omega)
  | gate wired left right enough => exact .gate wired left right (by omega)

theorem Grows.pos (grows : circuit.Grows i a) : 1 ≤ a := by
  cases grows with
  | leaf _ positive => exact positive
  | @gate _ _ _ _ _ _ operation _ _ _ enough =>
    cases operation <;> simp only [Operation.grow] at enough <;> omega

theorem lt_size_of_gate {operation : Operation} {left right : Nat}
    (wired : circuit.wire i = .gate operation left right) : i < circuit.size := by
  have := (List.getElem?_eq_some_iff.mp (wire_eq_gate.mp wired).2).1
  unfold size
  omega

theorem Grows.lt_size (grows : circuit.Grows i a) : i < circuit.size := by
  cases grows with
  | leaf isLeaf => exact Nat.lt_add_right _ isLeaf
  | gate wired => exact lt_size_of_gate wired

theorem GrowthAtMost.within (bounded : circuit.GrowthAtMost growth) :
    ∀ i < circuit.size, (circuit.wire i).Within circuit.size := fun i inRange => by
  cases bounded i inRange with
  | leaf isLeaf => rw [(wire_eq_leaf inRange).mpr isLeaf]; trivial
  | gate wired left right => exact wired ▸ ⟨left.lt_size, right.lt_size⟩

theorem growthAtMost_of_growth? (found : circuit.growth? = some growth) :
    circuit.GrowthAtMost growth := by
  unfold growth? at found
  extract_lets step at found
  have sweep (rest : List (Operation × Nat × Nat)) (done : List _) (known final : Array Nat)
      (split : circuit.gates = done ++ rest)
      (sized : known.size = circuit.leaves.length + done.length)
      (right : ∀ i a, known[i]? = some a → circuit.Grows i a)
      (run : rest.foldlM step known = some final) :
      final.size = circuit.size ∧ ∀ i a, final[i]? = some a → circuit.Grows i a := by
    induction rest generalizing done known with
    | nil =>
      obtain rfl := Option.some.inj run
      exact ⟨by simp [size, split, sized], right⟩
    | cons gate rest ih =>
      obtain ⟨next, stepped, run⟩ := Option.bind_eq_some_iff.mp run
      simp only [step] at stepped
      split at stepped
      next a b first second =>
        obtain rfl := Option.some.inj stepped
        refine ih (done ++ [gate]) _ (by simp [split]) (by simp; omega) (fun i c got => ?_) run
        rw [Array.getElem?_push] at got
        split at got
        next last =>
          exact .gate (wire_eq_gate.mpr ⟨by omega, by simp [last, sized, split]⟩)
            (right _ _ first) (right _ _ second) (Nat.le_of_eq (Option.some.inj got))
        next => exact right i c got
      next => contradiction
  obtain ⟨final, run, rfl⟩ := Option.map_eq_some_iff.mp found
  have ⟨sized, right⟩ := sweep circuit.gates [] _ final rfl (by simp) (fun i a got => by
    rw [Array.getElem?_replicate] at got
    split at got
    next isLeaf => exact .leaf isLeaf (Nat.le_of_eq (Option.some.inj got))
    next => contradiction) run
  intro i inRange
  exact (right i final[i] (by simp)).mono (List.le_max?_getD_of_mem (by simp))

end AttnProof.BP.Circuit
