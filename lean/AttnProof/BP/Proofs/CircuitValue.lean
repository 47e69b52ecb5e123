import AttnProof.BP.Proofs.GatePass
import AttnProof.BP.Spec.Circuit

/-!
# After enough hard-attention passes, each token holds its arithmetic value

`Circuit.readToken_of_hasValues` takes any values and depths that obey the gates, as a checker would
supply them. `Circuit.value` gives those of a circuit without cycles.
-/
namespace AttnProof.BP

variable {R : Type}

/-- The number that a leaf stands for. -/
def Source.value [OrderedField R] (graph : FactorGraph R) (evidence : Evidence) : Source → R
  | .zero => 0
  | .indicator v state => if ∀ seen ∈ evidence, seen.1 = v → seen.2 = state then 1 else 0
  | .entry factor index => (graph.factors.getD factor ⟨[], []⟩).entries.getD index 0

/-- What holds of zero and of every entry holds of any lookup, in range or not. -/
theorem FactorGraph.forall_lookups [OrderedField R] (graph : FactorGraph R) {P : R → Prop}
    (zero : P 0) (entries : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries, P entry)
    (factor index : Nat) : P ((graph.factors.getD factor ⟨[], []⟩).entries.getD index 0) := by
  simp only [List.getD_eq_getElem?_getD]
  cases table : graph.factors[factor]? with
  | none => exact zero
  | some found =>
    cases entry : found.entries[index]? with
    | none => simpa [entry] using zero
    | some _ =>
      simpa [entry] using entries _ (List.mem_of_getElem? table) _ (List.mem_of_getElem? entry)

variable [ExpLogField R] {graph : FactorGraph R} {evidence : Evidence}

theorem Source.value_number (wellFormed : graph.WellFormed) (source : Source) :
    (source.number graph evidence).value = source.value graph evidence := by
  cases source with
  | zero => rfl
  | indicator v state => simp only [number, LogNumber.value, value, exp_zero, decide_eq_true_eq]
  | entry factor index =>
    have nonneg := graph.forall_lookups (P := (0 ≤ ·)) (Std.le_refl _)
      (fun factor mem => (wellFormed factor mem).2.2) factor index
    simp only [number, value]
    generalize (graph.factors.getD factor ⟨[], []⟩).entries.getD index 0 = entry at *
    split
    · simp [LogNumber.value, *]
    · exact exp_log (by grind)

theorem readToken_tokens {n i : Nat} (wires : Nat → Wire) (numbers : Nat → LogNumber R)
    (inRange : i < n) : readToken (tokens n wires numbers) i = (numbers i).value := by
  simp only [readToken, inRange, tokens, token_slots, LogNumber.value, flagOf, ↓reduceDIte]
  grind

namespace Circuit

variable {circuit : Circuit} {i left right : Nat} {operation : Operation}

theorem wire_eq_gate : circuit.wire i = .gate operation left right ↔
    circuit.leaves.length ≤ i ∧
      circuit.gates[i - circuit.leaves.length]? = some (operation, left, right) := by
  grind [wire]

theorem wire_eq_leaf (inRange : i < circuit.size) :
    circuit.wire i = .leaf ↔ i < circuit.leaves.length := by
  unfold wire
  split
  · simp [*]
  · rw [List.getElem?_eq_getElem (by grind [size])]
    simp [*]

/-- `values` gives each leaf its number, and each gate the result of its operation. -/
structure HasValues (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence)
    (values : Nat → R) : Prop where
  leaf : ∀ i < circuit.leaves.length, values i = (circuit.leaves.getD i .zero).value graph evidence
  gate : ∀ i operation left right, circuit.wire i = .gate operation left right →
    values i = operation.apply (values left) (values right)

/-- `depths` puts each gate deeper than its operands. -/
def HasDepths (circuit : Circuit) (depths : Nat → Nat) : Prop :=
  ∀ i operation left right, circuit.wire i = .gate operation left right →
    depths left < depths i ∧ depths right < depths i

