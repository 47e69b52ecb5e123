import AttnProof.BP.Proofs.Mass
import AttnProofBridge.Check.Internal.Infer
import AttnProofBridge.Check.Internal.Model.Leaves

/-! # From a plan to its gates: the replay on tables of nodes -/
namespace AttnProof.Check.Internal.Wiring
open BP

def push {α : Type} (store : Store α) (item : α) : Store α :=
  ⟨store.size.add 1, store.newestFirst.push item⟩

def nodeRule (size : Nat → Nat) (factors indicators earlier : Nat → Option NodeTable)
    (gates : Gates) : Step → Option (NodeTable × Gates)
  | .factor f => (factors f).map (·, gates)
  | .evidence v => (indicators v).map (·, gates)
  | .multiply a b => (earlier a).bind fun a => (earlier b).map (a.multiply · gates)
  | .sumOut a v => (earlier a).map (·.sumOut v (size v) gates)

def run (size : Nat → Nat) (factors indicators : Nat → Option NodeTable)
    (tables : Store NodeTable) (gates : Gates) : List Step → Option (Store NodeTable × Gates)
  | [] => some (tables, gates)
  | step :: rest =>
    match nodeRule size factors indicators tables.get? gates step with
    | none => none
    | some (table, gates) => run size factors indicators (push tables table) gates rest

/-- The gates that a plan needs, and the nodes that hold its results. -/
structure Compiled where
  gates : Gates
  outputs : List (List Nat)
  total : Nat

def nodeAt (tables : Store NodeTable) (i : Nat) (x : Nat → Nat) : Nat :=
  ((tables.get? i).map (·.read x)).getD 0

/-- The circuit over the leaves `leavesOf graph`, or `none` for a bad network or plan. -/
def compile (graph : FactorGraph Rat) (plan : Plan) : Option Compiled :=
  bif validInput graph [] && validPlan graph plan then
    let leaves := leavesOf graph
    let leafAt := SkipList.ofList leaves
    let sizes := SkipList.ofList graph.sizes
    let size v := (sizes.get? v).getD 0
    (locate leafAt.get? 1 (indicatorSources graph)).bind fun indicators =>
    (locate leafAt.get? (1 + graph.sizes.sum) (entrySources graph)).bind fun entries =>
    (run size (factorTable size (SkipList.ofList graph.factors).get? (SkipList.ofList entries).get?)
      (indicatorTable size (SkipList.ofList indicators).get?) ⟨0, .nil⟩ ⟨leaves.length, []⟩
      plan.steps).bind fun (tables, gates) =>
    if (plan.total :: plan.outputs).all fun i => (tables.get? i).isSome then some
      { gates
        outputs := plan.outputs.zipIdx.map fun (output, v) => (List.range (size v)).map fun state =>
          nodeAt tables output fun w => if w = v then state else 0
        total := nodeAt tables plan.total fun _ => 0 }
    else none
  else none

/-- The store is sound as a list, and `P` holds of each index with its item. -/
def Every {α : Type} (store : Store α) (P : Nat → α → Prop) : Prop :=
  (∃ items, store.newestFirst.Holds items) ∧ ∀ i item, store.get? i = some item → P i item

theorem Every.push {α : Type} {store : Store α} {P : Nat → α → Prop} {item : α}
    (every : Every store P) (last : P store.size item) : Every (push store item) P := by
  obtain ⟨⟨items, holds⟩, each⟩ := every
  refine ⟨⟨_, holds.push item⟩, fun i found => ?_⟩
  have := each i found
  simp only [Store.get?, Wiring.push, (holds.push item).get?, holds.get?, Bool.cond_eq_ite,
    Nat.ble_eq, Nat.sub_eq, Nat.add_eq] at this ⊢
  clear each
  grind

variable {R : Type} [ExpLogField R] {evidence : Evidence} {plan : Plan} {values : Nat → R}

/-- The table of step `i`, from those of the steps before it. -/
def tableOf (graph : FactorGraph R) (evidence : Evidence) (steps : List Step) (i : Nat)
    (x : Assignment) : R :=
  (steps.getD i (.factor 0)).value graph evidence
    (fun a => if a < i then tableOf graph evidence steps a else fun _ => 0) x

