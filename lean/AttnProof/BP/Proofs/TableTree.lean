import AttnProof.BP.Proofs.Variations
import AttnProof.BP.Proofs.SoftEvidence
import AttnProof.BP.Spec.TableTree

/-! # The function that a tree of tables stands for, and the tree's measures -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {first second : List Nat} {v n width : Nat}

@[simp] theorem mem_mergeScopes : v ∈ mergeScopes first second ↔ v ∈ first ∨ v ∈ second := by
  induction first with
  | nil => simp [mergeScopes]
  | cons u first ih => rw [mergeScopes] at *; simp [ih, or_assoc]

theorem nodup_mergeScopes (nodup : second.Nodup) : (mergeScopes first second).Nodup := by
  induction first with
  | nil => exact nodup
  | cons u first ih =>
    show ((mergeScopes first second).insert u).Nodup
    by_cases mem : u ∈ mergeScopes first second
    · rwa [List.insert_of_mem mem]
    · rw [List.insert_of_not_mem mem]
      exact List.nodup_cons.mpr ⟨mem, ih⟩

theorem Piece.source_dependsOn (piece : Piece) (sizes : List Nat) :
    DependsOn (piece.source sizes) piece.scope := fun x y _ agree => by
  cases piece with
  | indicator v => exact congrArg (Source.indicator v) (agree v (.head _))
  | factor index vs =>
    exact congrArg (Source.entry index)
      (entryIndex_congr fun v mem => agree v (mem_mergeScopes.mpr (.inl mem)))

def Piece.variable? : Piece → Option Nat
  | .indicator v => some v
  | .factor .. => none

/-- The same weights, but that `v` is observed to be in `state`. -/
def SoftEvidence.only (soft : SoftEvidence R) (v state : Nat) : SoftEvidence R :=
  fun u other => if u = v ∧ other ≠ state then 0 else soft u other

namespace TableTree

def pieces : TableTree → List Piece
  | leaf piece => [piece]
  | join left right => left.pieces ++ right.pieces
  | sum _ tree => tree.pieces

def indicators (tree : TableTree) : List Nat := tree.pieces.filterMap Piece.variable?

def summed : TableTree → List Nat
  | leaf _ => []
  | join left right => left.summed ++ right.summed
  | sum v tree => v :: tree.summed

def height : TableTree → Nat
  | leaf _ => 0
  | join left right => max left.height right.height + 1
  | sum _ tree => tree.height + 1

def value (graph : FactorGraph R) (soft : SoftEvidence R) : TableTree → Assignment → R
  | leaf piece => fun x => (piece.source graph.sizes x).softValue graph soft
  | join left right => fun x => left.value graph soft x * right.value graph soft x
  | sum v tree => sumVariables graph.sizes [v] (tree.value graph soft)

/-- All variables are below `n`, each sum is over one that is there, and no table that is computed
or summed has more than `width + 1`. -/
def Fits (n width : Nat) : TableTree → Prop
  | leaf piece => ∀ v ∈ piece.scope, v < n
  | join left right =>
    left.Fits n width ∧ right.Fits n width ∧ (join left right).scope.length ≤ width + 1
  | sum v tree => tree.Fits n width ∧ v ∈ tree.scope ∧ tree.scope.length ≤ width + 1

variable {tree left right : TableTree} {graph : FactorGraph R} {soft : SoftEvidence R}

theorem mem_scope_join : v ∈ (join left right).scope ↔ v ∈ left.scope ∨ v ∈ right.scope :=
  mem_mergeScopes

theorem mem_scope_sum {u : Nat} : u ∈ (sum v tree).scope ↔ u ∈ tree.scope ∧ u ≠ v := by
  simp [scope]

theorem scope_nodup : ∀ tree : TableTree, tree.scope.Nodup
  | leaf (.indicator _) => by simp [scope, Piece.scope]
  | leaf (.factor ..) => nodup_mergeScopes .nil
  | join _ right => nodup_mergeScopes right.scope_nodup
  | sum _ tree => tree.scope_nodup.filter _

