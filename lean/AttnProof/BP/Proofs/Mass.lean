import AttnProof.BP.Proofs.Assignments

/-! # The mass of the evidence and of its refinements; posteriors are a distribution -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [OrderedField R] {graph : FactorGraph R} {evidence : Evidence}
  {x : Assignment} {v state : Nat}

theorem lt_length_of_lt_getD {sizes : List Nat} (declared : state < sizes.getD v 0) :
    v < sizes.length := by grind

theorem sum_filter_eq_sum_ite {α : Type} {xs : List α} {f : α → R} {p : α → Prop}
    [DecidablePred p] :
    sumOver (xs.filter (p ·)) f = ∑ x ∈ xs, if p x then f x else 0 := by
  induction xs <;> grind [sumOver]

namespace FactorGraph

theorem weight_nonneg (wellFormed : graph.WellFormed) (x : Assignment) : 0 ≤ graph.weight x :=
  prod_nonneg fun factor mem => by
    rw [Factor.value, List.getD_eq_getElem?_getD]
    cases found : factor.entries[entryIndex graph.sizes factor.scope x]? with
    | none => exact Std.le_refl _
    | some => exact (wellFormed factor mem).2.2 _ (List.mem_of_getElem? found)

theorem observedWeight_nonneg (wellFormed : graph.WellFormed) (x : Assignment) :
    0 ≤ graph.observedWeight evidence x := by
  unfold observedWeight
  split
  · exact weight_nonneg wellFormed x
  · exact Std.le_refl _

theorem mass_nonneg (wellFormed : graph.WellFormed) : 0 ≤ graph.mass evidence :=
  sum_nonneg fun x _ => observedWeight_nonneg wellFormed x

theorem mass_eq_zero_iff (wellFormed : graph.WellFormed) : graph.mass evidence = 0 ↔
    ¬ ∃ x ∈ assignments graph.sizes, 0 < graph.weight x ∧
      ∀ seen ∈ evidence, x[seen.1]? = some seen.2 := by
  constructor
  · rintro zero ⟨x, assigned, positive, agrees⟩
    have : graph.observedWeight evidence x ≤ graph.mass evidence :=
      le_sum (fun x _ => observedWeight_nonneg wellFormed x) assigned
    rw [observedWeight, if_pos agrees, zero] at this
    exact Std.not_le.mpr positive this
  · refine fun none => sum_eq_zero fun x assigned => ite_eq_right_iff.mpr fun agrees => ?_
    exact Std.le_antisymm (Std.not_lt.mp fun positive => none ⟨x, assigned, positive, agrees⟩)
      (weight_nonneg wellFormed x)

theorem exists_agreeing (possible : 0 < graph.mass evidence) :
    ∃ x ∈ assignments graph.sizes, ∀ seen ∈ evidence, x[seen.1]? = some seen.2 :=
  Classical.byContradiction fun none => Std.ne_of_lt possible <| Eq.symm <|
    sum_eq_zero fun x assigned => if_neg fun agrees => none ⟨x, assigned, agrees⟩

/-- Evidence of positive mass names declared variables only. -/
theorem declared_of_possible (possible : 0 < graph.mass evidence) :
    ∀ seen ∈ evidence, seen.1 < graph.sizes.length := fun seen mem =>
  have ⟨_, assigned, agrees⟩ := exists_agreeing possible
  length_of_mem_assignments assigned ▸ (List.getElem?_eq_some_iff.mp (agrees seen mem)).1

theorem mass_cons : graph.mass ((v, state) :: evidence) =
    ∑ x ∈ assignments graph.sizes,
      if x[v]? = some state then graph.observedWeight evidence x else 0 :=
  sum_congr fun x _ => by
    simp only [observedWeight, List.forall_mem_cons]
    by_cases same : x[v]? = some state <;> simp only [same, true_and, false_and, ↓reduceIte]