theorem tableOf_computes {graph : FactorGraph R} {variables : Nat} {scopes : List (List Nat)}
    (checked : plan.check variables scopes) :
    plan.Computes graph evidence (tableOf graph evidence plan.steps) := by
  obtain ⟨shapes, replayed, _⟩ := (Option.any_eq_true _ _).mp checked
  intro i inRange x _
  obtain ⟨earlier, result, _, made, operands⟩ := replay_step replayed inRange
  rw [tableOf, List.getD_eq_getElem?_getD, List.getElem?_eq_getElem inRange, Option.getD_some]
  revert made
  cases plan.steps[i] <;> simp only [Step.shape, Option.bind_eq_some_iff, Step.value, implies_true]
  · exact fun ⟨_, a, _, b, _⟩ => by rw [if_pos (operands _ _ a).1, if_pos (operands _ _ b).1]
  · exact fun ⟨_, a, _⟩ => by rw [if_pos (operands _ _ a).1]

section Run
variable {graph : FactorGraph R} {T : Nat → Assignment → R}
  {factors indicators : Nat → Option NodeTable} {gates after : Gates}
  (zero : values 0 = 0)
  (factorsHold : ∀ f table, factors f = some table →
    table.Holds graph.sizes values fun x => (Step.factor f).value graph evidence T x)
  (indicatorsHold : ∀ v table, indicators v = some table →
    table.Holds graph.sizes values (indicator evidence v))
include zero factorsHold indicatorsHold

theorem nodeRule_sound {earlier : Nat → Option NodeTable} {step : Step} {table : NodeTable}
    (made : nodeRule (graph.sizes.getD · 0) factors indicators earlier gates step =
      some (table, after)) (obeyed : after.ObeyedBy values) : gates.ObeyedBy values ∧
      ((∀ a operand, earlier a = some operand → operand.Holds graph.sizes values (T a)) →
        table.Holds graph.sizes values fun x => step.value graph evidence T x) := by
  revert made
  cases step <;> simp only [nodeRule, Option.map_eq_some_iff, Option.bind_eq_some_iff, Prod.ext_iff]
  · rintro ⟨_, found, rfl, rfl⟩
    exact ⟨obeyed, fun _ => factorsHold _ _ found⟩
  · rintro ⟨_, found, rfl, rfl⟩
    exact ⟨obeyed, fun _ => indicatorsHold _ _ found⟩
  · rintro ⟨_, a, _, b, rfl, rfl⟩
    exact (NodeTable.multiply_sound zero obeyed).imp_right
      fun product operands => product (operands _ _ a) (operands _ _ b)
  · rintro ⟨_, a, rfl, rfl⟩
    exact (NodeTable.sumOut_sound zero obeyed).imp_right fun sum operands => sum (operands _ _ a)

theorem run_sound {steps : List Step} {tables final : Store NodeTable}
    (computes : ∀ i (_ : i < steps.length), ∀ x ∈ assignments graph.sizes,
      T (tables.size + i) x = steps[i].value graph evidence T x)
    (ran : run (graph.sizes.getD · 0) factors indicators tables gates steps = some (final, after))
    (obeyed : after.ObeyedBy values) : gates.ObeyedBy values ∧
      (Every tables (fun i table => table.Holds graph.sizes values (T i)) →
        Every final fun i table => table.Holds graph.sizes values (T i)) := by
  induction steps generalizing tables gates with
  | nil => cases ran; exact ⟨obeyed, id⟩
  | cons step rest ih =>
    rw [run] at ran
    split at ran
    · contradiction
    next table _ made =>
      have ⟨obeyed, later⟩ := ih (tables := push tables table) (fun i inRange => by
        rw [push, Nat.add_eq, Nat.add_right_comm]
        exact computes (i + 1) (Nat.succ_lt_succ inRange)) ran
      have ⟨obeyed, holds⟩ := nodeRule_sound zero factorsHold indicatorsHold made obeyed
      exact ⟨obeyed, fun every => later <| every.push fun x assigned =>
        (holds every.2 x assigned).imp_right (·.trans (computes 0 (by simp) x assigned).symm)⟩