theorem scope_perm_sum (mem : v ∈ tree.scope) : tree.scope.Perm ((sum v tree).scope ++ [v]) := by
  refine .trans ((List.perm_ext_iff_of_nodup tree.scope_nodup
    (List.nodup_cons.mpr ⟨?_, scope_nodup _⟩)).mpr fun u => ?_)
    (List.perm_append_singleton _ _).symm
  · simp [mem_scope_sum]
  · grind [mem_scope_sum]

theorem pieces_pos (tree : TableTree) : 0 < tree.pieces.length := by
  induction tree <;> simp only [pieces, List.length_append, List.length_singleton] <;> omega

theorem height_lt (tree : TableTree) : tree.height < tree.pieces.length + tree.summed.length := by
  induction tree <;>
    simp only [height, pieces, summed, List.length_append, List.length_cons] <;> omega

theorem indicators_join : (join left right).indicators = left.indicators ++ right.indicators :=
  List.filterMap_append

theorem Fits.declared (fits : tree.Fits n width) : ∀ v ∈ tree.scope, v < n := by
  induction tree with
  | leaf => exact fits
  | join _ _ first second =>
    exact fun v mem => (mem_scope_join.mp mem).elim (first fits.1 v) (second fits.2.1 v)
  | sum _ _ ih => exact fun v mem => ih fits.1 v (mem_scope_sum.mp mem).1

theorem Fits.of_piece (fits : tree.Fits n width) (narrow : tree.scope.length ≤ width + 1) :
    ∀ piece ∈ tree.pieces, piece.scope.length ≤ width + 1 ∧ ∀ v ∈ piece.scope, v < n := by
  induction tree with
  | leaf => exact List.forall_mem_singleton.mpr ⟨narrow, fits⟩
  | join left right first second =>
    exact List.forall_mem_append.mpr
      ⟨first fits.1 (Nat.le_trans (left.scope_nodup.length_le_of_subset
        fun _ mem => mem_scope_join.mpr (.inl mem)) narrow),
      second fits.2.1 (Nat.le_trans (right.scope_nodup.length_le_of_subset
        fun _ mem => mem_scope_join.mpr (.inr mem)) narrow)⟩
  | sum _ _ ih => exact ih fits.1 fits.2.2

theorem value_dependsOn (tree : TableTree) : DependsOn (tree.value graph soft) tree.scope := by
  induction tree with
  | leaf piece =>
    exact fun x y same agree =>
      congrArg (Source.softValue graph soft) (piece.source_dependsOn _ x y same agree)
  | join _ _ first second =>
    exact (first.mono fun _ mem => mem_scope_join.mpr (.inl mem)).mul
      (second.mono fun _ mem => mem_scope_join.mpr (.inr mem))
  | sum v _ ih => exact ih.sumVariables fun u mem => by grind [mem_scope_sum]

theorem value_only {state : Nat} (absent : v ∉ tree.indicators) :
    tree.value graph (soft.only v state) = tree.value graph soft := by
  induction tree with
  | leaf piece =>
    cases piece with
    | factor => rfl
    | indicator u => exact funext fun _ => if_neg fun ⟨same, _⟩ => absent (same ▸ .head _)
  | join _ _ first second =>
    rw [indicators_join, List.mem_append, not_or] at absent
    simp only [value, first absent.1, second absent.2]
  | sum _ _ ih => simp only [value, ih absent]

end TableTree

theorem FactorGraph.softMass_only {graph : FactorGraph R} {soft : SoftEvidence R} {state : Nat}
    (declared : v < graph.sizes.length) :
    graph.softMass (soft.only v state) = graph.softMassAt soft v state :=
  sum_congr fun x assigned => by
    have found : x[v]? = some (x.getD v 0) := by simp [length_of_mem_assignments assigned, declared]
    simp only [found, Option.some.injEq, softWeight]
    split
    next same => exact congrArg _ (prod_congr fun u _ => if_neg fun ⟨eq, other⟩ =>
      other (eq ▸ same))
    next other =>
      obtain ⟨front, back, split⟩ := List.append_of_mem (List.mem_range.mpr declared)
      rw [split, prod_append, prod_cons, show soft.only v state v _ = 0 from if_pos ⟨rfl, other⟩]
      simp only [Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.mul_zero]

end AttnProof.BP
