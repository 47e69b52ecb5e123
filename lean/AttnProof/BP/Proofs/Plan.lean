import AttnProof.BP.Proofs.Mask
import AttnProof.BP.Proofs.Replay
import AttnProof.BP.Proofs.SoftEvidence

/-!
# Why a checked plan is exact

Every table is what its shape says: the product of the factors and indicators it has used, summed
over the variables it has summed. Each kind of step preserves this.
-/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {x : Assignment} {shape a b : Shape} {table left right : Assignment → R} {v : Nat}

/-- `Step.value` under soft evidence. -/
def Step.softValue (graph : FactorGraph R) (soft : SoftEvidence R) (tables : Nat → Assignment → R)
    (x : Assignment) : Step → R
  | .factor i => (graph.factors[i]?.map (·.value graph.sizes x)).getD 0
  | .evidence v => soft v (x.getD v 0)
  | .multiply a b => tables a x * tables b x
  | .sumOut a v => ∑ state ∈ List.range (graph.sizes.getD v 0), tables a (x.set v state)

def Plan.SoftComputes (plan : Plan) (graph : FactorGraph R) (soft : SoftEvidence R)
    (tables : Nat → Assignment → R) : Prop :=
  ∀ i (_ : i < plan.steps.length), ∀ x ∈ assignments graph.sizes,
    tables i x = plan.steps[i].softValue graph soft tables x

/-- The product of the factors and indicators that the shape has used. -/
def Shape.product (shape : Shape) (graph : FactorGraph R) (soft : SoftEvidence R)
    (x : Assignment) : R :=
  shape.factors.product graph.factors.length
      (fun i => (graph.factors[i]?.map (·.value graph.sizes x)).getD 0) *
    shape.indicators.product graph.sizes.length fun v => soft v (x.getD v 0)

structure Shape.Describes (shape : Shape) (graph : FactorGraph R) (soft : SoftEvidence R)
    (table : Assignment → R) : Prop where
  apart : ∀ v, shape.scope.testBit v → ¬shape.summed.testBit v
  ignores : ∀ v, ¬shape.scope.testBit v → ¬shape.summed.testBit v →
    Ignores (shape.product graph soft) v
  sums : ∃ vs : List Nat, vs.Nodup ∧ (∀ v, v ∈ vs ↔ shape.summed.testBit v) ∧
    ∀ x ∈ assignments graph.sizes,
      table x = sumVariables graph.sizes vs (shape.product graph soft) x

namespace Shape

theorem Describes.congr (describes : shape.Describes graph soft left)
    (same : ∀ x ∈ assignments graph.sizes, right x = left x) :
    shape.Describes graph soft right :=
  have ⟨vs, nodup, members, sums⟩ := describes.sums
  { describes with sums := ⟨vs, nodup, members, fun x mem => (same x mem).trans (sums x mem)⟩ }

theorem describes_leaf (unsummed : shape.summed = 0)
    (product : ∀ x, shape.product graph soft x = table x)
    (ignores : ∀ v, ¬shape.scope.testBit v → Ignores table v) :
    shape.Describes graph soft table where
  apart := by simp [unsummed]
  ignores v absent _ := funext product ▸ ignores v absent
  sums := ⟨[], by simp [unsummed, sumVariables, product]⟩

theorem describes_factor {i : Nat} {factor : Factor R} (found : graph.factors[i]? = some factor) :
    Describes ⟨.ofList factor.scope, 2 ^ i, 0, 0⟩ graph soft (factor.value graph.sizes) := by
  refine describes_leaf rfl (fun x => ?_) fun v absent =>
    Factor.value_ignores (mt Mask.testBit_ofList.mpr absent)
  simp only [product, Mask.product_single, Mask.product_empty]
  grind

theorem describes_evidence (declared : v < graph.sizes.length) :
    Describes ⟨2 ^ v, 0, 2 ^ v, 0⟩ graph soft fun x => soft v (x.getD v 0) := by
  refine describes_leaf rfl (fun x => ?_) fun w absent x state => ?_
  · simp only [product, Mask.product_single, Mask.product_empty, declared, if_true,
      Lean.Grind.Semiring.one_mul]
  · have : w ≠ v := by simpa [Nat.testBit_two_pow, eq_comm (a := v)] using absent
    simp only [List.getD_eq_getElem?_getD, List.getElem?_set_ne this]