theorem sum_mass_cons (declared : v < graph.sizes.length) :
    ∑ state ∈ List.range (graph.sizes.getD v 0), graph.mass ((v, state) :: evidence) =
      graph.mass evidence := by
  simp only [mass_cons]
  rw [sum_comm]
  refine sum_congr fun x assigned => ?_
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  have found : x[v]? = some (x.getD v 0) := by simp [length, declared]
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr (inRange v declared))
    fun _ _ other => if_neg (by rw [found]; exact fun same => other (Option.some.inj same).symm),
    if_pos found]
  rfl

theorem sum_posterior (possible : 0 < graph.mass evidence) (declared : v < graph.sizes.length) :
    ∑ state ∈ List.range (graph.sizes.getD v 0), graph.posterior evidence v state = 1 := by
  simp only [posterior, ← sum_div, sum_mass_cons declared]
  rw [Field.div_eq_mul_inv, Field.mul_inv_cancel (Std.ne_of_lt possible).symm]

theorem posterior_nonneg (wellFormed : graph.WellFormed) : 0 ≤ graph.posterior evidence v state :=
  div_nonneg (mass_nonneg wellFormed) (mass_nonneg wellFormed)

theorem posterior_eq_zero_iff (wellFormed : graph.WellFormed) (possible : 0 < graph.mass evidence) :
    graph.posterior evidence v state = 0 ↔
      ¬ ∃ x ∈ assignments graph.sizes, 0 < graph.weight x ∧ x[v]? = some state ∧
        ∀ seen ∈ evidence, x[seen.1]? = some seen.2 := by
  have cancels {a b : R} (nonzero : 0 ≠ b) : a / b = 0 ↔ a = 0 := by grind
  rw [posterior, cancels (Std.ne_of_lt possible), mass_eq_zero_iff wellFormed]
  simp only [List.forall_mem_cons]

theorem mass_cons_eq_zero (wellFormed : graph.WellFormed) (impossible : graph.mass evidence = 0)
    (seen : Nat × Nat) : graph.mass (seen :: evidence) = 0 := by
  rw [mass_eq_zero_iff wellFormed] at *
  exact fun ⟨x, assigned, positive, agrees⟩ =>
    impossible ⟨x, assigned, positive, fun _ mem => agrees _ (.tail _ mem)⟩

/-- The observed weight as a product over the numbers of the factors and of the variables. -/
theorem observedWeight_eq_prod (declared : ∀ seen ∈ evidence, seen.1 < graph.sizes.length)
    (assigned : x ∈ assignments graph.sizes) :
    graph.observedWeight evidence x =
      (∏ f ∈ List.range graph.factors.length, (graph.factors.getD f ⟨[], []⟩).value graph.sizes x) *
      (∏ v ∈ List.range graph.sizes.length,
        if ∀ seen ∈ evidence, seen.1 = v → seen.2 = x.getD v 0 then 1 else 0) := by
  have tables (factors : List (Factor R)) :
      ∏ f ∈ List.range factors.length, (factors.getD f ⟨[], []⟩).value graph.sizes x =
        ∏ factor ∈ factors, factor.value graph.sizes x := by
    induction factors with
    | nil => rfl
    | cons _ _ ih => simp only [List.length_cons, List.range_succ_eq_map, prod_cons, prod_map,
        List.getD_cons_zero, List.getD_cons_succ, ih]
  have tests (p : Nat → Prop) [DecidablePred p] (vs : List Nat) :
      (∏ v ∈ vs, if p v then (1 : R) else 0) = if ∀ v ∈ vs, p v then 1 else 0 := by
    clear declared assigned tables
    induction vs <;> simp <;> grind
  have agrees : (∀ v ∈ List.range graph.sizes.length, ∀ seen ∈ evidence,
      seen.1 = v → seen.2 = x.getD v 0) ↔ ∀ seen ∈ evidence, x[seen.1]? = some seen.2 := by
    have := length_of_mem_assignments assigned
    clear tables tests
    exact ⟨fun h seen mem => by have := h seen.1 (by grind) seen mem rfl; grind, by grind⟩
  simp only [tables, tests, agrees, observedWeight, weight]
  split
  · rw [Semiring.mul_one]
  · rw [Semiring.mul_zero]

end FactorGraph
end AttnProof.BP