end Run

variable {graph : FactorGraph Rat} {compiled : Compiled}

theorem compile_wellFormed (made : compile graph plan = some compiled) : graph.WellFormed := by
  simp only [compile, Bool.cond_eq_ite, Option.ite_none_right_eq_some, Bool.and_eq_true] at made
  exact (validInput_sound made.1.1).1

/-- Any values that obey the leaves and the gates have the masses at the outputs. -/
theorem compile_sound (made : compile graph plan = some compiled)
    (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length)
    (given : LeafValues graph evidence ((leavesOf graph)[·]?) values)
    (obeyed : compiled.gates.ObeyedBy values) :
    values compiled.total = graph.embed.mass evidence ∧
      ∀ v, (compiled.outputs.getD v []).map values =
        (List.range (graph.sizes.getD v 0)).map fun state =>
          graph.embed.mass ((v, state) :: evidence) := by
  simp only [compile, Bool.cond_eq_ite, Option.ite_none_right_eq_some, Bool.and_eq_true,
    SkipList.get?_ofList, ← List.getD_eq_getElem?_getD, Option.bind_eq_some_iff, List.all_eq_true,
    Option.some.injEq, Option.isSome_iff_exists] at made
  obtain ⟨⟨input, checked⟩, _, indicators, _, entries, ⟨tables, gates⟩, ran, present, rfl⟩ := made
  obtain ⟨wellFormed, positive, _⟩ := validInput_sound input
  obtain ⟨checked, length⟩ := validPlan_sound checked
  have checked : plan.check (graph.embed : FactorGraph R).sizes.length
      ((graph.embed : FactorGraph R).factors.map (·.scope)) := by
    simpa only [FactorGraph.embed, List.map_map, Function.comp_def] using checked
  have computes := tableOf_computes (graph := (graph.embed : FactorGraph R)) (evidence := evidence)
    checked
  have every := (run_sound (graph := graph.embed) given.zero
    (fun _ _ => factorTable_holds wellFormed given entries)
    (fun _ _ => indicatorTable_holds given indicators)
    (fun i => by simpa only [Nat.zero_add] using computes i) ran obeyed).2
    ⟨⟨[], .nil⟩, by simp [Store.get?, Bool.cond_eq_ite]⟩
  have reads {i x} (mem : i ∈ plan.total :: plan.outputs) (assigned : x ∈ assignments graph.sizes) :
      values (nodeAt tables i (x.getD · 0)) = tableOf graph.embed evidence plan.steps i x := by
    obtain ⟨table, found⟩ := present i mem
    simpa only [nodeAt, found, Option.map_some, Option.getD_some]
      using (every.2 i table found x assigned).2
  have zeros := zeros_mem_assignments positive
  clear every present ran indicators entries obeyed input
  constructor
  · rw [← plan_gives_mass checked declared computes zeros, ← reads (.head _) zeros]
    exact congrArg (values <| nodeAt tables _ ·) (funext fun w => by clear reads; grind)
  intro v
  by_cases known : v < graph.sizes.length
  case neg => simp [known, length]
  have listed : plan.outputs[v]? = some (plan.outputs.getD v 0) := by simp [known, length]
  rw [List.getD_eq_getElem?_getD]
  simp only [List.getElem?_map, List.getElem?_zipIdx, listed, Option.map_some, Option.getD_some,
    Nat.zero_add, List.map_map]
  refine List.map_congr_left fun state mem => ?_
  have assigned := set_mem_assignments zeros (List.mem_range.mp mem)
  have marginal := (reads (.tail _ (List.mem_of_getElem? listed)) assigned).trans
    (plan_gives_marginal checked declared computes assigned known)
  have point (w : Nat) : ((List.replicate graph.sizes.length 0).set v state).getD w 0 =
      if w = v then state else 0 := by clear reads marginal; grind
  simpa only [point, if_true, Function.comp] using marginal

end AttnProof.Check.Internal.Wiring
