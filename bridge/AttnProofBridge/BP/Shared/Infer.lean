import AttnProof.BP.Claims.Plan
import AttnProofBridge.BP.Shared.Table

/-! # Exact inference: check a plan, then run it on tables -/
namespace AttnProof.Check.Internal
open BP

/-- Every variable has a state, every factor is well formed, and the evidence is declared. -/
def validInput (graph : FactorGraph Rat) (evidence : Evidence) : Bool :=
  let sizes := SkipList.ofList graph.sizes
  let variables := graph.sizes.length
  graph.sizes.all (0 < ·) && evidence.all (·.1 < variables) && graph.factors.all fun factor =>
    factor.scope.all (· < variables) &&
      factor.entries.length == (∏ v ∈ factor.scope, (sizes.get? v).getD 0) &&
      factor.entries.all (0 ≤ ·.num)

/-- `Plan.check` without its quadratic cost. -/
def validPlan (graph : FactorGraph Rat) (plan : Plan) : Bool :=
  let scopes := SkipList.ofList (graph.factors.map (·.scope))
  (Store.replay (Step.shape graph.sizes.length scopes.get?) plan.steps).any fun shapes =>
    plan.finishes graph.sizes.length graph.factors.length shapes.get?

def tableRule (variables : Nat) (size : Nat → Nat) (factors : Nat → Option (Factor Rat))
    (evidence : Evidence) (earlier : Nat → Option Table) : Step → Option Table
  | .factor i => (factors i).map (.ofFactor size)
  | .evidence v => if v < variables then some (.ofEvidence size evidence v) else none
  | .multiply a b => (earlier a).bind fun a => (earlier b).map a.multiply
  | .sumOut a v => (earlier a).map (·.sumOut size v)

def entryOf (tables : Nat → Option Table) (i : Nat) (x : Nat → Nat) : Rat :=
  ((tables i).map (·.value x)).getD 0

/-- The mass of the evidence and every posterior marginal, or `none` for a bad input or plan. -/
def infer (graph : FactorGraph Rat) (evidence : Evidence) (plan : Plan) :
    Option (Rat × List (List Rat)) :=
  bif validInput graph evidence && validPlan graph plan then
    let sizes := SkipList.ofList graph.sizes
    let factors := SkipList.ofList graph.factors
    let rule := tableRule graph.sizes.length (fun v => (sizes.get? v).getD 0) factors.get? evidence
    (Store.replay rule plan.steps).map fun tables =>
      let mass := entryOf tables.get? plan.total fun _ => 0
      (mass, plan.outputs.zipIdx.map fun (output, v) =>
        (List.range ((sizes.get? v).getD 0)).map fun state =>
          entryOf tables.get? output (fun w => if w = v then state else 0) / mass)
  else none

variable {graph : FactorGraph Rat} {evidence : Evidence} {plan : Plan}

theorem validInput_sound (valid : validInput graph evidence) : graph.WellFormed ∧
    (∀ size ∈ graph.sizes, 0 < size) ∧ ∀ seen ∈ evidence, seen.1 < graph.sizes.length := by
  simp only [validInput, SkipList.get?_ofList, Bool.and_eq_true, List.all_eq_true, beq_iff_eq,
    decide_eq_true_eq, Rat.num_nonneg, and_assoc, ← List.getD_eq_getElem?_getD] at valid
  exact ⟨valid.2.2, valid.1, valid.2.1⟩

theorem validPlan_sound (valid : validPlan graph plan) :
    plan.check graph.sizes.length (graph.factors.map (·.scope)) ∧
      plan.outputs.length = graph.sizes.length := by
  simp only [validPlan, SkipList.get?_ofList, Option.any_eq_true] at valid
  obtain ⟨store, replayed, finishes⟩ := valid
  obtain ⟨shapes, replayed, same⟩ := Store.replay_sound (xs := []) .nil replayed
  refine ⟨?_, by grind [Plan.finishes]⟩
  rwa [Plan.check, replayed, Option.any_some, List.length_map, ← same]

