import AttnProof.BP.Proofs.Plan
import AttnProofBridge.BP.Model.Internal.Entries
import AttnProofBridge.BP.Model.Internal.Layout

/-!
# The tokens of a layout carry out the steps of a plan

Token 0 is the leaf zero. It stands for every entry that is zero whatever the evidence.
-/
namespace AttnProof.Check.Internal.Wiring
open BP Lean.Grind

def allBelow (test : Nat → Bool) : Nat → Bool
  | 0 => true
  | n + 1 => test n && allBelow test n

def Axes.mentions (v : Nat) : Axes → Bool
  | [] => false
  | (w, _) :: axes => w.beq v || mentions v axes

/-- The tokens `term 0, …, term (count - 1)` that are not zero, in front of `rest`. -/
def nonzero (term : Nat → Nat) (rest : List Nat) : (count : Nat) → List Nat
  | 0 => rest
  | n + 1 => bif (term n).beq 0 then nonzero term rest n else nonzero term (term n :: rest) n

namespace Layout
variable (layout : Layout)

def isProduct (i a b : Nat) : Bool :=
  bif a.beq 0 || b.beq 0 then i.beq 0 else layout.has i (gateCode (.product, a, b))

/-- If token `i` adds up the first few `terms`, in any bracketing, the terms that are left. -/
def peel : (fuel i : Nat) → (terms : List Nat) → Option (List Nat)
  | 0, _, _ | _, _, [] => none
  | fuel + 1, i, term :: rest =>
    bif i.beq term then some rest
    else bif i.blt layout.size && (layout.kind i).beq 0 then
      (peel fuel (layout.left i) (term :: rest)).bind (peel fuel (layout.right i))
    else none

def isSum (i count : Nat) (term : Nat → Nat) : Bool :=
  match nonzero term [] count with
  | [] => i.beq 0
  | terms => (layout.peel count i terms).any List.isEmpty

/-- What the checks read of the network. -/
structure Network where
  states : Nat → Nat
  scope : Nat → Option (List Nat)
  entry : Nat → Nat → Rat

def Network.of (graph : FactorGraph Rat) : Network :=
  let sizes := SkipList.ofList graph.sizes
  let scopes := SkipList.ofList (graph.factors.map (·.scope))
  let entries := entryTables graph
  ⟨fun v => (sizes.get? v).getD 0, scopes.get?, entryIn entries⟩

def carriesOut (network : Network) (table : NodeTable) (step : Step) : Bool :=
  let axes := table.axes
  let everywhere (test : Nat → (Nat → Nat) → Bool) :=
    axes.all (fun (v, states) => Nat.blt 0 states && states.beq (network.states v)) &&
      allBelow (fun i => test (table.nodes i) (axes.state i)) axes.volume
  match step with
  | .factor f => (network.scope f).any fun scope =>
    axes == factorAxes network.states scope && allBelow (fun i =>
      layout.has (table.nodes i) (leafCode (.entry f i)) ||
        (table.nodes i).beq 0 && network.entry f i = 0) axes.volume
  | .evidence v => axes.mentions v && everywhere fun i x =>
    layout.has i (leafCode (.indicator v (x v)))
  | .multiply a b =>
    let (a, b) := (layout.table a, layout.table b)
    a.axes.all (axes.mentions ·.1) && b.axes.all (axes.mentions ·.1) &&
      everywhere fun i x => layout.isProduct i (a.read x) (b.read x)
  | .sumOut a v =>
    let a := layout.table a
    let states := network.states v
    Nat.blt 0 states && a.axes.all (fun (w, _) => w.beq v || axes.mentions w) &&
      everywhere fun i x => layout.isSum i states fun state =>
        a.read fun w => bif w.beq v then state else x w

def follows (graph : FactorGraph Rat) (plan : Plan) : Bool :=
  let network := Network.of graph
  allFrom (fun i => layout.carriesOut network (layout.table i)) 0 plan.steps

end Layout

theorem allBelow_sound {test : Nat → Bool} {n i : Nat} (all : allBelow test n) (below : i < n) :
    test i := by
  induction n <;> grind [allBelow]

theorem Axes.mentions_iff {axes : Axes} {v : Nat} :
    axes.mentions v ↔ ∃ axis ∈ axes, axis.1 = v := by
  induction axes <;> simp [mentions, *]

