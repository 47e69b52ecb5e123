import AttnProof.BP.Proofs.RoundedCircuit
import AttnProof.BP.Proofs.RoundedMarginal
import AttnProof.Foundation.Float.Operations

/-!
# Inference never subtracts, so its rounding errors stay small

These theorems are about evaluating the sums and products directly, and not through the layer.
-/
namespace AttnProof.BP
open Lean.Grind

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

In Lean's model of IEEE 754, a finite sum, product or quotient of finite floats is within
2^(−53) of the exact one in relative terms, plus 2^(−1075). -/
theorem float_operations_round {x y : Float} (left : x.isFinite) (right : y.isFinite) :
    ((x + y).isFinite → binary64.Rounds (floatValue x + floatValue y) (floatValue (x + y))) ∧
    ((x * y).isFinite → binary64.Rounds (floatValue x * floatValue y) (floatValue (x * y))) ∧
    (floatValue y ≠ 0 → (x / y).isFinite →
      binary64.Rounds (floatValue x / floatValue y) (floatValue (x / y))) :=
  have left := Ieee.canonical_unpack left
  have right := Ieee.canonical_unpack right
  ⟨(Ieee.near_add left right).packed, (Ieee.near_mul left right).packed,
    fun nonzero => (Ieee.near_div left right nonzero).packed⟩

