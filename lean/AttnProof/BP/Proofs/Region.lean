import AttnProof.BP.Proofs.Messages

/-!
# Settled messages on a forest give the exact marginals

Grow a region from one variable, a factor at a time. The variable's support is always the sum, over
the rest of the region, of the factors inside times the messages that come from outside. A new
factor touches the region in one variable only, so its message unfolds into exactly the new terms.
When no factor is left to add, the region is a component, and the others only scale the marginal.
-/
namespace AttnProof.BP.FactorGraph
open Lean.Grind

variable {R : Type} [OrderedField R] (graph : FactorGraph R) (evidence : Evidence)
  (incoming : Messages R)

/-- A variable's evidence, times the messages to it from the factors `outside`. -/
def inflow (outside : List Nat) (v state : Nat) : R :=
  evidenceWeight evidence v state *
    (∏ f ∈ outside, if v ∈ graph.scopeOf f then incoming f v state else 1)

/-- The tables of the factors `inside`, times all that flows into the variables `vs`. -/
def regionWeight (inside outside vs : List Nat) (x : Assignment) : R :=
  (∏ f ∈ inside, (graph.factorAt f).value graph.sizes x) *
    (∏ v ∈ vs, graph.inflow evidence incoming outside v (x.getD v 0))

/-- The factors `inside` and the variables `root :: vs` are connected, and account for the support
of `root`. -/
structure Region (root : Nat) (inside outside vs : List Nat) : Prop where
  factors : (inside ++ outside).Perm (List.range graph.factors.length)
  nodup : (root :: vs).Nodup
  declared : ∀ v ∈ root :: vs, v < graph.sizes.length
  covers : ∀ f ∈ inside, ∀ v ∈ graph.scopeOf f, v ∈ root :: vs
  linked : ∀ g ∈ outside, ∀ v ∈ root :: vs, graph.Linked g (.variable v) (.variable root)
  sums : ∀ x ∈ assignments graph.sizes, graph.support evidence incoming root (x.getD root 0) =
    sumVariables graph.sizes vs (graph.regionWeight evidence incoming inside outside (root :: vs)) x

variable {graph evidence incoming} {root g u w : Nat} {inside outside vs : List Nat}

theorem regionWeight_ignores (covers : ∀ f ∈ inside, ∀ v ∈ graph.scopeOf f, v ∈ vs)
    (absent : w ∉ vs) : Ignores (graph.regionWeight evidence incoming inside outside vs) w := by
  intro x state
  unfold regionWeight
  congr 1
  · exact prod_congr fun f mem => Factor.value_ignores (mt (covers f mem w) absent) x state
  · refine prod_congr fun v mem => ?_
    simp only [List.getD_eq_getElem?_getD, List.getElem?_set_ne (show w ≠ v by grind)]

/-- A factor that touches the variables `vs` in `u` alone contributes one message. -/
theorem regionWeight_cons_outside (nodup : vs.Nodup) (mem : u ∈ vs)
    (touches : ∀ v ∈ vs, v ∈ graph.scopeOf g ↔ v = u) (x : Assignment) :
    graph.regionWeight evidence incoming inside (g :: outside) vs x =
      graph.regionWeight evidence incoming inside outside vs x * incoming g u (x.getD u 0) := by
  have single : (∏ v ∈ vs, if v ∈ graph.scopeOf g then incoming g v (x.getD v 0) else 1) =
      incoming g u (x.getD u 0) := by
    rw [prod_perm (perm_cons_filter_ne nodup mem), prod_cons, if_pos ((touches u mem).mpr rfl),
      prod_eq_one_of_forall fun v other => if_neg (by grind), Semiring.mul_one]
  simp only [regionWeight, inflow, prod_cons, prod_mul, single]
  clear single touches
  grind

theorem region_start (declared : root < graph.sizes.length) :
    graph.Region evidence incoming root [] (List.range graph.factors.length) [] where
  factors := .refl _
  nodup := by simp
  declared := by simpa
  covers := by simp
  linked _ _ _ mem := List.mem_singleton.mp mem ▸ .refl nofun
  sums _ _ := by
    simp only [sumVariables, regionWeight, inflow, support, factorsOf, prod_filter_eq_prod_ite,
      prod_cons, prod_nil, Semiring.one_mul, Semiring.mul_one]

namespace Region

theorem reorder {others : List Nat} (region : graph.Region evidence incoming root inside outside vs)
    (perm : outside.Perm others) : graph.Region evidence incoming root inside others vs :=
  { region with
    factors := (perm.symm.append_left inside).trans region.factors
    linked := fun g mem => region.linked g (perm.mem_iff.mpr mem)
    sums := by
      unfold regionWeight inflow
      simp only [← prod_perm perm]
      exact region.sums }

theorem fresh_factor (region : graph.Region evidence incoming root inside (g :: outside) vs) :
    g ∉ outside :=
  (List.nodup_cons.mp (List.nodup_append.mp (region.factors.nodup_iff.mpr List.nodup_range)).2.1).1

