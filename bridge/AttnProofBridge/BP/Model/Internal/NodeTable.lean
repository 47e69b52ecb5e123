import AttnProof.BP.Proofs.Assignments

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
  nodes : Nat → Nat

def NodeTable.read (table : NodeTable) (x : Nat → Nat) : Nat := table.nodes (table.axes.index x)

def factorAxes (size : Nat → Nat) (scope : List Nat) : Axes :=
  scope.reverse.map fun v => (v, size v)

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
    index (x.getD · 0) (factorAxes (sizes.getD · 0) scope) = entryIndex sizes scope x := by
  rw [factorAxes, entryIndex, List.foldl_eq_foldr_reverse]
  induction scope.reverse <;> simp only [List.map, index, List.foldr, Nat.mul_eq, Nat.add_eq, *]

end AttnProof.Check.Internal.Wiring
