import AttnProof.BP.Proofs.Compile
import AttnProof.BP.Spec.Rounding

/-! # The tokens of the compiled circuit, as expressions -/
namespace AttnProof.BP
open TableTree

variable {R : Type} [ExpLogField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {circuit : Circuit} {entering : Nat}

theorem Circuit.Computes.expression {i depth degree enough : Nat} {value : R}
    (computes : circuit.Computes graph soft i value depth degree) (wellFormed : graph.WellFormed)
    (nonneg : soft.Nonneg) (deep : depth ≤ enough) :
    let e := circuit.expression graph soft entering enough i
    e.Nonneg ∧ e.value = value ∧ e.roundings ≤ degree * (depth + entering) ∧
      ∀ p numbers, circuit.RoundedRun graph soft p entering numbers → e.Yields p (numbers i) := by
  induction computes generalizing enough with
  | @leaf i isLeaf =>
    have wired : circuit.wire i = .leaf := if_pos isLeaf
    rw [Circuit.expression.eq_def, wired]
    exact ⟨Source.softValue_nonneg wellFormed nonneg _, rfl, by simp [Expression.roundings],
      fun _ _ run => .leaf (run.leaf i isLeaf)⟩
  | @sum _ _ _ d e g h _ _ wired left _ first second =>
    obtain _ | enough := enough
    · omega
    have a := first (enough := enough) (by omega)
    have b := second (enough := enough) (by omega)
    rw [Circuit.expression.eq_def, wired]
    refine ⟨⟨a.1, b.1⟩, by simp only [Expression.value, a.2.1, b.2.1], ?_, fun p numbers run =>
      .sum (a.2.2.2 p numbers run) (b.2.2.2 p numbers run) (run.sum _ _ _ wired)⟩
    have := left.degree_pos
    have := Nat.le_trans a.2.2.1 (Nat.mul_le_mul (Nat.le_max_left g h)
      (Nat.add_le_add_right (Nat.le_max_left d e) entering))
    have := Nat.le_trans b.2.2.1 (Nat.mul_le_mul (Nat.le_max_right g h)
      (Nat.add_le_add_right (Nat.le_max_right d e) entering))
    simp only [Expression.roundings]
    rw [Nat.add_right_comm _ 1, Nat.mul_succ]
    omega
  | @product _ _ _ d e g h _ _ wired left _ first second =>
    obtain _ | enough := enough
    · omega
    have a := first (enough := enough) (by omega)
    have b := second (enough := enough) (by omega)
    rw [Circuit.expression.eq_def, wired]
    refine ⟨⟨a.1, b.1⟩, by simp only [Expression.value, a.2.1, b.2.1], ?_, fun p numbers run =>
      .product (a.2.2.2 p numbers run) (b.2.2.2 p numbers run) (run.product _ _ _ wired)⟩
    have := left.degree_pos
    have := Nat.le_trans a.2.2.1 (Nat.mul_le_mul_left g
      (Nat.add_le_add_right (Nat.le_max_left d e) entering))
    have := Nat.le_trans b.2.2.1 (Nat.mul_le_mul_left h
      (Nat.add_le_add_right (Nat.le_max_right d e) entering))
    simp only [Expression.roundings]
    rw [Nat.add_right_comm _ 1, Nat.mul_succ, Nat.add_mul]
    omega

theorem Circuit.expression_mono {most : SoftEvidence R} {underflow : R}
    (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg) (le : ∀ v s, soft v s ≤ most v s)
    (positive : 0 ≤ underflow) (depth i : Nat) :
    let low := circuit.expression graph soft entering depth i
    let high := circuit.expression graph most entering depth i
    0 ≤ low.value ∧ low.value ≤ high.value ∧
      0 ≤ low.sensitivity underflow ∧ low.sensitivity underflow ≤ high.sensitivity underflow := by
  fun_induction Circuit.expression circuit graph soft entering depth i
  case case1 wired a b =>
    rw [Circuit.expression.eq_def circuit graph most, wired]
    simp only [Expression.value, Expression.sensitivity] at a b ⊢
    grind only
  case case2 wired a b =>
    rw [Circuit.expression.eq_def circuit graph most, wired]
    simp only [Expression.value, Expression.sensitivity] at a b ⊢
    have := mul_nonneg a.1 b.2.2.1
    have := mul_nonneg a.2.2.1 b.1
    have := mul_nonneg a.2.2.1 (mul_nonneg positive b.2.2.1)
    have := mul_le_mul a.2.1 b.2.2.2 a.1 b.2.2.1
    have := mul_le_mul a.2.2.2 b.2.1 a.2.2.1 b.1
    have := mul_le_mul a.2.2.2 (mul_le_mul_left b.2.2.2 positive) a.2.2.1
      (mul_nonneg positive b.2.2.1)
    exact ⟨mul_nonneg a.1 b.1, mul_le_mul a.2.1 b.2.1 a.1 b.1, by grind only, by grind only⟩
  case case3 depth i noSum noProduct =>
    rw [Circuit.expression.eq_def circuit graph most]
    split
    next wired => exact (noSum _ _ _ wired rfl).elim
    next wired => exact (noProduct _ _ _ wired rfl).elim
    refine ⟨Source.softValue_nonneg wellFormed nonneg _, ?_, Lean.Grind.OrderedRing.natCast_nonneg,
      Std.le_refl _⟩
    cases circuit.leaves.getD i .zero <;> first | exact le _ _ | exact Std.le_refl _

/-- Token `i` is an expression for `value`, which a rounded run of the circuit evaluates. -/
structure Circuit.Expresses (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R)
    (entering i : Nat) (value : R) (roundings : Nat) : Prop where
  nonneg : (circuit.expression graph soft entering circuit.depth i).Nonneg
  value : (circuit.expression graph soft entering circuit.depth i).value = value
  few : (circuit.expression graph soft entering circuit.depth i).roundings ≤ roundings
  yields : ∀ p numbers, circuit.RoundedRun graph soft p entering numbers →
    (circuit.expression graph soft entering circuit.depth i).Yields p (numbers i)

theorem Compilable.expresses {order : List Nat} {states : Nat}
    (valid : Compilable graph.shape order states) (wellFormed : graph.WellFormed)
    (nonneg : soft.Nonneg) (entering : Nat) :
    let compiled := compile graph.shape order
    let roundings := (graph.shape.1.length + graph.shape.2.length) *
      (layerBound graph.shape order states + entering)
    compiled.circuit.Expresses graph soft entering compiled.total (graph.softMass soft) roundings ∧
    ∀ v state, state < graph.sizes.getD v 0 → compiled.circuit.Expresses graph soft entering
      (compiled.circuit.output v state) (graph.softMassAt soft v state) roundings := by
  have ⟨totals, pieces, _⟩ := valid.totals
  have narrow := totals.fits.of_piece (by simp [totals.closed])
  rcases run : ((ofOrder graph.shape order).passes graph.shape.1 (allLeaves graph.shape)).run
    (allLeaves graph.shape).length #[] with ⟨⟨total, outputs⟩, gates⟩
  let circuit : Circuit := ⟨allLeaves graph.shape, gates.toList, outputs.map (·.map (·.token)),
    ((total :: outputs.flatten).map (·.depth)).max?.getD 0⟩
  rw [show compile graph.shape order = ⟨circuit, total.token⟩ by simp only [compile, run, circuit]]
  let c := valid.frame soft circuit rfl
  have builds := Frame.builds_passes (c := c) totals
    (fun piece mem _ assigned =>
      mem_allLeaves (pieces.subset mem) (narrow piece mem).2 valid.first_assigned assigned)
    valid.shallow (Nat.le_of_eq (pieces.length_eq.trans length_allPieces)) #[]
  rw [show ((ofOrder graph.shape order).passes c.graph.sizes c.circuit.leaves).run
    c.circuit.leaves.length #[] = _ from run] at builds
  obtain ⟨_, _, ofTotal, output, listed, ofOutputs⟩ := builds List.prefix_rfl fun i isLeaf =>
    .leaf isLeaf (Nat.mul_pos (Nat.add_pos_left valid.nonempty _) (Nat.succ_pos _))
  replace listed : outputs = (List.range graph.sizes.length).map fun v =>
    (List.range (graph.sizes.getD v 0)).map (output v) := listed
  have expresses {ref : Ref} {value : R} (holds : c.Holds ref value c.maxDepth c.maxDegree)
      (mem : ref ∈ total :: outputs.flatten) : circuit.Expresses graph soft entering ref.token value
        (c.maxDegree * (c.maxDepth + entering)) :=
    have ⟨_, computes, shallow, low⟩ := holds
    have found := computes.expression (entering := entering) (enough := circuit.depth) wellFormed
      nonneg (List.le_max?_getD_of_mem (k := 0) (List.mem_map_of_mem mem))
    ⟨found.1, found.2.1,
      Nat.le_trans found.2.2.1 (Nat.mul_le_mul low (Nat.add_le_add_right shallow _)), found.2.2.2⟩
  refine ⟨expresses ofTotal (.head _), fun v state inRange => ?_⟩
  have row : outputs[v]? = some ((List.range (graph.sizes.getD v 0)).map (output v)) := by
    simp only [listed, List.getElem?_map, List.getElem?_range (lt_length_of_lt_getD inRange),
      Option.map_some]
  have token : circuit.output v state = (output v state).token := by
    show ((outputs.map (·.map (·.token))).getD v []).getD state 0 = _
    rw [List.getD_eq_getElem?_getD (i := v), List.getElem?_map, row, Option.map_some,
      Option.getD_some, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_map,
      List.getElem?_range inRange]
    rfl
  exact token ▸ expresses (ofOutputs v state inRange) (.tail _ (List.mem_flatten.mpr
    ⟨_, List.mem_of_getElem? row, List.mem_map_of_mem (List.mem_range.mpr inRange)⟩))

end AttnProof.BP
