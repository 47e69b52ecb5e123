import AttnProof.BP.Claims.Rounding
import AttnProof.BP.Examples.Efficient

/-! # Runs over the reals that meet the hypotheses: of a compiled circuit, and in logarithms -/
namespace AttnProof.BP.Examples.RoundedCircuit
open Lean.Grind Construction Efficient

/-- A circuit without cycles has a run, in which nothing is rounded. -/
theorem exact_run {circuit : Circuit} {growth entering : Nat} {graph : FactorGraph Real}
    {soft : SoftEvidence Real} (bounded : circuit.GrowthAtMost growth) :
    ∃ numbers, ∀ p : Precision Real, p.Nonneg →
      circuit.RoundedRun graph soft p entering numbers := by
  have settled {i g : Nat} (grows : circuit.Grows i g) : ∀ depth, g ≤ depth →
      circuit.expression graph soft entering (depth + 1) i =
        circuit.expression graph soft entering depth i := by
    induction grows with
    | @leaf i _ isLeaf =>
      have wired : circuit.wire i = .leaf := if_pos isLeaf
      intro depth _
      rw [Circuit.expression.eq_def, Circuit.expression.eq_def _ _ _ _ depth, wired]
    | @gate _ _ _ _ _ _ operation wired _ _ enough left right =>
      intro depth deep
      rw [Circuit.expression.eq_def, Circuit.expression.eq_def _ _ _ _ depth, wired]
      cases operation <;> simp only [Operation.grow] at enough <;> obtain _ | depth := depth <;>
        first | omega | rfl | simp only [left depth (by omega), right depth (by omega)]
  refine ⟨fun i => (circuit.expression graph soft entering growth i).value, fun p valid =>
    ⟨fun i isLeaf => ?_, fun i _ _ wired => ?_, fun i _ _ wired => ?_⟩⟩
  · have wired : circuit.wire i = .leaf := if_pos isLeaf
    rw [Circuit.expression.eq_def, wired]
    exact valid.roundsTimes_self _ _
  all_goals
    rw [← settled (bounded i (Circuit.lt_size_of_gate wired)) growth (Nat.le_refl _),
      Circuit.expression.eq_def _ _ _ _ (growth + 1), wired]
    exact valid.rounds_self _

/-- About the relative error of 64-bit floats. -/
noncomputable def machine : Precision Real := ⟨ofRat 1e-15, 0⟩

theorem machine_nonneg : machine.Nonneg := ⟨ofRat_nonneg.mpr (by decide +kernel), Std.le_refl _⟩

theorem two_states (numbers : Nat → Real) : Normalises machine machine numbers 2 1
    (numbers 0 + numbers 1) (numbers 1 / (numbers 0 + numbers 1)) :=
  ⟨⟨_, .join (.single _) (.single _) (.refl _),
    .sum (.leaf rfl) (.leaf rfl) (machine_nonneg.rounds_self _)⟩, machine_nonneg.rounds_self _⟩

theorem nonneg : (Evidence.toSoft [(2, 1)] : SoftEvidence Real).Nonneg := Evidence.toSoft_nonneg

noncomputable def numbers : Nat → Real := (exact_run (entering := 1) (graph := network)
  (soft := Evidence.toSoft [(2, 1)]) network_compilable.costs.2.2).choose

theorem run : ∀ p : Precision Real, p.Nonneg → (compile network.shape [2, 0, 1]).circuit.RoundedRun
    network (Evidence.toSoft [(2, 1)]) p 1 numbers :=
  (exact_run network_compilable.costs.2.2).choose_spec

theorem total_is_positive : 0 < numbers (compile network.shape [2, 0, 1]).total := by
  have total := (network_compilable.expresses network_wellFormed nonneg 1).1
  have unrounded : Precision.Nonneg (R := Real) ⟨0, 0⟩ := ⟨Std.le_refl _, Std.le_refl _⟩
  have same := ((total.yields _ _ (run _ unrounded)).enveloped unrounded total.nonneg).error
    unrounded (by simp only [Semiring.mul_zero]; exact OrderedRing.zero_le_one)
  simp only [Semiring.mul_zero, Semiring.zero_mul, Semiring.add_zero, total.value] at same
  rw [network.softMass_toSoft (by decide)] at same
  have possible := seeing_last_possible
  generalize numbers _ = computed, network.mass _ = mass at same possible
  clear total
  grind only [abs]

theorem few_roundings : (((network.shape.1.length + network.shape.2.length) *
    (layerBound network.shape [2, 0, 1] 3 + 1) + network.sizes.getD 0 0 : Nat) : Real) *
      machine.relative ≤ ofRat (((1000 : Nat) : Rat) * 1e-15) := by
  rw [ofRat_mul, ofRat_natCast]
  exact mul_le_mul_right (cast_le (show (Elimination.triangle.shape.1.length +
    Elimination.triangle.shape.2.length) * (layerBound Elimination.triangle.shape _ _ + 1) + 2 ≤ _ by
      decide +kernel)) machine_nonneg.1