/-- A variable beyond the region hears nothing from the factors inside it. -/
theorem toFactor_eq_inflow (region : graph.Region evidence incoming root inside (g :: outside) vs)
    (beyond : w ∉ root :: vs) (state : Nat) :
    graph.toFactor evidence incoming w g state =
      graph.inflow evidence incoming outside w state := by
  rw [toFactor, inflow]
  congr 1
  rw [prod_filter_eq_prod_ite, factorsOf, prod_filter_eq_prod_ite, ← prod_perm region.factors,
    prod_append, prod_eq_one_of_forall fun f mem => if_neg (mt (region.covers f mem w) beyond),
    prod_cons, if_neg (not_not_intro rfl), ite_self, Semiring.one_mul, Semiring.one_mul]
  exact prod_congr fun f mem => by
    rw [if_pos (show f ≠ g from fun same => region.fresh_factor (same ▸ mem))]

theorem grow (region : graph.Region evidence incoming root inside (g :: outside) vs)
    (wellFormed : graph.WellFormed) (forest : graph.IsForest)
    (settled : graph.Settled evidence incoming) (mem : u ∈ root :: vs)
    (inScope : u ∈ graph.scopeOf g) :
    graph.Region evidence incoming root (g :: inside) outside
      (vs ++ (graph.scopeOf g).filter (· ≠ u)) := by
  have distinct : (graph.scopeOf g).Nodup := forest.1 _ (factorAt_mem inScope)
  have touches : ∀ v ∈ root :: vs, v ∈ graph.scopeOf g ↔ v = u := fun v isOld =>
    ⟨fun also => forest.eq_of_linked
      ((region.linked g (.head _) v isOld).symm.join (region.linked g (.head _) u mem).symm) also
      inScope, fun same => same ▸ inScope⟩
  have beyond : ∀ w ∈ (graph.scopeOf g).filter (· ≠ u), w ∉ root :: vs := fun w isNew isOld => by
    simp [touches w isOld] at isNew
  have old_or_new {P : Nat → Prop} (old : ∀ v ∈ root :: vs, P v)
      (new : ∀ v ∈ graph.scopeOf g, P v) :
      ∀ v ∈ root :: (vs ++ (graph.scopeOf g).filter (· ≠ u)), P v :=
    List.forall_mem_append (l₁ := root :: vs).mpr ⟨old, fun v h => new v (List.mem_filter.mp h).1⟩
  refine ⟨List.perm_middle.symm.trans region.factors, ?_,
    old_or_new region.declared (wellFormed _ (factorAt_mem inScope)).1, ?_, ?_, ?_⟩
  · exact List.nodup_append (l₁ := root :: vs).mpr ⟨region.nodup,
      distinct.sublist List.filter_sublist,
      fun v isOld w isNew same => beyond w isNew (same ▸ isOld)⟩
  · have := region.covers
    clear old_or_new beyond touches
    grind
  · intro other isOutside
    have old := region.linked other (.tail _ isOutside)
    have different : g ≠ other := fun same => region.fresh_factor (same ▸ isOutside)
    exact old_or_new old fun v isNew =>
      .step (b := .factor g) nofun isNew (.step (b := .variable u) (by simpa) inScope (old u mem))
  · intro x assigned
    rw [region.sums x assigned, sumVariables_append]
    refine sumVariables_congr (fun y assigned => ?_) assigned
    rw [regionWeight_cons_outside region.nodup mem touches, ← settled g u inScope,
      toVariable_eq_sumVariables distinct inScope (region.declared u mem) assigned,
      ← sumVariables_mul_left fun w isNew => regionWeight_ignores region.covers (beyond w isNew)]
    congr 1
    funext z
    rw [prod_congr fun w isNew => region.toFactor_eq_inflow (beyond w isNew) _, regionWeight,
      regionWeight, ← List.cons_append, prod_append, prod_cons (xs := inside)]
    exact (by grind : ∀ a b c d : R, a * b * (c * d) = c * a * (b * d)) _ _ _ _

/-- Every region grows until no factor outside touches it. -/
theorem exists_closed (region : graph.Region evidence incoming root inside outside vs)
    (wellFormed : graph.WellFormed) (forest : graph.IsForest)
    (settled : graph.Settled evidence incoming) :
    ∃ inside outside vs, graph.Region evidence incoming root inside outside vs ∧
      ∀ g ∈ outside, ∀ v ∈ root :: vs, v ∉ graph.scopeOf g := by
  generalize count : outside.length = remaining
  induction remaining generalizing inside outside vs with
  | zero => exact ⟨_, _, _, region, by simp [List.eq_nil_of_length_eq_zero count]⟩
  | succ remaining ih =>
    by_cases touched : ∃ g ∈ outside, ∃ v ∈ root :: vs, v ∈ graph.scopeOf g
    · obtain ⟨g, isOutside, v, mem, inScope⟩ := touched
      exact ih ((region.reorder (List.perm_cons_erase isOutside)).grow wellFormed forest settled
        mem inScope) (by rw [List.length_erase_of_mem isOutside, count]; rfl)
    · exact ⟨_, _, _, region, fun g isOutside v mem inScope =>
        touched ⟨g, isOutside, v, mem, inScope⟩⟩