theorem Describes.multiply (first : a.Describes graph soft left)
    (second : b.Describes graph soft right) (compatible : a.compatible b) :
    Describes ⟨a.scope ||| b.scope, a.factors ||| b.factors, a.indicators ||| b.indicators,
      a.summed ||| b.summed⟩ graph soft fun x => left x * right x := by
  simp only [Shape.compatible, Bool.and_eq_true, beq_iff_eq] at compatible
  obtain ⟨⟨⟨factors, indicators⟩, summedLeft⟩, summedRight⟩ := compatible
  replace summedLeft := Mask.disjoint summedLeft
  replace summedRight := Mask.disjoint summedRight
  simp only [Nat.testBit_or, Bool.or_eq_true] at summedLeft
  have splits (scope summed : Mask) :
      product ⟨scope, a.factors ||| b.factors, a.indicators ||| b.indicators, summed⟩
        graph soft = fun x => a.product graph soft x * b.product graph soft x := by
    funext x
    simp only [product, Mask.product_union factors, Mask.product_union indicators]
    grind
  obtain ⟨vs, nodupLeft, inLeft, sumsLeft⟩ := first.sums
  obtain ⟨ws, nodupRight, inRight, sumsRight⟩ := second.sums
  refine ⟨fun v => ?_, fun v inScope summed x state => ?_, vs ++ ws, ?_, ?_, fun x assigned => ?_⟩
  · have := first.apart v
    have := second.apart v
    simp only [Nat.testBit_or]
    grind
  · simp only [Nat.testBit_or, Bool.or_eq_true, not_or] at inScope summed
    simp only [splits, first.ignores v inScope.1 summed.1 x, second.ignores v inScope.2 summed.2 x]
  · exact List.nodup_append.mpr ⟨nodupLeft, nodupRight, by grind⟩
  · simp [inLeft, inRight]
  · rw [splits, sumsLeft x assigned, sumsRight x assigned]
    exact sumVariables_mul (fun w _ => first.ignores w (by grind) (by grind))
      fun v _ => second.ignores v (by grind) (by grind)

theorem Describes.sumOut (describes : a.Describes graph soft table)
    (inScope : a.scope.testBit v) :
    Describes { a with scope := a.scope ^^^ 2 ^ v, summed := a.summed ||| 2 ^ v } graph soft
      fun x => ∑ state ∈ List.range (graph.sizes.getD v 0), table (x.set v state) := by
  obtain ⟨apart, ignores, vs, nodup, members, sums⟩ := describes
  refine ⟨?_, fun w absent unsummed => ignores w ?_ ?_, v :: vs, by grind, ?_, fun x assigned =>
    sum_congr fun _ mem => sums _ (set_mem_assignments assigned (List.mem_range.mp mem))⟩
  all_goals simp only [Nat.testBit_or, Nat.testBit_xor, Nat.testBit_two_pow] at *; grind