/-- A test of every entry of a table covers each assignment, up to the variables that it lacks. -/
theorem NodeTable.covers {table : NodeTable} {sizes : List Nat} {x : Assignment}
    {test : Nat → (Nat → Nat) → Bool} (assigned : x ∈ assignments sizes)
    (sized : table.axes.all fun (v, states) => Nat.blt 0 states && states.beq (sizes.getD v 0))
    (all : allBelow (fun i => test (table.nodes i) (table.axes.state i)) table.axes.volume) :
    ∃ y, test (table.read (x.getD · 0)) y ∧
      ∀ v, table.axes.mentions v → v < sizes.length ∧ y v = x.getD v 0 := by
  simp only [List.all_eq_true, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at sized
  have declared axis (mem : axis ∈ table.axes) : axis.1 < sizes.length := by
    have := sized axis mem
    clear sized all
    grind
  have ⟨below, decodes⟩ := Axes.state_index (axes := table.axes) (x := (x.getD · 0)) fun axis mem =>
    (sized axis mem).2 ▸ (mem_assignments.mp assigned).2 _ (declared axis mem)
  refine ⟨_, allBelow_sound all below, fun v mentioned => ?_⟩
  obtain ⟨axis, mem, rfl⟩ := Axes.mentions_iff.mp mentioned
  exact ⟨declared axis mem, decodes axis mem⟩

variable {R : Type} [ExpLogField R] {values : Nat → R}

theorem sum_nonzero (zero : values 0 = 0) (term : Nat → Nat) (rest : List Nat) (count : Nat) :
    sumOver (nonzero term rest count) values =
      (∑ i ∈ List.range count, values (term i)) + sumOver rest values := by
  induction count generalizing rest with
  | zero => simp [nonzero, AddCommMonoid.zero_add]
  | succ n ih =>
    simp only [nonzero, Bool.cond_eq_ite, Nat.beq_eq, List.range_succ, sum_append, sum_cons,
      sum_nil]
    split <;> simp only [sum_cons, *] <;> clear ih <;> grind

namespace Layout.Means

section
variable {layout : Layout} {i : Nat} {graph : FactorGraph R} {soft : SoftEvidence R}
  (means : layout.Means graph soft values)
include means

theorem product {a b : Nat} (made : layout.isProduct i a b) :
    values i = values a * values b := by
  simp only [isProduct, Bool.cond_eq_ite, Bool.or_eq_true, Nat.beq_eq] at made
  split at made
  next folded =>
    rcases folded with rfl | rfl <;>
      simp [Nat.eq_of_beq_eq_true made, means.zero, Semiring.zero_mul, Semiring.mul_zero]
  · exact means.gate made

theorem peeled {fuel : Nat} {terms rest : List Nat}
    (made : layout.peel fuel i terms = some rest) :
    sumOver terms values = values i + sumOver rest values := by
  induction fuel generalizing i terms rest with
  | zero => simp [peel] at made
  | succ fuel ih =>
    obtain _ | ⟨term, terms⟩ := terms
    · simp [peel] at made
    simp only [peel, Bool.cond_eq_ite, Nat.beq_eq, Bool.and_eq_true, Nat.blt_eq] at made
    split at made
    next same => cases made; rw [same, sum_cons]
    simp only [Option.ite_none_right_eq_some, Option.bind_eq_some_iff] at made
    obtain ⟨⟨inRange, kind⟩, _, first, second⟩ := made
    rw [ih first, ih second, means.gate (i := i) (operation := .sum)
      (has_iff.mpr ⟨inRange, by rw [kind]; rfl⟩), Operation.apply, Semiring.add_assoc]

theorem sum {count : Nat} {term : Nat → Nat} (made : layout.isSum i count term) :
    values i = ∑ state ∈ List.range count, values (term state) := by
  have all := sum_nonzero means.zero term [] count
  rw [sum_nil, Semiring.add_zero] at all
  rw [← all]
  unfold isSum at made
  split at made
  next empty => rw [empty, Nat.eq_of_beq_eq_true made, means.zero, sum_nil]
  simp only [Option.any_eq_true, List.isEmpty_iff, exists_eq_right] at made
  rw [means.peeled made, sum_nil, Semiring.add_zero]

end

variable {layout : Layout} {graph : FactorGraph Rat} {soft : SoftEvidence R}
  {table : NodeTable} {x : Assignment} (means : layout.Means graph.embed soft values)
include means

theorem factor {f : Nat} {tables : Nat → Assignment → R} (wellFormed : graph.WellFormed)
    (assigned : x ∈ assignments graph.sizes)
    (made : layout.carriesOut (.of graph) table (.factor f)) :
    values (table.read (x.getD · 0)) = (Step.factor f).softValue graph.embed soft tables x := by
  simp only [carriesOut, Network.of, SkipList.get?_ofList, ← List.getD_eq_getElem?_getD,
    Option.any_eq_true, Bool.and_eq_true, beq_iff_eq, List.getElem?_map,
    Option.map_eq_some_iff] at made
  obtain ⟨_, ⟨factor, known, rfl⟩, axes, all⟩ := made
  have below := (Axes.state_index (axes := table.axes) (x := (x.getD · 0)) <| by
    rw [axes]
    exact List.forall_mem_map.mpr fun v mem => (mem_assignments.mp assigned).2 v
      ((wellFormed factor (List.mem_of_getElem? known)).1 v (List.mem_reverse.mp mem))).1
  have entry := allBelow_sound all below
  simp only [Bool.or_eq_true, Bool.and_eq_true, Nat.beq_eq, decide_eq_true_eq,
    entryIn_entryTables] at entry
  have held : values (table.read (x.getD · 0)) =
      (Source.entry f (table.axes.index (x.getD · 0))).softValue graph.embed soft := by
    obtain has | ⟨token, zero⟩ := entry
    · exact means.leaf has
    · rw [NodeTable.read, token, means.zero, Source.softValue, embed_entry, zero, ofRat_zero]
  rw [held, axes, Axes.index_reverse]
  simp [Source.softValue, Step.softValue, FactorGraph.embed, Factor.value, known]

theorem step {step : Step} (wellFormed : graph.WellFormed) (assigned : x ∈ assignments graph.sizes)
    (made : layout.carriesOut (.of graph) table step) :
    values (table.read (x.getD · 0)) =
      step.softValue graph.embed soft
        (fun i x => values ((layout.table i).read (x.getD · 0))) x := by
  have length := length_of_mem_assignments assigned
  cases step
  case factor => exact means.factor wellFormed assigned made
  all_goals simp only [carriesOut, Network.of, SkipList.get?_ofList, ← List.getD_eq_getElem?_getD,
    Bool.and_eq_true] at made
  case evidence v =>
    obtain ⟨y, has, agree⟩ := NodeTable.covers assigned made.2.1
      (test := fun i x => layout.has i (leafCode (.indicator v (x v)))) made.2.2
    rw [means.leaf has, (agree v made.1).2]
    rfl
  case multiply a b =>
    obtain ⟨y, product, agree⟩ := NodeTable.covers assigned made.2.1 (test := fun i x =>
      layout.isProduct i ((layout.table a).read x) ((layout.table b).read x)) made.2.2
    have same {operand : NodeTable} (within : operand.axes.all (table.axes.mentions ·.1)) :
        operand.read y = operand.read (x.getD · 0) := congrArg operand.nodes <|
      Axes.index_congr fun axis mem => (agree _ (List.all_eq_true.mp within axis mem)).2
    rw [means.product product, same made.1.1, same made.1.2, Step.softValue]
  case sumOut a v =>
    obtain ⟨y, sum, agree⟩ := NodeTable.covers assigned made.2.1 (test := fun i x =>
      layout.isSum i (graph.sizes.getD v 0) fun state =>
        (layout.table a).read fun w => bif w.beq v then state else x w) made.2.2
    rw [means.sum sum]
    refine sum_congr fun state _ => congrArg values <| congrArg (layout.table a).nodes <|
      Axes.index_congr fun axis mem => ?_
    have within := List.all_eq_true.mp made.1.2 axis mem
    have positive := made.1.1
    have := agree axis.1
    simp only [Bool.or_eq_true, Bool.cond_eq_ite, Nat.beq_eq, Nat.blt_eq] at within positive ⊢
    clear made sum agree means
    grind

theorem computes {plan : Plan} (wellFormed : graph.WellFormed)
    (follows : layout.follows graph plan) :
    plan.SoftComputes graph.embed soft fun i x => values ((layout.table i).read (x.getD · 0)) :=
  fun i inRange _ assigned => means.step wellFormed assigned <| by
    simpa only [Nat.zero_add] using allFrom_sound follows (List.getElem?_eq_getElem inRange)

end Layout.Means
end AttnProof.Check.Internal.Wiring