/-- The other components multiply the mass of every state of `root` by the same number. -/
theorem mass_eq_support_mul (region : graph.Region evidence incoming root inside outside vs)
    (closed : ∀ g ∈ outside, ∀ v ∈ root :: vs, v ∉ graph.scopeOf g)
    (wellFormed : graph.WellFormed) (possible : 0 < graph.mass evidence) :
    ∃ scale, ∀ state < graph.sizes.getD root 0, graph.mass ((root, state) :: evidence) =
      graph.support evidence incoming root state * scale := by
  let others := (List.range graph.sizes.length).filter (· ∉ root :: vs)
  have isOther {v : Nat} : v ∈ others ↔ v < graph.sizes.length ∧ v ∉ root :: vs := by
    simp only [others, List.mem_filter, List.mem_range, decide_eq_true_eq]
  have all : (root :: vs ++ others).Perm (List.range graph.sizes.length) := by
    refine (List.perm_ext_iff_of_nodup (List.nodup_append.mpr ⟨region.nodup,
      List.nodup_range.sublist List.filter_sublist,
      fun _ mem _ other same => (isOther.mp other).2 (same ▸ mem)⟩)
      List.nodup_range).mpr fun v => ?_
    have := region.declared v
    rw [List.mem_append, isOther, List.mem_range]
    exact ⟨(·.elim this And.left), fun declared => (Classical.em _).imp_right (⟨declared, ·⟩)⟩
  let rest := graph.regionWeight evidence incoming outside [] others
  have apart : ∀ v ∈ root :: vs, Ignores rest v := fun v mem =>
    regionWeight_ignores (fun g isOutside w inScope => isOther.mpr
      ⟨(wellFormed _ (factorAt_mem inScope)).1 w inScope, (closed g isOutside w · inScope)⟩)
      fun other => (isOther.mp other).2 mem
  have splits : ∀ y ∈ assignments graph.sizes, graph.observedWeight evidence y =
      graph.regionWeight evidence incoming inside outside (root :: vs) y * rest y := by
    intro y assigned
    have silent : ∀ v ∈ root :: vs, graph.inflow evidence incoming outside v (y.getD v 0) =
        evidenceWeight evidence v (y.getD v 0) := fun v mem => by
      rw [inflow, prod_eq_one_of_forall fun g isOutside => if_neg (closed g isOutside v mem),
        Semiring.mul_one]
    rw [observedWeight_eq_prod (declared_of_possible possible) assigned,
      ← prod_perm region.factors, ← prod_perm all, prod_append, prod_append, regionWeight,
      prod_congr silent]
    simp only [rest, regionWeight, inflow, prod_nil, Semiring.mul_one]
    exact (by grind : ∀ a b c d : R, a * b * (c * d) = a * c * (b * d)) _ _ _ _
  obtain ⟨x, assigned, _⟩ := exists_agreeing possible
  refine ⟨sumVariables graph.sizes others rest x, fun state inRange => ?_⟩
  have moved := set_mem_assignments assigned inRange
  have placed : (x.set root state).getD root 0 = state := by
    simp [length_of_mem_assignments assigned, region.declared root (.head _)]
  have marginal := graph.sumVariables_eq_marginal evidence all moved
  rw [sumVariables_congr splits moved] at marginal
  have product := sumVariables_mul (sizes := graph.sizes) (x := x.set root state)
    (fun w other => regionWeight_ignores (evidence := evidence) (incoming := incoming)
      (outside := outside) region.covers (isOther.mp other).2) fun v mem => apart v (.tail _ mem)
  rw [← region.sums _ moved, (apart root (.head _)).sumVariables] at product
  simpa only [placed] using (product.trans marginal).symm

end Region

theorem belief_eq_posterior {rounds v state : Nat} (wellFormed : graph.WellFormed)
    (forest : graph.IsForest) (possible : 0 < graph.mass evidence)
    (settled : graph.Settled evidence (graph.messages evidence rounds))
    (inRange : state < graph.sizes.getD v 0) :
    graph.belief evidence rounds v state = graph.posterior evidence v state := by
  have declared := lt_length_of_lt_getD inRange
  obtain ⟨_, _, _, region, closed⟩ :=
    (region_start declared).exists_closed wellFormed forest settled
  obtain ⟨scale, scaled⟩ := region.mass_eq_support_mul closed wellFormed possible
  have total := graph.sum_mass_cons (evidence := evidence) declared
  rw [sum_congr fun s mem => scaled s (List.mem_range.mp mem), ← sum_mul] at total
  have cancels (a b c : R) (nonzero : 0 ≠ b * c) : a / b = a * c / (b * c) := by
    clear total scaled closed region possible
    grind
  rw [posterior, scaled state inRange, ← total]
  exact cancels _ _ _ (total ▸ Std.ne_of_lt possible)

end AttnProof.BP.FactorGraph
