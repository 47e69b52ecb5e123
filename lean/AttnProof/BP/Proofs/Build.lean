import AttnProof.BP.Proofs.Computes
import AttnProof.BP.Proofs.Variations

/-!
# What the programs that write gates cost and compute

Everything is said of the finished circuit, so what holds of a token stays true as gates are added.
-/
namespace AttnProof.BP
open Build

/-- The finished circuit, the numbers in its leaves, and the limits that it keeps to. -/
structure Frame (R : Type) where
  circuit : Circuit
  graph : FactorGraph R
  soft : SoftEvidence R
  states : Nat
  bits : Nat
  width : Nat
  maxDepth : Nat
  maxDegree : Nat
  zero_first : circuit.leaves[0]? = some .zero
  first_assigned : firstAssignment graph.sizes ∈ assignments graph.sizes
  few_states : ∀ v, graph.sizes.getD v 0 ≤ states
  states_pos : 0 < states
  enough_bits : states ≤ 2 ^ bits

namespace Frame

variable {R α β : Type} (c : Frame R)

/-- The most entries that a table has. -/
def entries : Nat := c.states ^ (c.width + 1)

/-- The leaves and the first `gates` gates are within the limit on growth. -/
def Tame (gates : Nat) : Prop :=
  ∀ i < c.circuit.leaves.length + gates, c.circuit.Grows i (c.maxDegree * (c.maxDepth + 1))

/-- If `program` is a stage in writing the circuit, it writes at most `cost` gates, all tame, and
its result satisfies `post`. -/
def Builds (program : Build α) (cost : Nat) (post : α → Prop) : Prop :=
  ∀ gates, let after := program.run c.circuit.leaves.length gates
    after.2.toList <+: c.circuit.gates → c.Tame gates.size →
      c.Tame after.2.size ∧ after.2.size ≤ gates.size + cost ∧ post after.1

variable {c} {program : Build α} {cost more d e g h : Nat} {p : α → Prop} {left right : Ref}
  {a b : R}

theorem Builds.pure {result : α} (holds : p result) : c.Builds (pure result) 0 p :=
  fun _ _ tame => ⟨tame, Nat.le_refl _, holds⟩

theorem Builds.bind {next : α → Build β} {q : β → Prop} (first : c.Builds program cost p)
    (second : ∀ result, p result → c.Builds (next result) more q) :
    c.Builds (program >>= next) (cost + more) q := fun gates final tame =>
  have ⟨tame, size, holds⟩ := first gates (((next _).appends _ _).trans final) tame
  have ⟨tame, larger, holds⟩ := second _ holds _ final tame
  ⟨tame, Nat.add_assoc .. ▸ Nat.le_trans larger (Nat.add_le_add_right size _), holds⟩

theorem Builds.map {f : α → β} {q : β → Prop} (builds : c.Builds program cost p)
    (holds : ∀ result, p result → q (f result)) :
    c.Builds (program >>= fun result => Pure.pure (f result)) cost q :=
  builds.bind fun result post => .pure (holds result post)

theorem Builds.cheaper (builds : c.Builds program cost p) (le : cost ≤ more) :
    c.Builds program more p := fun gates final tame =>
  have ⟨tame, size, holds⟩ := builds gates final tame
  ⟨tame, by omega, holds⟩

theorem Builds.imp {q : α → Prop} (builds : c.Builds program cost p)
    (weaker : ∀ result, p result → q result) : c.Builds program cost q := fun gates final tame =>
  have ⟨tame, size, holds⟩ := builds gates final tame
  ⟨tame, size, weaker _ holds⟩

variable [ExpLogField R]

def Holds (c : Frame R) (ref : Ref) (value : R) (depth degree : Nat) : Prop :=
  ∃ actual, c.circuit.Computes c.graph c.soft ref.token value ref.depth actual ∧
    ref.depth ≤ depth ∧ actual ≤ degree

def HoldsTable (c : Frame R) (table : TokenTable) (f : Assignment → R) (depth degree : Nat) :
    Prop :=
  ∀ x ∈ assignments c.graph.sizes, c.Holds (table x) (f x) depth degree

theorem Holds.mono (holds : c.Holds left a d g) (deeper : d ≤ e) (higher : g ≤ h) :
    c.Holds left a e h :=
  holds.imp fun _ ⟨computes, _, _⟩ => ⟨computes, by omega, by omega⟩

theorem HoldsTable.mono {table : TokenTable} {f : Assignment → R} (holds : c.HoldsTable table f d g)
    (deeper : d ≤ e) : c.HoldsTable table f e g :=
  fun x assigned => (holds x assigned).mono deeper (Nat.le_refl _)

theorem holds_leaf {i : Nat} {source : Source} (found : c.circuit.leaves[i]? = some source) :
    c.Holds ⟨i, 0⟩ (source.softValue c.graph c.soft) 0 1 := by
  have computes := Circuit.Computes.leaf (graph := c.graph) (soft := c.soft)
    (List.getElem?_eq_some_iff.mp found).1
  rw [List.getD_eq_getElem?_getD, found] at computes
  exact ⟨1, computes, Nat.le_refl _, Nat.le_refl _⟩

theorem builds_gate {operation : Operation} (shallow : d ≤ c.maxDepth) (low : g ≤ c.maxDegree)
    (holds : ∀ i, c.circuit.wire i = .gate operation left.token right.token →
      c.Holds ⟨i, max left.depth right.depth + 1⟩ a d g) :
    c.Builds (gate operation left right) 1 (c.Holds · a d g) := fun gates ⟨rest, final⟩ tame => by
  have holds := holds (c.circuit.leaves.length + gates.size)
    (Circuit.wire_eq_gate.mpr ⟨by omega, by simp [← final, gate]⟩)
  refine ⟨fun i inRange => ?_, by simp [gate], holds⟩
  by_cases old : i < c.circuit.leaves.length + gates.size
  · exact tame i old
  · obtain rfl : i = c.circuit.leaves.length + gates.size := by
      simp only [gate, Array.size_push] at inRange
      omega
    have ⟨_, computes, _, _⟩ := holds
    exact computes.grows.mono (Nat.mul_le_mul (by omega) (by omega))

theorem Holds.add (first : c.Holds left a d g) (second : c.Holds right b d g)
    (shallow : d + 1 ≤ c.maxDepth) (low : g ≤ c.maxDegree) :
    c.Builds (gate .sum left right) 1 (c.Holds · (a + b) (d + 1) g) :=
  have ⟨_, first, _, _⟩ := first
  have ⟨_, second, _, _⟩ := second
  builds_gate shallow low fun _ wired => ⟨_, .sum wired first second, by simp; omega, by omega⟩

theorem Holds.mul (first : c.Holds left a d g) (second : c.Holds right b d h)
    (shallow : d + 1 ≤ c.maxDepth) (low : g + h ≤ c.maxDegree) :
    c.Builds (gate .product left right) 1 (c.Holds · (a * b) (d + 1) (g + h)) :=
  have ⟨_, first, _, _⟩ := first
  have ⟨_, second, _, _⟩ := second
  builds_gate shallow low fun _ wired => ⟨_, .product wired first second, by simp; omega, by omega⟩

end Frame
end AttnProof.BP
