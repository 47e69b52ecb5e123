import AttnProof.BP.Proofs.Query
import AttnProofBridge.BP.Query.Buckets
import AttnProofBridge.BP.Shared.Infer

/-! # Checking a query, and computing its masses by elimination -/
namespace AttnProof.Check.Internal
open BP

/-- `ranks` is a hint: it puts each variable above its parents. -/
def validBayesian (graph : FactorGraph Rat) (ranks : List Nat) : Bool :=
  (graph.factors.map (·.scope.getLast?)).isPerm ((List.range graph.sizes.length).map some) &&
    graph.factors.all fun factor =>
      let child := factor.scope.getLastD 0
      let width := graph.sizes.getD child 0
      let entries := SkipList.ofList factor.entries
      factor.scope.dropLast.all (ranks.getD · 0 < ranks.getD child 0) &&
        (List.range (factor.entries.length / width)).all fun row =>
          (∑ state ∈ List.range width, (entries.get? (row * width + state)).getD 0) == 1

def validQuery (query : Query Rat) (ranks : List Nat) : Bool :=
  validInput query.graph [] && validInput query.cut query.interventions &&
    validInput query.seen query.fixed &&
    query.likelihoods.length == query.graph.sizes.length &&
    query.likelihoods.all (·.all (0 ≤ ·)) &&
    (query.interventions.isEmpty || validBayesian query.graph ranks)

/-- The part of a table that agrees with the evidence. It no longer mentions what is observed. -/
def sliced (size : Nat → Nat) (table : Table) : Evidence → Table
  | [] => table
  | seen :: rest =>
    let table := sliced size table rest
    bif table.scope.contains seen.1 then
      (table.multiply (.ofEvidence size [seen] seen.1)).sumOut size seen.1
    else table

/-- The tables that are left when the variables of `order` are summed out. -/
def summed (graph : FactorGraph Rat) (evidence : Evidence) (order : List Nat) : List Table :=
  sumAll graph.sizes order <|
    (graph.factors.map fun factor =>
      sliced (graph.sizes.getD · 0) (.ofFactor (graph.sizes.getD · 0) factor) evidence) ++
    evidence.map fun seen => .ofEvidence (graph.sizes.getD · 0) [seen] seen.1

/-- The entry of the tables' product at which `variables`, of `count` in all, have `states`. -/
def entryAt (tables : List Table) (count : Nat) (variables states : List Nat) : Rat :=
  let x := extend count variables states
  productOf tables (x.getD · 0)

/-- The mass of the evidence, if `order` has each variable once. -/
def totalMass (graph : FactorGraph Rat) (evidence : Evidence) (order : List Nat) : Rat :=
  entryAt (summed graph evidence order) graph.sizes.length [] []

variable {graph : FactorGraph Rat} {evidence : Evidence} {query : Query Rat}
  {ranks kept order states : List Nat}

theorem validBayesian_sound (valid : validBayesian graph ranks) : graph.IsBayesian := by
  simp only [validBayesian, SkipList.get?_ofList, Bool.and_eq_true, List.all_eq_true, beq_iff_eq,
    decide_eq_true_eq, List.isPerm_iff, List.mem_range, ← List.getD_eq_getElem?_getD] at valid
  exact ⟨valid.1, ⟨(ranks.getD · 0), fun _ mem => (valid.2 _ mem).1⟩,
    fun _ mem => (valid.2 _ mem).2⟩

theorem validQuery_sound (valid : validQuery query ranks) : query.WellFormed ∧
    validInput query.cut query.interventions ∧ validInput query.seen query.fixed := by
  simp only [validQuery, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, beq_iff_eq,
    decide_eq_true_eq, List.isEmpty_iff, and_assoc] at valid
  obtain ⟨input, cut, seen, length, nonneg, causal⟩ := valid
  exact ⟨⟨(validInput_sound input).1, length, nonneg,
    fun some => validBayesian_sound (causal.resolve_left some)⟩, cut, seen⟩

private theorem prod_indicators {x : Assignment} :
    ∏ seen ∈ evidence, (indicator [seen] seen.1 x : Rat) =
      if ∀ seen ∈ evidence, x[seen.1]? = some seen.2 then 1 else 0 := by
  induction evidence with
  | nil => simp
  | cons seen rest ih =>
    rw [prod_cons, ih]
    by_cases agrees : x[seen.1]? = some seen.2
    · simp only [indicator, List.forall_mem_cons, agrees, true_and]
      simp
    · simp [indicator, agrees]

