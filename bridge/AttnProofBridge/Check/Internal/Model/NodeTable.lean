import AttnProof.BP.Proofs.Assignments
import AttnProofBridge.Check.Internal.Model.Term
import AttnProofBridge.Check.Internal.SkipList

/-! # Tables whose entries are nodes of a circuit -/
namespace AttnProof.Check.Internal.Wiring
open BP

/-- Variables with their numbers of states. The first runs fastest through a table. -/
abbrev Axes := List (Nat × Nat)

def Axes.volume : Axes → Nat
  | [] => 1
  | (_, size) :: axes => (volume axes).mul size

/-- Where a table keeps the entry at which each variable `v` is in state `x v`. -/
def Axes.index (x : Nat → Nat) : Axes → Nat
  | [] => 0
  | (v, size) :: axes => ((index x axes).mul size).add (x v)

/-- The state of `v` at entry `i`. -/
def Axes.state : Axes → (i v : Nat) → Nat
  | [], _, _ => 0
  | (w, size) :: axes, i, v => bif w.beq v then i.mod size else state axes (i.div size) v

structure NodeTable where
  axes : Axes
  nodes : SkipList Nat

namespace NodeTable

def read (table : NodeTable) (x : Nat → Nat) : Nat :=
  (table.nodes.get? (table.axes.index x)).getD 0

def build (axes : Axes) (term : (Nat → Nat) → Term) (gates : Gates) : NodeTable × Gates :=
  let (nodes, gates) := emitAll (fun i => term (axes.state i)) [] gates axes.volume
  (⟨axes, .ofList nodes⟩, gates)

def multiply (a b : NodeTable) : Gates → NodeTable × Gates :=
  build (a.axes ++ b.axes.filter (· ∉ a.axes)) fun x =>
    .gate .product (.node (a.read x)) (.node (b.read x))

def sumOut (a : NodeTable) (v size : Nat) : Gates → NodeTable × Gates :=
  build (a.axes.filter (·.1 != v)) fun x => sumInPairs <|
    (List.range size).map fun state => .node (a.read fun w => bif w.beq v then state else x w)

end NodeTable

variable {axes : Axes} {x y : Nat → Nat}

theorem Axes.index_congr (agree : ∀ axis ∈ axes, x axis.1 = y axis.1) :
    axes.index x = axes.index y := by
  induction axes with
  | nil => rfl
  | cons axis axes ih => rw [index, index, agree _ (.head _), ih fun _ mem => agree _ (.tail _ mem)]

theorem Axes.state_index (fits : ∀ axis ∈ axes, x axis.1 < axis.2) :
    axes.index x < axes.volume ∧ ∀ axis ∈ axes, axes.state (axes.index x) axis.1 = x axis.1 := by
  induction axes with
  | nil => simp [index, volume]
  | cons axis axes ih =>
    have ⟨small, fits⟩ := List.forall_mem_cons.mp fits
    have ⟨below, decodes⟩ := ih fits
    have low : (index x axes * axis.2 + x axis.1).mod axis.2 = x axis.1 :=
      Nat.mul_add_mod_of_lt small
    have high : (index x axes * axis.2 + x axis.1).div axis.2 = index x axes :=
      Nat.div_eq_of_lt_le (by omega) (by rw [Nat.succ_mul]; omega)
    have := Nat.succ_mul .. ▸ Nat.mul_le_mul_right axis.2 below
    simp only [index, volume, state, Nat.mul_eq, Nat.add_eq, low, high, Bool.cond_eq_ite,
      Nat.beq_eq]
    exact ⟨by omega, fun other mem => by split <;> grind⟩

theorem Axes.index_reverse (sizes scope : List Nat) (x : Assignment) :
    index (x.getD · 0) (scope.reverse.map fun v => (v, sizes.getD v 0)) =
      entryIndex sizes scope x := by
  rw [entryIndex, List.foldl_eq_foldr_reverse]
  induction scope.reverse <;> simp only [List.map, index, List.foldr, Nat.mul_eq, Nat.add_eq, *]

namespace NodeTable

variable {R : Type} [ExpLogField R] {values : Nat → R} {sizes : List Nat} {gates : Gates}
  {a b : NodeTable} {f g : Assignment → R}

