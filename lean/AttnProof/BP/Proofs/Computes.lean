import AttnProof.BP.Proofs.Growth
import AttnProof.BP.Proofs.SoftEvidence

/-! # The value, the depth and the degree of a token of a circuit of sums and products -/
namespace AttnProof.BP.Circuit

variable {R : Type} [ExpLogField R]

/-- A token, its value, its depth, and its degree as a polynomial in the leaves. -/
inductive Computes (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R) :
    Nat → R → Nat → Nat → Prop
  | leaf {i : Nat} : i < circuit.leaves.length →
    Computes circuit graph soft i ((circuit.leaves.getD i .zero).softValue graph soft) 0 1
  | sum {i left right d e g h : Nat} {a b : R} : circuit.wire i = .gate .sum left right →
    Computes circuit graph soft left a d g → Computes circuit graph soft right b e h →
    Computes circuit graph soft i (a + b) (max d e + 1) (max g h)
  | product {i left right d e g h : Nat} {a b : R} : circuit.wire i = .gate .product left right →
    Computes circuit graph soft left a d g → Computes circuit graph soft right b e h →
    Computes circuit graph soft i (a * b) (max d e + 1) (g + h)

variable {circuit : Circuit} {graph : FactorGraph R} {soft : SoftEvidence R} {i depth degree : Nat}
  {value : R}

theorem Computes.degree_pos (computes : circuit.Computes graph soft i value depth degree) :
    1 ≤ degree := by
  induction computes <;> omega

theorem Computes.grows (computes : circuit.Computes graph soft i value depth degree) :
    circuit.Grows i (degree * (depth + 1)) := by
  induction computes with
  | leaf isLeaf => exact .leaf isLeaf (Nat.le_refl _)
  | @sum _ _ _ d e g h _ _ wired left _ first second =>
    have := left.degree_pos
    refine .gate (a := max g h * (max d e + 1)) (b := max g h * (max d e + 1)) wired
      (first.mono (Nat.mul_le_mul (by omega) (by omega)))
      (second.mono (Nat.mul_le_mul (by omega) (by omega))) ?_
    rw [Operation.grow, Nat.mul_succ _ (_ + 1)]
    omega
  | @product _ _ _ d e g h _ _ wired left _ first second =>
    have := left.degree_pos
    refine .gate (a := g * (max d e + 1)) (b := h * (max d e + 1)) wired
      (first.mono (Nat.mul_le_mul_left _ (by omega)))
      (second.mono (Nat.mul_le_mul_left _ (by omega))) ?_
    simp only [Operation.grow]
    rw [Nat.mul_succ (g + h), Nat.add_mul]
    omega

theorem Computes.reads (computes : circuit.Computes graph soft i value depth degree)
    (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg)
    (within : ∀ i < circuit.size, (circuit.wire i).Within circuit.size)
    (enough : depth ≤ circuit.depth) : circuit.reads hardAttention graph soft i = value := by
  rw [Circuit.reads, softPrompt, gateLayer_run_hard within,
    readToken_tokens _ _ computes.grows.lt_size]
  generalize circuit.depth = passes at enough
  induction computes generalizing passes with
  | leaf isLeaf =>
    clear enough
    induction passes with
    | zero => exact LogNumber.value_ofValue (Source.softValue_nonneg wellFormed nonneg _)
    | succ _ kept => rw [Nat.repeat, nextNumber_leaf (if_pos isLeaf), kept]
  | sum wired _ _ first second | product wired _ _ first second =>
    obtain _ | passes := passes
    · omega
    rw [Nat.repeat, nextNumber_gate wired, Operation.value_combine, first _ (by omega),
      second _ (by omega), Operation.apply]

end AttnProof.BP.Circuit
