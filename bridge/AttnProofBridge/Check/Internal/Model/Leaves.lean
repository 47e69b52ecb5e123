import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.Embedding
import AttnProofBridge.Check.Internal.Model.NodeTable

/-! # The leaves of a network's circuit, and the tables that they form -/
namespace AttnProof.Check.Internal.Wiring
open BP

def indicatorSources (graph : FactorGraph Rat) : List (List BP.Source) :=
  graph.sizes.zipIdx.map fun (size, v) => (List.range size).map (.indicator v)

def entrySources (graph : FactorGraph Rat) : List (List BP.Source) :=
  graph.factors.zipIdx.map fun (factor, f) =>
    factor.entries.zipIdx.map fun (entry, i) => if entry = 0 then .zero else .entry f i

/-- Zero, an indicator for each state, then the entries that are not zero. -/
def leavesOf (graph : FactorGraph Rat) : List BP.Source :=
  .zero :: (indicatorSources graph ++ entrySources graph).flatten.filter (· != .zero)

/-- Number the sources that are not zero, from `first` on. -/
def number (first : Nat) (groups : List (List BP.Source)) : List (List Nat) :=
  List.reverse <| Prod.snd <| groups.foldl (init := (first, [])) fun (next, done) group =>
    let (next, nodes) := group.foldl (init := (next, [])) fun (next, nodes) source =>
      if source = .zero then (next, 0 :: nodes) else (next + 1, next :: nodes)
    (next, nodes.reverse :: done)

/-- The nodes of `groups`, once it is confirmed that each is the right one of `leaves`. -/
def locate (leaves : Nat → Option BP.Source) (first : Nat) (groups : List (List BP.Source)) :
    Option (List (List Nat)) :=
  let nodes := number first groups
  if nodes.map (·.map leaves) = groups.map (·.map some) then some nodes else none

def indicatorTable (size : Nat → Nat) (nodes : Nat → Option (List Nat)) (v : Nat) :
    Option NodeTable :=
  (nodes v).map fun nodes => ⟨[(v, size v)], .ofList nodes⟩

def factorTable (size : Nat → Nat) (factors : Nat → Option (Factor Rat))
    (nodes : Nat → Option (List Nat)) (f : Nat) : Option NodeTable :=
  (factors f).bind fun factor => (nodes f).map fun nodes =>
    ⟨factor.scope.reverse.map fun v => (v, size v), .ofList nodes⟩

variable {R : Type} [ExpLogField R] {graph : FactorGraph Rat} {evidence : Evidence}
  {values : Nat → R} {leaves : Nat → Option BP.Source} {first : Nat} {nodes : List (List Nat)}
  {table : NodeTable}

/-- Node 0 has the value zero, and each leaf that of its source. -/
structure LeafValues (graph : FactorGraph Rat) (evidence : Evidence)
    (leaves : Nat → Option BP.Source) (values : Nat → R) : Prop where
  zero : values 0 = 0
  leaf : ∀ i source, leaves i = some source → values i = source.value graph.embed evidence

theorem embed_entry (f i : Nat) :
    ((graph.embed : FactorGraph R).factors.getD f ⟨[], []⟩).entries.getD i 0 =
      ofRat ((graph.factors.getD f ⟨[], []⟩).entries.getD i 0) := by
  simp only [FactorGraph.embed, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases graph.factors[f]? with
  | none => exact ofRat_zero.symm
  | some factor => cases found : factor.entries[i]? <;> simp [found, ofRat_zero]

theorem locate_sound {groups : List (List BP.Source)} {g : Nat} {group : List Nat}
    (given : LeafValues graph evidence leaves values)
    (located : locate leaves first groups = some nodes) (found : nodes[g]? = some group) :
    ∃ sources, groups[g]? = some sources ∧ ∀ i : Nat,
      values (group[i]?.getD 0) = (sources[i]?.getD .zero).value graph.embed evidence := by
  obtain ⟨same, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp located
  have row := (congrArg (·[g]?) same).symm
  simp only [List.getElem?_map, found, Option.map_some, Option.map_eq_some_iff] at row
  refine row.imp fun sources => And.imp_right fun row i => ?_
  have entry := congrArg (·[i]?) row
  simp only [List.getElem?_map] at entry
  revert entry
  cases group[i]? <;> cases sources[i]? <;> simp
  · exact given.zero
  · exact fun entry => given.leaf _ _ entry.symm

theorem indicatorTable_holds {v : Nat} (given : LeafValues graph evidence leaves values)
    (located : locate leaves first (indicatorSources graph) = some nodes)
    (made : indicatorTable (graph.sizes.getD · 0) (nodes[·]?) v = some table) :
    table.Holds graph.sizes values (indicator evidence v) := by
  obtain ⟨group, found, rfl⟩ := Option.map_eq_some_iff.mp made
  obtain ⟨sources, listed, each⟩ := locate_sound given located found
  intro x assigned
  have declared : v < graph.sizes.length := by
    simpa [indicatorSources] using (List.getElem?_eq_some_iff.mp listed).1
  obtain rfl : (List.range (graph.sizes.getD v 0)).map (.indicator v) = sources := by
    simpa [indicatorSources, declared] using listed
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  have state : x[v]? = some (x.getD v 0) := by simp [length, declared]
  refine ⟨List.forall_mem_singleton.mpr (inRange v declared), ?_⟩
  simp only [NodeTable.read, SkipList.get?_ofList, each, Axes.index, Nat.mul_eq, Nat.add_eq,
    Nat.zero_mul, Nat.zero_add, List.getElem?_map, List.getElem?_range (inRange v declared),
    Option.map_some, Option.getD_some, Source.value, indicator, state, Option.some.injEq,
    @eq_comm _ (x.getD v 0)]

theorem factorTable_holds {f : Nat} {tables : Nat → Assignment → R} (wellFormed : graph.WellFormed)
    (given : LeafValues graph evidence leaves values)
    (located : locate leaves first (entrySources graph) = some nodes)
    (made : factorTable (graph.sizes.getD · 0) (graph.factors[·]?) (nodes[·]?) f = some table) :
    table.Holds graph.sizes values fun x =>
      (Step.factor f).value graph.embed evidence tables x := by
  obtain ⟨factor, known, made⟩ := Option.bind_eq_some_iff.mp made
  obtain ⟨group, found, rfl⟩ := Option.map_eq_some_iff.mp made
  obtain ⟨sources, listed, each⟩ := locate_sound given located found
  simp only [entrySources, List.getElem?_map, List.getElem?_zipIdx, known, Option.map_some,
    Option.some.injEq, Nat.zero_add] at listed
  refine fun x assigned => ⟨List.forall_mem_map.mpr fun v mem => ?_, ?_⟩
  · exact (mem_assignments.mp assigned).2 v
      ((wellFormed factor (List.mem_of_getElem? known)).1 v (List.mem_reverse.mp mem))
  · simp only [NodeTable.read, SkipList.get?_ofList, each, Axes.index_reverse, ← listed]
    cases entry : factor.entries[entryIndex graph.sizes factor.scope x]? with
    | none => simp [Source.value, Step.value, FactorGraph.embed, Factor.value, known, entry]
    | some q =>
      by_cases zero : q = 0 <;> simp [Source.value, Step.value, FactorGraph.embed, Factor.value,
        known, entry, zero, ofRat_zero]

end AttnProof.Check.Internal.Wiring