theorem scaled_roundings (k : Rat) {x : Real} {bound : Rat}
    (few : x ≤ ofRat (((1000 : Nat) : Rat) * 1e-15))
    (small : 0 ≤ k ∧ k * (((1000 : Nat) : Rat) * 1e-15) ≤ bound) : ofRat k * x ≤ ofRat bound := by
  refine Std.le_trans (mul_le_mul_left few (ofRat_nonneg.mpr small.1)) ?_
  rw [← ofRat_mul, ofRat_le_ofRat]
  exact small.2

theorem compiled_network_is_close : ∃ answer,
    abs (answer - network.softPosterior (Evidence.toSoft [(2, 1)]) 0 1) ≤ ofRat 1e-11 := by
  refine ⟨_, Std.le_trans (compiled_circuit_rounds_little (v := 0) network_compilable
    network_wellFormed nonneg machine_nonneg (by decide) (run _ machine_nonneg) (two_states _)
    ?_ ?_) ?_⟩
  · have := scaled_roundings 10 (bound := 1) few_roundings (by decide +kernel)
    simpa only [ofRat_ofNat] using this
  · simpa only [show machine.underflow = 0 from rfl, Semiring.zero_mul, Semiring.mul_zero]
      using total_is_positive
  · have := scaled_roundings 3 (bound := 1e-11) few_roundings (by decide +kernel)
    rw [ofRat_ofNat 3, ← Semiring.mul_assoc] at this
    simpa only [roundingErrorBound, show machine.underflow = 0 from rfl, Semiring.zero_mul,
      Semiring.mul_zero, Field.div_eq_mul_inv, Semiring.add_zero] using this

/-- The mass of the evidence, as an expression. -/
noncomputable def mass (soft : SoftEvidence Real) : Expression Real :=
  (compile network.shape [2, 0, 1]).circuit.expression network soft 1 20
    (compile network.shape [2, 0, 1]).total

theorem sighting_lowers_sensitivity :
    (mass (Evidence.toSoft [(2, 1)])).sensitivity 1 ≤ (mass fun _ _ => 1).sensitivity 1 :=
  evidence_lowers_sensitivity network_wellFormed Evidence.toSoft_nonneg
    (fun _ _ => by unfold Evidence.toSoft; split <;> grind only) OrderedRing.zero_le_one

/-- The second state is far too rare for a float. -/
noncomputable def rare : FactorGraph Real := ⟨[2], [⟨[0], [exp 0, exp (-1000)]⟩]⟩

noncomputable def logs (s : Nat) : Real := if s = 0 then 0 else -1000

theorem rare_state_is_close :
    abs (exp (-1000 - 0) / (exp (0 - 0) + exp (-1000 - 0)) -
      rare.softPosterior (fun _ _ => 1) 0 1) ≤ logRoundingErrorBound machine.relative 1 2 1000 := by
  refine marginal_in_logs_is_close (masses := fun s => .leaf (exp (logs s)) 1) (scale := 1)
    (logs := fun s => some (logs s)) (peak := 0) (graph := rare)
      (v := 0) machine_nonneg machine_nonneg.1
    ⟨OrderedRing.zero_lt_one, fun _ _ => Std.le_of_lt (exp_pos _), fun s inRange => ?_⟩ (by decide)
    (fun s _ => ⟨Nat.le_refl _, .leaf (exp_pos _) (machine_nonneg.inRange.roundsTimes_self _ _)
      (by rw [log_exp]; exact machine_nonneg.rounds_self _) (by grind only [abs, logs]),
      _, machine_nonneg.rounds_self _, machine_nonneg.rounds_self _⟩)
    (by grind only [abs]) (two_states fun s => exp (logs s - 0)) ?_ ?_
  · obtain rfl | rfl : s = 0 ∨ s = 1 := by have : s < 2 := inRange; omega
    all_goals simp [FactorGraph.softMassAt, FactorGraph.softWeight, FactorGraph.weight, rare, logs,
      assignments, List.range_succ, Factor.value, entryIndex, Expression.value]
    all_goals grind only
  · have := add_one_le_exp (logs 0 - 0)
    have := exp_pos (logs 1 - 0)
    have : logs 0 = 0 := rfl
    grind only
  · show 3 * logRoundingErrorBound (ofRat 1e-15 : Real) 1 2 1000 ≤ 1
    simpa only [logRoundingErrorBound, ofRat_mul, ofRat_add, ofRat_natCast, ofRat_ofNat] using
      (ofRat_le_ofRat (R := Real)).mpr (show 3 * logRoundingErrorBound 1e-15 1 2 1000 ≤ 1 by
        decide +kernel)

end AttnProof.BP.Examples.RoundedCircuit
