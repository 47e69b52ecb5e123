import AttnProof.BP.Proofs.SoftValue
import AttnProofBridge.BP.Model.Internal.NodeTable

/-!
# A hint that says where everything is in a prompt

With it every check is local, so the kernel carries no state from one gate to the next. Its parts
are functions, which compiled code backs by arrays and the kernel by long numerals.
-/
namespace AttnProof.Check.Internal.Wiring
open BP

structure Layout where
  /-- The number of tokens. -/
  size : Nat
  /-- The `leafCode` or `gateCode` of each token, in three columns. -/
  (kind left right : Nat → Nat)
  depth : Nat → Nat
  /-- The tokens that hold the table of each step. -/
  table : Nat → NodeTable

abbrev Gate := Operation × Nat × Nat

def gateCode : Gate → Nat × Nat × Nat
  | (.sum, a, b) => (0, a, b)
  | (.product, a, b) => (1, a, b)
  | (.quotient, a, b) => (2, a, b)

def leafCode : BP.Source → Nat × Nat × Nat
  | .zero => (3, 0, 0)
  | .indicator v state => (4, v, state)
  | .entry f i => (5, f, i)

/-- Token `i` exists, and has this code. -/
def Layout.has (layout : Layout) (i : Nat) : Nat × Nat × Nat → Bool
  | (kind, a, b) =>
    i.blt layout.size &&
      ((layout.kind i).beq kind && ((layout.left i).beq a && (layout.right i).beq b))

def allFrom {α : Type} (test : Nat → α → Bool) (first : Nat) : List α → Bool
  | [] => true
  | item :: rest => test first item && allFrom test first.succ rest

/-- The layout has the circuit's codes, every gate points back, and the passes suffice for it. -/
def Layout.describes (layout : Layout) (circuit : Circuit) : Bool :=
  let fits i code := layout.has i code && (layout.depth i).ble circuit.depth
  let below a i := a.blt i && (layout.depth a).blt (layout.depth i)
  layout.size.beq circuit.size && layout.has 0 (leafCode .zero) &&
    allFrom (fun i leaf => fits i (leafCode leaf)) 0 circuit.leaves &&
    allFrom (fun i gate => fits i (gateCode gate) && (below gate.2.1 i && below gate.2.2 i))
      circuit.leaves.length circuit.gates

theorem allFrom_sound {α : Type} {test : Nat → α → Bool} {first i : Nat} {items : List α} {item : α}
    (all : allFrom test first items) (found : items[i]? = some item) : test (first + i) item := by
  induction items generalizing first i with
  | nil => contradiction
  | cons head rest ih =>
    rw [allFrom, Bool.and_eq_true] at all
    cases i with
    | zero => exact Option.some.inj found ▸ all.1
    | succ i => exact Nat.succ_add_eq_add_succ .. ▸ ih all.2 found

variable {R : Type} [ExpLogField R] {layout : Layout} {circuit : Circuit}

theorem Layout.has_iff {i : Nat} {code : Nat × Nat × Nat} :
    layout.has i code ↔
      i < layout.size ∧ (layout.kind i, layout.left i, layout.right i) = code := by
  simp [has, Prod.ext_iff]

/-- Each token has the value that its code says. -/
structure Layout.Means (layout : Layout) (graph : FactorGraph R) (soft : SoftEvidence R)
    (values : Nat → R) : Prop where
  zero : values 0 = 0
  leaf {i source} : layout.has i (leafCode source) → values i = source.softValue graph soft
  gate {i operation a b} : layout.has i (gateCode (operation, a, b)) →
    values i = operation.apply (values a) (values b)

section Described
variable (described : layout.describes circuit)
include described

theorem Layout.size_eq : layout.size = circuit.size := by
  simp only [describes, Bool.and_eq_true, Nat.beq_eq] at described
  exact described.1.1.1

theorem Layout.of_leaf {i : Nat} (isLeaf : i < circuit.leaves.length) :
    layout.has i (leafCode (circuit.leaves.getD i .zero)) ∧ layout.depth i ≤ circuit.depth := by
  simp only [describes, Bool.and_eq_true] at described
  simpa [isLeaf] using allFrom_sound described.1.2 (List.getElem?_eq_getElem isLeaf)

theorem Layout.of_gate {i a b : Nat} {operation : Operation}
    (wired : circuit.wire i = .gate operation a b) :
    (layout.has i (gateCode (operation, a, b)) ∧ layout.depth i ≤ circuit.depth) ∧
      (a < i ∧ layout.depth a < layout.depth i) ∧ b < i ∧ layout.depth b < layout.depth i := by
  simp only [describes, Bool.and_eq_true] at described
  have ⟨late, found⟩ := Circuit.wire_eq_gate.mp wired
  simpa [Nat.add_sub_cancel' late] using allFrom_sound described.2 found

theorem Layout.pointsBack : circuit.PointsBack := fun _ _ _ _ wired =>
  have ⟨_, a, b⟩ := of_gate described wired
  ⟨a.1, b.1⟩

theorem Layout.reads_eq {graph : FactorGraph R} {soft : SoftEvidence R} {i : Nat}
    (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg) (inRange : i < circuit.size) :
    circuit.reads hardAttention graph soft i = circuit.softValue graph soft i := by
  have back := pointsBack described
  refine Circuit.reads_of_hasSoftValues (depths := layout.depth) wellFormed nonneg back.within
    back.hasSoftValues (fun _ _ _ _ wired => (of_gate described wired).2.imp (·.2) (·.2)) inRange ?_
  cases wired : circuit.wire i with
  | leaf => exact (of_leaf described ((Circuit.wire_eq_leaf inRange).mp wired)).2
  | gate => exact (of_gate described wired).1.2

theorem Layout.means (graph : FactorGraph R) (soft : SoftEvidence R) :
    layout.Means graph soft (circuit.softValue graph soft) := by
  have obeys := (pointsBack described).hasSoftValues (graph := graph) (soft := soft)
  have either {i code} (has : layout.has i code) :
      (∃ source, leafCode source = code ∧
        circuit.softValue graph soft i = source.softValue graph soft) ∨
      ∃ operation a b,
        gateCode (operation, a, b) = code ∧ circuit.wire i = .gate operation a b := by
    obtain ⟨inRange, rfl⟩ := has_iff.mp has
    cases wired : circuit.wire i with
    | leaf =>
      have isLeaf := (Circuit.wire_eq_leaf (size_eq described ▸ inRange)).mp wired
      exact .inl ⟨_, (has_iff.mp (of_leaf described isLeaf).1).2.symm, obeys.leaf i isLeaf⟩
    | gate => exact .inr ⟨_, _, _, (has_iff.mp (of_gate described wired).1.1).2.symm, rfl⟩
  have leaf {i source} (has : layout.has i (leafCode source)) :
      circuit.softValue graph soft i = source.softValue graph soft := by
    obtain ⟨other, same, value⟩ | ⟨operation, _, _, same, _⟩ := either has
    · cases other <;> cases source <;> cases same <;> exact value
    · cases operation <;> cases source <;> cases same
  refine ⟨leaf (source := .zero) ?_, leaf, fun {i operation a b} has => ?_⟩
  · simp only [describes, Bool.and_eq_true] at described
    exact described.1.1.2
  obtain ⟨source, same, _⟩ | ⟨other, _, _, same, wired⟩ := either has
  · cases operation <;> cases source <;> cases same
  · cases other <;> cases operation <;> cases same <;> exact obeys.gate _ _ _ _ wired

end Described
end AttnProof.Check.Internal.Wiring
