import AttnProof.BP.Proofs.BuildTable
import AttnProof.BP.Proofs.TableTree
import AttnProof.BP.Spec.Compile

/-!
# The pass down

Whatever table is outside a subtree, the output for `v = state` is the sum, over the subtree's
scope, of that table times what the subtree would be if `v = state` were observed.
-/
namespace AttnProof.BP
open Build Lean.Grind TableTree

/-- The gates of the pass down, in units of the largest table. -/
def TableTree.downCost : TableTree → Nat
  | leaf _ => 1
  | join left right => left.downCost + right.downCost + 4
  | sum _ tree => tree.downCost

namespace Frame

variable {R : Type} [ExpLogField R] (c : Frame R)

/-- The passes that one level of the tree takes on the way up. -/
def upStep : Nat := c.bits + 1

/-- The passes that it takes on the way down. -/
def downStep : Nat := (c.width + 1) * c.upStep

/-- There is an entry for each of `variables`, and its outputs hold `f`, summed over `scope`. -/
def HoldsOutputs (variables scope : List Nat) (f : SoftEvidence R → Assignment → R)
    (outputs : List (Nat × (Nat → Ref))) : Prop :=
  outputs.map (·.1) = variables ∧ ∀ output ∈ outputs, ∀ state < c.graph.sizes.getD output.1 0,
    c.Holds (output.2 state) (sumVariables c.graph.sizes scope (f (c.soft.only output.1 state))
      (firstAssignment c.graph.sizes)) c.maxDepth c.maxDegree

def Descends (tree : TableTree) (descent : Descent) : Prop :=
  ∀ outside f d g, c.HoldsOptional f d g outside → DependsOn f tree.scope →
    tree.height * c.upStep ≤ d → d + tree.height * c.downStep < c.maxDepth →
    g + tree.pieces.length ≤ c.maxDegree →
    c.Builds (descent outside) (tree.downCost * c.entries)
      (c.HoldsOutputs tree.indicators tree.scope fun soft x => f x * tree.value c.graph soft x)

variable {c} {tree left right : TableTree} {descent : Descent} {table : TokenTable}

theorem HoldsOutputs.congr {variables scope other : List Nat} {outputs : List (Nat × (Nat → Ref))}
    {f k : SoftEvidence R → Assignment → R} (holds : c.HoldsOutputs variables scope f outputs)
    (same : ∀ v ∈ variables, ∀ state x,
      sumVariables c.graph.sizes other (k (c.soft.only v state)) x =
        sumVariables c.graph.sizes scope (f (c.soft.only v state)) x) :
    c.HoldsOutputs variables other k outputs :=
  ⟨holds.1, fun output mem state inRange =>
    same output.1 (holds.1 ▸ List.mem_map_of_mem mem) state _ ▸ holds.2 output mem state inRange⟩

theorem descends_leaf {piece : Piece} (declared : ∀ v ∈ piece.scope, v < c.graph.sizes.length)
    (holds : c.HoldsTable table ((leaf piece).value c.graph c.soft) 0 1) :
    c.Descends (leaf piece) (piece.descent c.graph.sizes table) := by
  intro outside f d g outer _ _ shallow low
  cases piece with
  | factor => exact (Builds.pure ⟨rfl, nofun⟩).cheaper (Nat.zero_le _)
  | indicator v =>
    have shallow : d + 1 ≤ c.maxDepth := by omega
    have rows := builds_forStates (count := c.graph.sizes.getD v 0) fun state inRange =>
      outer.times (holds.mono (Nat.zero_le _)) shallow low _
        (set_mem_assignments c.first_assigned inRange)
    refine Builds.cheaper (rows.map fun outputs each => ⟨rfl, List.forall_mem_singleton.mpr
      fun state inRange => ?_⟩) ?_
    · have each := (each state inRange).mono shallow low
      simp only [scope, Piece.scope, sumVariables, value, Piece.source, Source.softValue,
        getD_set_self c.first_assigned (declared v (.head _))] at each ⊢
      rw [sum_eq_single List.nodup_range (List.mem_range.mpr inRange)
        fun _ _ other => by rw [SoftEvidence.only, if_pos ⟨rfl, other⟩, Semiring.mul_zero]]
      rwa [SoftEvidence.only, if_neg fun both => both.2 rfl]
    · have := pow_le_entries (c := c) (count := 1) (by omega)
      have := c.few_states v
      simp only [downCost, Nat.pow_one] at *
      omega

theorem Descends.sum {v : Nat} (descends : c.Descends tree descent) (mem : v ∈ tree.scope) :
    c.Descends (.sum v tree) descent := by
  intro outside f d g outer depends deep shallow low
  rw [height, Nat.succ_mul] at deep shallow
  refine (descends outside f d g outer (depends.mono fun _ mem => (mem_scope_sum.mp mem).1)
    (by omega) (by omega) low).imp fun _ holds => holds.congr fun _ _ _ _ => ?_
  rw [sumVariables_perm (scope_perm_sum mem), sumVariables_append]
  congr 1
  exact funext fun _ => (sumVariables_mul_left (List.forall_mem_singleton.mpr
    (depends.ignores fun mem => (mem_scope_sum.mp mem).2 rfl))).symm

