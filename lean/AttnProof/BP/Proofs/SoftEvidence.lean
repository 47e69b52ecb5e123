import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.Mass
import AttnProof.BP.Spec.SoftEvidence

/-! # Observations are soft evidence of zeros and ones; hard passes on a soft prompt -/
namespace AttnProof.BP
open Lean.Grind

section
variable {R : Type} [OrderedField R] {graph : FactorGraph R} {evidence : Evidence}
  {soft : SoftEvidence R} {v state : Nat}

theorem Evidence.toSoft_nonneg : (evidence.toSoft : SoftEvidence R).Nonneg := fun _ _ => by
  unfold toSoft
  split
  · exact OrderedRing.zero_le_one
  · exact Std.le_refl _

theorem prod_range_getD {α : Type} (xs : List α) (default : α) (f : α → R) :
    ∏ i ∈ List.range xs.length, f (xs.getD i default) = prodOver xs f := by
  induction xs with
  | nil => rfl
  | cons _ _ ih => simp only [List.length_cons, List.range_succ_eq_map, prod_cons, prod_map,
      List.getD_cons_zero, List.getD_cons_succ, ih]

namespace FactorGraph

theorem softWeight_toSoft (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length)
    {x : Assignment} (assigned : x ∈ assignments graph.sizes) :
    graph.softWeight evidence.toSoft x = graph.observedWeight evidence x := by
  rw [observedWeight_eq_prod declared assigned,
    prod_range_getD graph.factors ⟨[], []⟩ (·.value graph.sizes x)]
  rfl