/-- The table's nodes have the values of `f`. -/
def Holds (table : NodeTable) (sizes : List Nat) (values : Nat → R) (f : Assignment → R) : Prop :=
  ∀ x ∈ assignments sizes,
    (∀ axis ∈ table.axes, x.getD axis.1 0 < axis.2) ∧ values (table.read (x.getD · 0)) = f x

theorem read_congr (agree : ∀ axis ∈ a.axes, x axis.1 = y axis.1) : a.read x = a.read y := by
  rw [read, read, Axes.index_congr agree]

theorem build_sound {term : (Nat → Nat) → Term} (zero : values 0 = 0)
    (obeyed : (build axes term gates).2.ObeyedBy values) : gates.ObeyedBy values ∧
      ∀ x, (∀ axis ∈ axes, x axis.1 < axis.2) → ∃ y : Nat → Nat,
        (∀ axis ∈ axes, y axis.1 = x axis.1) ∧
        values ((build axes term gates).1.read x) = (term y).value values := by
  have ⟨obeyed, all⟩ := emitAll_sound zero obeyed
  refine ⟨obeyed, fun x fits => ?_⟩
  have ⟨below, decodes⟩ := Axes.state_index fits
  have entry := congrArg (·[axes.index x]?) all
  simp only [List.map_nil, List.append_nil, List.getElem?_map, List.getElem?_range below,
    Option.map_some, Option.map_eq_some_iff] at entry
  obtain ⟨node, found, same⟩ := entry
  exact ⟨_, decodes, by simp only [build, read, SkipList.get?_ofList, found, Option.getD, same]⟩

theorem multiply_sound (zero : values 0 = 0) (obeyed : (a.multiply b gates).2.ObeyedBy values) :
    gates.ObeyedBy values ∧ (a.Holds sizes values f → b.Holds sizes values g →
      (a.multiply b gates).1.Holds sizes values fun x => f x * g x) := by
  refine (build_sound zero obeyed).imp_right fun entries left right x assigned => ?_
  have either {axis} : axis ∈ a.axes ++ b.axes.filter (· ∉ a.axes) ↔
      axis ∈ a.axes ∨ axis ∈ b.axes := by by_cases axis ∈ a.axes <;> simp [*]
  have fits axis mem :=
    (either.mp mem).elim ((left x assigned).1 axis) ((right x assigned).1 axis)
  obtain ⟨y, agree, entry⟩ := entries (x.getD · 0) fits
  refine ⟨fits, entry.trans ?_⟩
  rw [read_congr (y := (x.getD · 0)) fun _ mem => agree _ (either.mpr (.inl mem)),
    read_congr (x := y) (y := (x.getD · 0)) fun _ mem => agree _ (either.mpr (.inr mem))]
  simp only [Term.value, Operation.apply, (left x assigned).2, (right x assigned).2]

theorem sumOut_sound {v : Nat} (zero : values 0 = 0)
    (obeyed : (a.sumOut v (sizes.getD v 0) gates).2.ObeyedBy values) :
    gates.ObeyedBy values ∧ (a.Holds sizes values f →
      (a.sumOut v (sizes.getD v 0) gates).1.Holds sizes values fun x =>
        ∑ state ∈ List.range (sizes.getD v 0), f (x.set v state)) := by
  refine (build_sound zero obeyed).imp_right fun entries holds x assigned => ?_
  have fits axis (mem : axis ∈ a.axes.filter (·.1 != v)) :=
    (holds x assigned).1 axis (List.mem_filter.mp mem).1
  obtain ⟨y, agree, entry⟩ := entries (x.getD · 0) fits
  refine ⟨fits, entry.trans ?_⟩
  rw [value_sumInPairs zero, sum_map]
  refine sum_congr fun state mem => ?_
  have inRange := List.mem_range.mp mem
  rw [← (holds _ (set_mem_assignments assigned inRange)).2]
  refine congrArg values (read_congr fun axis mem => ?_)
  have := length_of_mem_assignments assigned
  have := agree axis
  simp only [List.mem_filter, mem, true_and, Bool.cond_eq_ite, Nat.beq_eq] at this ⊢
  clear entry entries fits agree obeyed holds
  grind

end NodeTable
end AttnProof.Check.Internal.Wiring
