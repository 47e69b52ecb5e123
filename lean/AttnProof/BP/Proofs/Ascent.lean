import AttnProof.BP.Proofs.Descent

/-! # The pass up, and both passes together -/
namespace AttnProof.BP
open Build Lean.Grind TableTree

/-- The gates of the pass up, in units of the largest table. -/
def TableTree.upCost : TableTree → Nat
  | leaf _ => 0
  | join left right => left.upCost + right.upCost + 1
  | sum _ tree => tree.upCost + 1

theorem TableTree.costs (tree : TableTree) :
    tree.upCost + tree.downCost + 5 = 6 * tree.pieces.length + tree.summed.length := by
  induction tree <;> simp only [upCost, downCost, pieces, summed, List.length_append,
    List.length_cons, List.length_nil] <;> omega

namespace Frame

variable {R : Type} [ExpLogField R] {c : Frame R} {tree : TableTree}

/-- The circuit has a leaf for each entry of the tree's pieces. -/
def HasLeaves (c : Frame R) (tree : TableTree) : Prop :=
  ∀ piece ∈ tree.pieces, ∀ x ∈ assignments c.graph.sizes,
    piece.source c.graph.sizes x ∈ c.circuit.leaves

theorem builds_ascend (fits : tree.Fits c.graph.sizes.length c.width) (leaves : c.HasLeaves tree)
    (nodup : tree.indicators.Nodup) (shallow : tree.height * c.upStep ≤ c.maxDepth)
    (low : tree.pieces.length ≤ c.maxDegree) :
    c.Builds (tree.ascend c.graph.sizes c.circuit.leaves) (tree.upCost * c.entries) fun result =>
      c.HoldsTable result.1 (tree.value c.graph c.soft) (tree.height * c.upStep)
        tree.pieces.length ∧ c.Descends tree result.2 := by
  induction tree with
  | leaf piece =>
    have table := builds_tabulate (c := c) (d := 0) (g := 1)
      (body := fun x => pure ⟨c.circuit.leaves.idxOf (piece.source c.graph.sizes x), 0⟩) fits
      (leaf piece).value_dependsOn fun x assigned => Builds.pure (holds_leaf (by
        have present := List.idxOf_lt_length_of_mem (leaves piece (.head _) x assigned)
        rw [List.getElem?_eq_getElem present, List.getElem_idxOf]))
    exact Builds.cheaper (table.map fun _ holds =>
      ⟨holds.mono (Nat.zero_le _), descends_leaf fits holds⟩) (Nat.zero_le _)
  | sum v tree ih =>
    rw [height, Nat.succ_mul] at shallow ⊢
    have step : c.upStep = c.bits + 1 := rfl
    refine Builds.cheaper ((ih fits.1 leaves nodup (by omega) low).bind fun below
      ⟨holds, descends⟩ =>
      (builds_sumOut fits.declared tree.value_dependsOn (scope_perm_sum fits.2.1) fits.2.2
        (fun x assigned => Builds.pure (holds x assigned))
        (by rw [List.length_singleton]; omega) ⟨tree.pieces_pos, low⟩).map fun _ holds =>
          ⟨holds.mono (by rw [List.length_singleton]; omega), descends.sum fits.2.1⟩) ?_
    rw [upCost, Nat.succ_mul]
    omega
  | join left right first second =>
    rw [height, Nat.succ_mul] at shallow ⊢
    rw [pieces, List.length_append] at low ⊢
    have step : c.upStep = c.bits + 1 := rfl
    have leftLower := Nat.mul_le_mul_right c.upStep (Nat.le_max_left left.height right.height)
    have rightLower := Nat.mul_le_mul_right c.upStep (Nat.le_max_right left.height right.height)
    have apart := List.nodup_append.mp (indicators_join ▸ nodup)
    have leaves := List.forall_mem_append.mp leaves
    refine Builds.cheaper ((first fits.1 leaves.1 apart.1 (by omega) (by omega)).bind
      fun one ⟨ofLeft, toLeft⟩ => (second fits.2.1 leaves.2 apart.2.1 (by omega) (by omega)).bind
      fun other ⟨ofRight, toRight⟩ => (builds_tabulate fits.declared
        (join left right).value_dependsOn
        (HoldsOptional.times (first := some one.1) (ofLeft.mono leftLower) (ofRight.mono rightLower)
          (by omega) low)).map fun _ holds => ⟨holds.mono (by omega),
            toLeft.join toRight fits nodup (ofLeft.mono leftLower) (ofRight.mono rightLower)⟩) ?_
    have := pow_le_entries fits.2.2
    simp only [upCost, Nat.add_mul]
    omega

/-- What `TableTree.ofOrder` delivers: a tree whose value is the mass, whatever the evidence. -/
structure _root_.AttnProof.BP.TableTree.Totals (tree : TableTree) (graph : FactorGraph R)
    (width : Nat) : Prop where
  fits : tree.Fits graph.sizes.length width
  closed : tree.scope = []
  indicators : tree.indicators.Perm (List.range graph.sizes.length)
  mass : ∀ soft, tree.value graph soft (firstAssignment graph.sizes) = graph.softMass soft

theorem builds_passes (totals : tree.Totals c.graph c.width) (leaves : c.HasLeaves tree)
    (shallow : tree.height * c.upStep + tree.height * c.downStep < c.maxDepth)
    (low : tree.pieces.length ≤ c.maxDegree) :
    c.Builds (tree.passes c.graph.sizes c.circuit.leaves)
      (tree.upCost * c.entries + tree.downCost * c.entries) fun result =>
      c.Holds result.1 (c.graph.softMass c.soft) c.maxDepth c.maxDegree ∧
      ∃ output : Nat → Nat → Ref, result.2 = (List.range c.graph.sizes.length).map
          (fun v => (List.range (c.graph.sizes.getD v 0)).map (output v)) ∧
        ∀ v state, state < c.graph.sizes.getD v 0 →
          c.Holds (output v state) (c.graph.softMassAt c.soft v state) c.maxDepth c.maxDegree := by
  refine (builds_ascend totals.fits leaves (totals.indicators.nodup_iff.mpr List.nodup_range)
    (by omega) low).bind fun root ⟨table, descends⟩ =>
    (descends none (fun _ => 1) _ 0 rfl (fun _ _ _ _ => rfl) (Nat.le_refl _) shallow (by omega)).map
      fun outputs ⟨listed, holds⟩ =>
        ⟨totals.mass _ ▸ (table _ c.first_assigned).mono (by omega) low,
          fun v => (outputs.lookup v).getD default, rfl, fun v state inRange => ?_⟩
  have declared := lt_length_of_lt_getD inRange
  obtain ⟨output, mem, named⟩ := List.mem_map.mp
    (listed ▸ totals.indicators.mem_iff.mpr (List.mem_range.mpr declared))
  obtain ⟨row, found⟩ := Option.isSome_iff_exists.mp
    (List.lookup_isSome_iff (k := v).mpr ⟨output, mem, by simp [named]⟩)
  obtain ⟨front, back, rfl, _⟩ := List.lookup_eq_some_iff.mp found
  simpa only [found, Option.getD_some, totals.closed, sumVariables, Semiring.one_mul, totals.mass,
    FactorGraph.softMass_only declared] using holds (v, row) (by simp) state inRange

end Frame
end AttnProof.BP