theorem softMass_toSoft (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    graph.softMass evidence.toSoft = graph.mass evidence :=
  sum_congr fun _ => softWeight_toSoft declared

theorem softMassAt_toSoft (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    graph.softMassAt evidence.toSoft v state = graph.mass ((v, state) :: evidence) := by
  rw [mass_cons]
  exact sum_congr fun _ assigned => by rw [softWeight_toSoft declared assigned]

theorem softPosterior_toSoft (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    graph.softPosterior evidence.toSoft v state = graph.posterior evidence v state := by
  rw [softPosterior, softMass_toSoft declared, softMassAt_toSoft declared, posterior]

theorem sum_softMassAt (declared : v < graph.sizes.length) :
    ∑ state ∈ List.range (graph.sizes.getD v 0), graph.softMassAt soft v state =
      graph.softMass soft := by
  simp only [softMassAt]
  rw [sum_comm]
  refine sum_congr fun x assigned => ?_
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  have found : x[v]? = some (x.getD v 0) := by simp [length, declared]
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr (inRange v declared))
    fun _ _ other => if_neg (by rw [found]; exact fun same => other (Option.some.inj same).symm),
    if_pos found]

end FactorGraph

theorem Source.softValue_nonneg (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg) :
    ∀ source : Source, 0 ≤ source.softValue graph soft
  | .zero => Std.le_refl _
  | .indicator v state => nonneg v state
  | .entry factor index => graph.forall_lookups (P := (0 ≤ ·)) (Std.le_refl _)
      (fun factor mem => (wellFormed factor mem).2.2) factor index

end

variable {R : Type} [ExpLogField R] {graph : FactorGraph R} {evidence : Evidence}
  {soft : SoftEvidence R} {circuit : Circuit}

/-- `values` gives each leaf its number, and each gate the result of its operation. -/
structure Circuit.HasSoftValues (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R)
    (values : Nat → R) : Prop where
  leaf : ∀ i < circuit.leaves.length, values i = (circuit.leaves.getD i .zero).softValue graph soft
  gate : ∀ i operation left right, circuit.wire i = .gate operation left right →
    values i = operation.apply (values left) (values right)

theorem LogNumber.value_ofValue {value : R} (nonneg : 0 ≤ value) :
    (LogNumber.ofValue value).value = value := by
  unfold ofValue
  split
  · simp [LogNumber.value, *]
  · exact exp_log (by grind)

theorem Source.ofValue_toSoft (source : Source) :
    .ofValue (source.softValue graph evidence.toSoft) = source.number graph evidence := by
  cases source with
  | zero => exact if_pos rfl
  | entry => rfl
  | indicator v state =>
    simp only [softValue, Evidence.toSoft, number]
    by_cases isOpen : ∀ seen ∈ evidence, seen.1 = v → seen.2 = state
    · rw [if_pos isOpen, LogNumber.ofValue, if_neg Field.zero_ne_one.symm, log_one,
        decide_eq_true isOpen]
    · rw [if_neg isOpen, LogNumber.ofValue, if_pos rfl, decide_eq_false isOpen]

namespace Circuit

theorem softPrompt_toSoft :
    circuit.softPrompt graph evidence.toSoft = circuit.prompt graph evidence := by
  simp only [softPrompt, prompt, Source.ofValue_toSoft]

theorem softAnswer_toSoft {rule : Attention R circuit.size} {v state : Nat} :
    circuit.softAnswer rule graph evidence.toSoft v state =
      circuit.answer gateLayer rule graph evidence v state := by
  simp only [softAnswer, reads, answer, softPrompt_toSoft]

theorem reads_of_hasSoftValues {values : Nat → R} {depths : Nat → Nat} {i : Nat}
    (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg)
    (within : ∀ i < circuit.size, (circuit.wire i).Within circuit.size)
    (obeys : circuit.HasSoftValues graph soft values) (layered : circuit.HasDepths depths)
    (inRange : i < circuit.size) (enough : depths i ≤ circuit.depth) :
    circuit.reads hardAttention graph soft i = values i := by
  rw [reads, softPrompt, gateLayer_run_hard within, readToken_tokens _ _ inRange]
  have start (source : Source) :=
    LogNumber.value_ofValue (source.softValue_nonneg wellFormed nonneg)
  generalize circuit.depth = passes at enough
  induction passes generalizing i with
  | zero =>
    cases wired : circuit.wire i with
    | leaf => exact (start _).trans (obeys.leaf i ((wire_eq_leaf inRange).mp wired)).symm
    | gate => have := layered _ _ _ _ wired; omega
  | succ passes ih =>
    cases wired : circuit.wire i with
    | leaf =>
      rw [obeys.leaf i ((wire_eq_leaf inRange).mp wired)]
      generalize passes + 1 = count
      induction count with
      | zero => exact start _
      | succ _ kept => rw [Nat.repeat, nextNumber_leaf wired, kept]
    | gate operation left right =>
      have := layered _ _ _ _ wired
      have operands : (Wire.gate operation left right).Within circuit.size :=
        wired ▸ within i inRange
      rw [Nat.repeat, nextNumber_gate wired, Operation.value_combine, ih operands.1 (by omega),
        ih operands.2 (by omega), obeys.gate _ _ _ _ wired]

/-- If the output tokens of `v` hold the masses of its states, the answers are its posteriors. -/
theorem softAnswer_of_masses {rule : Attention R circuit.size} {v state : Nat}
    (holds : (circuit.outputs.getD v []).map (circuit.reads rule graph soft) =
      (List.range (graph.sizes.getD v 0)).map (graph.softMassAt soft v))
    (declared : state < graph.sizes.getD v 0) :
    circuit.softAnswer rule graph soft v state = graph.softPosterior soft v state := by
  have total := congrArg (sumOver · id) holds
  have term := congrArg (·[state]?) holds
  simp only [sum_map, id] at total
  simp only [List.getElem?_map, List.getElem?_range declared, Option.map_some,
    Option.map_eq_some_iff] at term
  obtain ⟨token, found, read⟩ := term
  rw [softAnswer, total, List.getD_eq_getElem?_getD (i := state), found, Option.getD_some, read,
    graph.sum_softMassAt (lt_length_of_lt_getD declared), FactorGraph.softPosterior]

end Circuit
end AttnProof.BP