theorem readToken_of_hasValues {values : Nat → R} {depths : Nat → Nat} {passes : Nat}
    (wellFormed : graph.WellFormed)
    (within : ∀ i < circuit.size, (circuit.wire i).Within circuit.size)
    (obeys : circuit.HasValues graph evidence values) (layered : circuit.HasDepths depths)
    (inRange : i < circuit.size) (enough : depths i ≤ passes) :
    readToken (gateLayer.run hardAttention passes (circuit.prompt graph evidence)) i =
      values i := by
  rw [prompt, gateLayer_run_hard within, readToken_tokens _ _ inRange]
  induction passes generalizing i with
  | zero =>
    cases wired : circuit.wire i with
    | leaf =>
      rw [obeys.leaf i ((wire_eq_leaf inRange).mp wired)]
      exact Source.value_number wellFormed _
    | gate => have := layered _ _ _ _ wired; omega
  | succ passes ih =>
    cases wired : circuit.wire i with
    | leaf =>
      rw [obeys.leaf i ((wire_eq_leaf inRange).mp wired), ← Source.value_number wellFormed]
      generalize passes + 1 = count
      induction count with
      | zero => rfl
      | succ _ kept => rw [Nat.repeat, nextNumber_leaf wired, kept]
    | gate operation left right =>
      have := layered _ _ _ _ wired
      have operands : (Wire.gate operation left right).Within circuit.size :=
        wired ▸ within i inRange
      rw [Nat.repeat, nextNumber_gate wired, Operation.value_combine, ih operands.1 (by omega),
        ih operands.2 (by omega), obeys.gate _ _ _ _ wired]

/-- Every gate points only at earlier tokens. -/
def PointsBack (circuit : Circuit) : Prop :=
  ∀ i operation left right, circuit.wire i = .gate operation left right → left < i ∧ right < i

theorem PointsBack.within (back : circuit.PointsBack) :
    ∀ i < circuit.size, (circuit.wire i).Within circuit.size := fun i inRange => by
  cases wired : circuit.wire i with
  | leaf => trivial
  | gate => have := back _ _ _ _ wired; exact ⟨by omega, by omega⟩

/-- The arithmetic value of token `i`. -/
def value (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence) (i : Nat) : R :=
  match circuit.wire i with
  | .leaf => (circuit.leaves.getD i .zero).value graph evidence
  | .gate operation left right =>
    if left < i ∧ right < i then
      operation.apply (circuit.value graph evidence left) (circuit.value graph evidence right)
    else 0

theorem PointsBack.hasValues (back : circuit.PointsBack) :
    circuit.HasValues graph evidence (circuit.value graph evidence) where
  leaf i isLeaf := by rw [value, wire, if_pos isLeaf]
  gate i _ _ _ wired := by
    rw [value, wired]
    exact if_pos (back _ _ _ _ wired)

/-- If the output tokens of `v` read as `f 0, f 1, …`, the answers are these, normalised. -/
theorem answer_of_outputs {k hidden : Nat} {layer : Layer R 14 k hidden}
    {rule : Attention R circuit.size} {v state states : Nat} {f : Nat → R}
    (reads : (circuit.outputs.getD v []).map
      (readToken (layer.run rule circuit.depth (circuit.prompt graph evidence))) =
        (List.range states).map f) (declared : state < states) :
    circuit.answer layer rule graph evidence v state = f state / sumOver (List.range states) f := by
  have total := congrArg (sumOver · id) reads
  have term := congrArg (·[state]?) reads
  simp only [sum_map, id] at total
  simp only [List.getElem?_map, List.getElem?_range declared, Option.map_some,
    Option.map_eq_some_iff] at term
  obtain ⟨token, found, read⟩ := term
  rw [answer, total, List.getD_eq_getElem?_getD (i := state), found, Option.getD_some, read]

end Circuit
end AttnProof.BP