private theorem sliced_sorted {size : Nat → Nat} {table : Table}
    (sorted : table.scope.Pairwise (· < ·)) :
    (sliced size table evidence).scope.Pairwise (· < ·) := by
  induction evidence with
  | nil => exact sorted
  | cons seen rest ih =>
    simp only [sliced, Bool.cond_eq_ite]
    split
    · exact (union_sorted ih (List.pairwise_singleton _ _)).erase _
    · exact ih

private theorem value_sliced {sizes : List Nat} {table : Table} {x : Assignment}
    (sorted : table.scope.Pairwise (· < ·)) (assigned : x ∈ assignments sizes)
    (agrees : ∀ seen ∈ evidence, x[seen.1]? = some seen.2) :
    (sliced (sizes.getD · 0) table evidence).value (x.getD · 0) = table.value (x.getD · 0) := by
  induction evidence with
  | nil => rfl
  | cons seen rest ih =>
    have ⟨found, agrees⟩ := List.forall_mem_cons.mp agrees
    have ⟨length, inRange⟩ := mem_assignments.mp assigned
    have ⟨within, same⟩ := List.getElem?_eq_some_iff.mp found
    have state : seen.2 < sizes.getD seen.1 0 := by
      have := inRange _ (length ▸ within)
      rwa [List.getD_eq_getElem?_getD (l := x), found] at this
    rw [← ih agrees]
    simp only [sliced, Bool.cond_eq_ite]
    split
    · rw [Table.value_sumOut (union_sorted (sliced_sorted sorted) (List.pairwise_singleton _ _))
        assigned, sum_eq_single List.nodup_range (List.mem_range.mpr state)]
      · rw [← same, List.set_getElem_self, Table.value_multiply,
          Table.value_ofEvidence assigned (length ▸ within)]
        simp [indicator, found]
      · intro other mem differs
        rw [Table.value_multiply, Table.value_ofEvidence
          (set_mem_assignments assigned (List.mem_range.mp mem)) (length ▸ within)]
        simp [indicator, within, differs]
    · rfl

theorem entryAt_summed (input : validInput graph evidence)
    (all : (kept ++ order).Perm (List.range graph.sizes.length))
    (joint : states ∈ assignments (kept.map (graph.sizes.getD · 0))) :
    entryAt (summed graph evidence order) graph.sizes.length kept states =
      ∑ x ∈ assignments graph.sizes,
        if kept.map (x.getD · 0) = states then graph.observedWeight evidence x else 0 := by
  have ⟨wellFormed, positive, declared⟩ := validInput_sound input
  have ⟨assigned, agrees⟩ :=
    extend_spec positive (List.nodup_append.mp (all.nodup_iff.mpr List.nodup_range)).1 joint
  rw [entryAt, summed, productOf_sumAll _ assigned,
    sumVariables_congr (g := graph.observedWeight evidence) _ assigned,
    sumVariables_all_but_list (((List.reverse_perm order).append_left kept).trans all) assigned,
    agrees]
  · intro x assigned
    rw [productOf, prod_append, prod_map, prod_map,
      prod_congr fun seen mem => Table.value_ofEvidence assigned (declared seen mem),
      prod_indicators, FactorGraph.observedWeight]
    split
    next agrees =>
      exact (Rat.mul_one _).trans <| prod_congr fun factor mem =>
        (value_sliced increasing_sorted assigned agrees).trans
          (Table.value_ofFactor assigned (wellFormed factor mem).1 (wellFormed factor mem).2.2)
    · exact Rat.mul_zero _
  · simp only [SortedScopes, List.forall_mem_append, List.forall_mem_map]
    exact ⟨fun _ _ => sliced_sorted increasing_sorted, fun _ _ => List.pairwise_singleton _ _⟩

theorem entryAt_eq_massOf (input : validInput query.seen query.fixed)
    (all : (kept ++ order).Perm (List.range query.graph.sizes.length))
    (joint : states ∈ query.jointStates kept) :
    entryAt (summed query.seen query.fixed order) query.graph.sizes.length kept states =
      query.massOf kept states := by
  rw [Query.massOf, ← Query.observedWeight_seen]
  exact entryAt_summed input all joint

theorem totalMass_eq (input : validInput graph evidence)
    (all : order.Perm (List.range graph.sizes.length)) :
    totalMass graph evidence order =
      sumOver (assignments graph.sizes) (graph.observedWeight evidence) :=
  (entryAt_summed (kept := []) input all (.head _)).trans (sum_congr fun _ _ => if_pos rfl)

end AttnProof.Check.Internal