theorem Descends.into {sibling : TableTree} {parent : List Nat} {outside : Option TokenTable}
    {f : Assignment → R} {d g : Nat} (descends : c.Descends tree descent)
    (declared : ∀ v ∈ tree.scope, v < c.graph.sizes.length) (nodup : parent.Nodup)
    (narrow : parent.length ≤ c.width + 1) (joins : ∀ v,
    v ∈ parent ↔ v ∈ tree.scope ∨ v ∈ sibling.scope)
    (apart : ∀ v ∈ tree.indicators, v ∉ sibling.indicators)
    (beside : c.HoldsTable table (sibling.value c.graph c.soft) d sibling.pieces.length)
    (outer : c.HoldsOptional f d g outside) (depends : DependsOn f parent)
    (deep : tree.height * c.upStep ≤ d)
    (shallow : d + c.downStep + tree.height * c.downStep < c.maxDepth)
    (low : g + sibling.pieces.length + tree.pieces.length ≤ c.maxDegree) :
    c.Builds (descendInto c.graph.sizes parent tree.scope table descent outside)
      (c.entries * 2 + tree.downCost * c.entries) (c.HoldsOutputs tree.indicators parent
        fun soft x => f x * (tree.value c.graph soft x * sibling.value c.graph soft x)) := by
  have split : parent.Perm (tree.scope ++ parent.filter (· ∉ tree.scope)) :=
    (List.perm_ext_iff_of_nodup nodup (List.nodup_append.mpr
      ⟨tree.scope_nodup, nodup.filter _, by grind⟩)).mpr fun v => by have := joins v; grind
  have both := depends.mul ((sibling.value_dependsOn (graph := c.graph) (soft := c.soft)).mono
    fun v mem => (joins v).mpr (.inr mem))
  have steps : 1 + (parent.filter (· ∉ tree.scope)).length * c.bits ≤ c.downStep := by
    have := Nat.mul_le_mul_right c.bits
      (Nat.le_trans (List.length_filter_le (· ∉ tree.scope) parent) narrow)
    rw [downStep, upStep, Nat.mul_succ]
    omega
  have := sibling.pieces_pos
  refine (builds_sumOut declared both split narrow (outer.times beside (by omega) (by omega))
    (by omega) (by omega)).bind fun message holds => (descends (some message) _ _ _ holds
      (both.sumVariables fun v mem => (List.mem_append.mp (split.subset mem)).symm)
      (by omega) (by omega) low).imp fun _ holds => holds.congr fun v mem state x => ?_
  rw [sumVariables_perm split, sumVariables_append, value_only (apart v mem)]
  congr 1
  funext y
  rw [← sumVariables_mul_right fun u mem =>
    tree.value_dependsOn.ignores (of_decide_eq_true (List.mem_filter.mp mem).2)]
  simp only [Semiring.mul_assoc, CommSemiring.mul_comm (tree.value _ _ _)]

theorem Descends.join {first second : TokenTable × Descent} (toLeft : c.Descends left first.2)
    (toRight : c.Descends right second.2)
    (fits : (TableTree.join left right).Fits c.graph.sizes.length c.width)
    (nodup : (TableTree.join left right).indicators.Nodup)
    (ofLeft : c.HoldsTable first.1 (left.value c.graph c.soft)
      (max left.height right.height * c.upStep) left.pieces.length)
    (ofRight : c.HoldsTable second.1 (right.value c.graph c.soft)
      (max left.height right.height * c.upStep) right.pieces.length) :
    c.Descends (.join left right) (fun outside => do
      let scope := (TableTree.join left right).scope
      let ofLeft ← descendInto c.graph.sizes scope left.scope second.1 first.2 outside
      let ofRight ← descendInto c.graph.sizes scope right.scope first.1 second.2 outside
      pure (ofLeft ++ ofRight)) := by
  intro outside f d g outer depends deep shallow low
  rw [height, Nat.succ_mul] at deep shallow
  rw [pieces, List.length_append] at low
  rw [indicators_join] at nodup ⊢
  have apart := (List.nodup_append.mp nodup).2.2
  have lower (step : Nat) := And.intro
    (Nat.mul_le_mul_right step (Nat.le_max_left left.height right.height))
    (Nat.mul_le_mul_right step (Nat.le_max_right left.height right.height))
  have := lower c.upStep
  have := lower c.downStep
  have one := toLeft.into fits.1.declared (scope_nodup _) fits.2.2 (fun _ => mem_scope_join)
    (fun v mem other => apart v mem v other rfl) (ofRight.mono (by omega)) outer depends
    (by omega) (by omega) (by omega)
  have other := toRight.into fits.2.1.declared (scope_nodup _) fits.2.2
    (fun _ => mem_scope_join.trans or_comm) (fun v mem other => apart v other v mem rfl)
    (ofLeft.mono (by omega)) outer depends (by omega) (by omega) (by omega)
  simp only [CommSemiring.mul_comm (right.value _ _ _)] at other
  refine Builds.cheaper (one.bind fun _ front => other.map fun _ back =>
    ⟨by rw [List.map_append, front.1, back.1], List.forall_mem_append.mpr ⟨front.2, back.2⟩⟩) ?_
  simp only [downCost, Nat.add_mul]
  omega

end Frame
end AttnProof.BP