theorem describes_step {earlier : Nat → Option Shape} {tables : Nat → Assignment → R} {step : Step}
    (operands : ∀ a operand, earlier a = some operand → operand.Describes graph soft (tables a))
    (made : step.shape graph.sizes.length ((graph.factors.map (·.scope))[·]?) earlier =
      some shape) :
    shape.Describes graph soft (step.softValue graph soft tables ·) := by
  cases step <;> simp only [Step.shape, List.getElem?_map, Option.map_map, Option.map_eq_some_iff,
    Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at made
  case factor i =>
    obtain ⟨factor, found, rfl⟩ := made
    exact (describes_factor found).congr (by simp [Step.softValue, found])
  case evidence v => exact made.2 ▸ describes_evidence made.1
  case multiply a b =>
    obtain ⟨_, first, _, second, compatible, rfl⟩ := made
    exact (operands a _ first).multiply (operands b _ second) compatible
  case sumOut a v =>
    obtain ⟨_, first, inScope, rfl⟩ := made
    exact (operands a _ first).sumOut inScope

end Shape

theorem Shape.product_of_complete {kept : Mask}
    (complete : shape.complete graph.sizes.length graph.factors.length kept) :
    shape.product graph soft = graph.softWeight soft := by
  simp only [Shape.complete, Bool.and_eq_true, beq_iff_eq] at complete
  funext x
  have weight (factors : List (Factor R)) :
      ∏ i ∈ List.range factors.length, (factors[i]?.map (·.value graph.sizes x)).getD 0 =
        ∏ factor ∈ factors, factor.value graph.sizes x := by
    induction factors <;> simp [List.range_succ_eq_map, prod_map, *]
  simp only [Shape.product, complete, Mask.product_full, weight, FactorGraph.softWeight,
    FactorGraph.weight]

/-- A complete table sums the weight over the variables that, with `kept`, make all. -/
theorem Shape.Describes.of_complete {kept : List Nat}
    (describes : shape.Describes graph soft table)
    (complete : shape.complete graph.sizes.length graph.factors.length (.ofList kept))
    (distinct : kept.Nodup) (inRange : ∀ v ∈ kept, v < graph.sizes.length)
    (assigned : x ∈ assignments graph.sizes) :
    ∃ vs, (kept ++ vs).Perm (List.range graph.sizes.length) ∧
      table x = sumVariables graph.sizes vs (graph.softWeight soft) x := by
  obtain ⟨vs, nodup, members, sums⟩ := describes.sums
  refine ⟨vs, ?_, Shape.product_of_complete complete ▸ sums x assigned⟩
  simp only [Shape.complete, Bool.and_eq_true, beq_iff_eq] at complete
  have members (v : Nat) : v ∈ vs ↔ v < graph.sizes.length ∧ v ∉ kept := by
    have := @Mask.testBit_ofList kept v
    rw [members, complete.2, Nat.testBit_xor, Nat.testBit_two_pow_sub_one]
    grind
  exact (List.perm_ext_iff_of_nodup (List.nodup_append.mpr ⟨distinct, nodup, by grind⟩)
    List.nodup_range).mpr (by grind)

variable {plan : Plan} {tables : Nat → Assignment → R}

/-- The total and the outputs of a checked plan have complete shapes that describe them. -/
theorem Plan.results_described
    (checked : plan.check graph.sizes.length (graph.factors.map (·.scope)))
    (computes : plan.SoftComputes graph soft tables) :
    let Keeps (i : Nat) (kept : List Nat) := ∃ shape : Shape,
      shape.Describes graph soft (tables i) ∧
        shape.complete graph.sizes.length graph.factors.length (.ofList kept)
    Keeps plan.total [] ∧ ∀ v < graph.sizes.length, Keeps (plan.outputs.getD v 0) [v] := by
  simp only [Plan.check, Plan.finishes, Option.any_eq_true, Bool.and_eq_true, beq_iff_eq,
    List.all_eq_true, List.length_map] at checked
  obtain ⟨shapes, replayed, ⟨length, outputs⟩, total, found, complete⟩ := checked
  have described {i : Nat} {shape : Shape} :
      shapes[i]? = some shape → shape.Describes graph soft (tables i) :=
    replay_induction (motive := fun i shape => shape.Describes graph soft (tables i)) replayed
      fun i inRange _ _ operands made =>
        (Shape.describes_step operands made).congr (computes i inRange)
  refine ⟨⟨total, described found, complete⟩, fun v declared => ?_⟩
  obtain ⟨shape, found, complete⟩ :=
    outputs (plan.outputs.getD v 0, v) (by simp [List.mem_zipIdx_iff_getElem?, length, declared])
  exact ⟨shape, described found, by simpa [Mask.ofList] using complete⟩

theorem Plan.SoftComputes.total (computes : plan.SoftComputes graph soft tables)
    (checked : plan.check graph.sizes.length (graph.factors.map (·.scope)))
    (assigned : x ∈ assignments graph.sizes) : tables plan.total x = graph.softMass soft := by
  obtain ⟨_, describes, complete⟩ := (Plan.results_described checked computes).1
  obtain ⟨_, all, sums⟩ := describes.of_complete complete .nil (by simp) assigned
  exact sums.trans (sumVariables_all all assigned)

theorem Plan.SoftComputes.output (computes : plan.SoftComputes graph soft tables)
    (checked : plan.check graph.sizes.length (graph.factors.map (·.scope)))
    (assigned : x ∈ assignments graph.sizes) (inRange : v < graph.sizes.length) :
    tables (plan.outputs.getD v 0) x = graph.softMassAt soft v (x.getD v 0) := by
  obtain ⟨_, describes, complete⟩ := (Plan.results_described checked computes).2 v inRange
  obtain ⟨_, rest, sums⟩ := describes.of_complete complete (by simp) (by simpa) assigned
  exact sums.trans (sumVariables_all_but rest assigned)

theorem Plan.Computes.toSoft {evidence : Evidence} (computes : plan.Computes graph evidence tables)
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length) :
    plan.SoftComputes graph evidence.toSoft tables := fun i inRange x assigned => by
  rw [computes i inRange x assigned]
  cases plan.steps[i] with
  | evidence v =>
    have same : (∀ seen ∈ evidence, seen.1 = v → x[v]? = some seen.2) ↔
        ∀ seen ∈ evidence, seen.1 = v → seen.2 = x.getD v 0 :=
      forall_congr' fun seen => imp_congr_right fun mem => imp_congr_right fun named => by
        simp [length_of_mem_assignments assigned, named ▸ declared seen mem, eq_comm]
    simp only [Step.value, Step.softValue, indicator, Evidence.toSoft, same]
  | _ => rfl

end AttnProof.BP