theorem tables_compute {tables : List Table} (wellFormed : graph.WellFormed)
    (replayed : replay (tableRule graph.sizes.length (graph.sizes.getD · 0) (graph.factors[·]?)
      evidence) [] plan.steps = some tables) :
    plan.Computes graph evidence fun i x => entryOf (tables[·]?) i (x.getD · 0) := by
  have sorted {i : Nat} {table : Table} :
      tables[i]? = some table → table.scope.Pairwise (· < ·) := by
    refine replay_induction (motive := fun _ table => table.scope.Pairwise (· < ·)) replayed
      fun i _ earlier result operands => ?_
    cases plan.steps[i] <;> simp only [tableRule, Option.map_eq_some_iff, Option.bind_eq_some_iff,
      Option.ite_none_right_eq_some, Option.some.injEq]
    · exact fun ⟨_, _, made⟩ => made ▸ increasing_sorted
    · exact fun ⟨_, made⟩ => made ▸ List.pairwise_singleton _ _
    · exact fun ⟨_, a, _, b, made⟩ => made ▸ union_sorted (operands _ _ a) (operands _ _ b)
    · exact fun ⟨_, a, made⟩ => made ▸ (operands _ _ a).erase _
  intro i inRange x assigned
  obtain ⟨earlier, result, found, made, operands⟩ := replay_step replayed inRange
  revert made
  cases plan.steps[i] <;> simp only [tableRule, Option.map_eq_some_iff, Option.bind_eq_some_iff,
    Option.ite_none_right_eq_some, Option.some.injEq, Step.value, entryOf, found]
  · rintro ⟨factor, known, rfl⟩
    have ⟨declared, _, nonneg⟩ := wellFormed factor (List.mem_of_getElem? known)
    exact known ▸ Table.value_ofFactor assigned declared nonneg
  · rintro ⟨declared, rfl⟩
    exact Table.value_ofEvidence assigned declared
  · rintro ⟨_, a, _, b, rfl⟩
    rw [(operands _ _ a).2, (operands _ _ b).2]
    exact Table.value_multiply
  · rintro ⟨_, a, rfl⟩
    rw [(operands _ _ a).2]
    exact Table.value_sumOut (sorted (operands _ _ a).2) assigned

theorem infer_sound {mass : Rat} {marginals : List (List Rat)}
    (inferred : infer graph evidence plan = some (mass, marginals)) :
    graph.WellFormed ∧ mass = graph.mass evidence ∧ marginals.map List.length = graph.sizes ∧
      ∀ v state, state < graph.sizes.getD v 0 →
        (marginals.getD v []).getD state 0 = graph.posterior evidence v state := by
  simp only [infer, Bool.cond_eq_ite, Option.ite_none_right_eq_some, Bool.and_eq_true,
    SkipList.get?_ofList, ← List.getD_eq_getElem?_getD, Option.map_eq_some_iff,
    Prod.mk.injEq] at inferred
  obtain ⟨⟨input, checked⟩, store, replayed, rfl, rfl⟩ := inferred
  obtain ⟨wellFormed, positive, declared⟩ := validInput_sound input
  obtain ⟨checked, length⟩ := validPlan_sound checked
  obtain ⟨tables, replayed, same⟩ := Store.replay_sound (xs := []) .nil replayed
  have computes := tables_compute wellFormed replayed
  have zeros := zeros_mem_assignments positive
  have total : entryOf store.get? plan.total (fun _ => 0) = graph.mass evidence := by
    rw [← plan_gives_mass checked declared computes zeros, same]
    exact congrArg _ (funext fun w => by grind)
  refine ⟨wellFormed, total, List.ext_getElem (by simpa) fun v _ _ => by simp [*],
    fun v state inRange => ?_⟩
  have known : v < graph.sizes.length := by grind
  have marginal :=
    plan_gives_marginal checked declared computes (set_mem_assignments zeros inRange) known
  have point (w : Nat) : ((List.replicate graph.sizes.length 0).set v state).getD w 0 =
      if w = v then state else 0 := by grind
  simp only [point, if_true, ← same] at marginal
  rw [FactorGraph.posterior, ← marginal, total]
  have : state < graph.sizes[v] := by grind
  simp [known, length, this]

/-- The two tables have the same shape, and differ nowhere by more than the tolerance. -/
def within (tolerance : Rat) (floats exact : List (List Rat)) : Bool :=
  floats.map List.length == exact.map List.length &&
    (floats.zip exact).all fun rows => (rows.1.zip rows.2).all fun (a, b) => abs (a - b) ≤ tolerance

theorem within_sound {tolerance : Rat} {floats exact : List (List Rat)}
    (close : within tolerance floats exact) : floats.map List.length = exact.map List.length ∧
      ∀ v state, state < (exact.map List.length).getD v 0 →
        abs ((floats.getD v []).getD state 0 - (exact.getD v []).getD state 0) ≤ tolerance := by
  simp only [within, Bool.and_eq_true, beq_iff_eq, List.all_eq_true, decide_eq_true_eq] at close
  obtain ⟨shape, close⟩ := close
  refine ⟨shape, fun v state inRange => ?_⟩
  have pair {α : Type} {xs ys : List α} {i : Nat} (default : α) (left : i < xs.length)
      (right : i < ys.length) : (xs.getD i default, ys.getD i default) ∈ xs.zip ys :=
    List.mem_of_getElem? (i := i) (by simp [List.getElem?_zip_eq_some, left, right])
  have bounds {rows : List (List Rat)} (inRange : state < (rows.map List.length).getD v 0) :
      v < rows.length ∧ state < (rows.getD v []).length := by
    by_cases known : v < rows.length <;> simp [known] at inRange ⊢
    exact inRange
  have first := bounds (shape ▸ inRange)
  have second := bounds inRange
  have rows := close _ (pair [] first.1 second.1)
  have entries := rows _ (pair 0 first.2 second.2)
  exact entries

end AttnProof.Check.Internal