section
variable {R : Type} [OrderedField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {p : Precision R} {masses : Nat → Expression R} {numbers : Nat → R} {v state count : Nat}
  {scale sum answer : R}

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

A sum of n terms, in any order, adds at most n − 1 roundings to any of them. -/
theorem any_order_adds_few_roundings {e : Expression R} {terms : List (Expression R)}
    (order : e.SumOf terms) (few : ∀ term ∈ terms, term.roundings ≤ count) :
    e.value = ∑ term ∈ terms, term.value ∧ e.roundings ≤ count + (terms.length - 1) :=
  ⟨order.value_eq, by have := order.roundings_lt few; omega⟩

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

Let any expressions give the masses of the states of `v`, and another their `total`. If that comes
out well above what underflow can have moved, then the evidence is possible, and each computed
marginal is within `roundingErrorBound` of the posterior. -/
theorem rounded_marginal_is_close {total : Expression R} {computed : R} (valid : p.Nonneg)
    (exact : graph.HasMasses soft v masses scale) (inRange : state < graph.sizes.getD v 0)
    (run : ∀ s < graph.sizes.getD v 0, (masses s).roundings ≤ count ∧
      (masses s).Yields p (numbers s))
    (ofTotal : total.Nonneg ∧ total.value = scale * graph.softMass soft ∧ total.roundings ≤ count ∧
      total.Yields p computed)
    (normalises : Normalises p p numbers (graph.sizes.getD v 0) state sum answer)
    (few : 10 * (((count + graph.sizes.getD v 0 : Nat) : R) * p.relative) ≤ 1)
    (safe : 10 * (p.underflow * jointSensitivity p.underflow masses (graph.sizes.getD v 0) total) <
      computed) :
    graph.softMass soft ≠ 0 ∧
    abs (answer - graph.softPosterior soft v state) ≤
      roundingErrorBound p count (graph.sizes.getD v 0)
      (p.underflow * jointSensitivity p.underflow masses (graph.sizes.getD v 0) total / computed) :=
  exact.close valid inRange run ofTotal normalises few safe

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

If nothing underflows before the last division, the bound holds however rare the evidence is. -/
theorem marginal_in_range_is_close (valid : p.Nonneg) (exact : graph.HasMasses soft v masses scale)
    (inRange : state < graph.sizes.getD v 0) (positive : 0 < sum)
    (run : ∀ s < graph.sizes.getD v 0,
      (masses s).roundings ≤ count ∧ (masses s).Yields p.inRange (numbers s))
    (normalises : Normalises p.inRange p numbers (graph.sizes.getD v 0) state sum answer)
    (few : 10 * (((count + graph.sizes.getD v 0 : Nat) : R) * p.relative) ≤ 1) :
    abs (answer - graph.softPosterior soft v state) ≤
      roundingErrorBound p count (graph.sizes.getD v 0) 0 := by
  obtain ⟨_, _, steps, ofPart, ofWhole, le, share⟩ := graph.enveloped_total (lost := 0)
    valid.inRange inRange exact.positive
    (fun s mem => exact.enveloped valid.inRange mem (run s mem))
    (by simp only [Precision.inRange, Semiring.zero_mul, sum_const, Semiring.mul_zero,
      Semiring.add_zero]; exact Std.le_refl _) normalises
  have close := ofPart.share (exposure := 0) valid.inRange ofWhole le (steps ▸ few) positive
    (by rw [Semiring.zero_mul]; exact Std.le_refl _) normalises.2
  simpa only [share, roundingErrorBound, steps, Semiring.mul_zero, Precision.inRange] using close

end

variable {R : Type} [ExpLogField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {p : Precision R} {numbers : Nat → R} {v state : Nat} {sum answer : R}

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

The circuit of `bp.efficient` has such expressions. With n variables, m tables, and leaves that are
rounded `entering` times, no term is rounded more than (n + m) (`layerBound` + `entering`) times. -/
theorem compiled_circuit_rounds_little {order : List Nat} {states entering : Nat}
    (compilable : Compilable graph.shape order states) (wellFormed : graph.WellFormed)
    (nonneg : soft.Nonneg) (valid : p.Nonneg) (inRange : state < graph.sizes.getD v 0) :
    let compiled := compile graph.shape order
    let circuit := compiled.circuit
    let count := (graph.shape.1.length + graph.shape.2.length) *
      (layerBound graph.shape order states + entering)
    let token := circuit.expression graph soft entering circuit.depth
    let lost := p.underflow * jointSensitivity p.underflow (fun s => token (circuit.output v s))
      (graph.sizes.getD v 0) (token compiled.total)
    circuit.RoundedRun graph soft p entering numbers →
    Normalises p p (fun s => numbers (circuit.output v s)) (graph.sizes.getD v 0) state sum answer →
    10 * (((count + graph.sizes.getD v 0 : Nat) : R) * p.relative) ≤ 1 →
    10 * lost < numbers compiled.total →
    abs (answer - graph.softPosterior soft v state) ≤
      roundingErrorBound p count (graph.sizes.getD v 0) (lost / numbers compiled.total) := by
  intro _ _ _ _ _ run normalises few safe
  have ⟨total, outputs⟩ := compilable.expresses wellFormed nonneg entering
  exact (rounded_marginal_is_close (scale := 1) valid
    ⟨OrderedRing.zero_lt_one, fun s mem => (outputs v s mem).nonneg,
      fun s mem => (outputs v s mem).value.trans (Semiring.one_mul _).symm⟩ inRange
    (fun s mem => ⟨(outputs v s mem).few, (outputs v s mem).yields p numbers run⟩)
    ⟨total.nonneg, total.value.trans (Semiring.one_mul _).symm, total.few,
      total.yields p numbers run⟩ normalises few safe).2

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

Evidence whose weights are at most 1 only lowers a token's sensitivity, so it may be computed once,
with nothing observed. -/
theorem evidence_lowers_sensitivity {circuit : Circuit} {underflow : R} {entering depth i : Nat}
    (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg) (small : ∀ v s, soft v s ≤ 1)
    (positive : 0 ≤ underflow) :
    (circuit.expression graph soft entering depth i).sensitivity underflow ≤
      (circuit.expression graph (fun _ _ => 1) entering depth i).sensitivity underflow :=
  (Circuit.expression_mono wellFormed nonneg small positive depth i).2.2.2

/-- `bp.rounding` (not in the paper; bears on Theorem 7.1).

The same expressions in logarithms, none larger than `largest` in size. The masses come back as
`exp (logarithm - peak)`. With the largest logarithm as `peak`, their sum is at least 1, and a half
is enough. -/
theorem marginal_in_logs_is_close {masses : Nat → Expression R} {logs : Nat → Option R}
    {count : Nat}
    {scale largest peak : R} (valid : p.Nonneg) (tiny : p.underflow ≤ p.relative)
    (exact : graph.HasMasses soft v masses scale) (inRange : state < graph.sizes.getD v 0)
    (run : ∀ s < graph.sizes.getD v 0, (masses s).roundings ≤ count ∧
      (masses s).YieldsLog p largest (logs s) ∧ LeavesLogs p peak (logs s) (numbers s))
    (bounded : abs peak ≤ largest)
    (normalises : Normalises p p numbers (graph.sizes.getD v 0) state sum answer)
    (large : 1 ≤ 2 * sum)
    (few : 3 * logRoundingErrorBound p.relative count (graph.sizes.getD v 0) largest ≤ 1) :
    abs (answer - graph.softPosterior soft v state) ≤
      logRoundingErrorBound p.relative count (graph.sizes.getD v 0) largest :=
  exact.close_in_logs valid tiny inRange run bounded normalises large few

end AttnProof.BP
