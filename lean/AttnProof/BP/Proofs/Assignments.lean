import AttnProof.BP.Spec.FactorGraph

/-!
# Assignments, and summing variables out

`sumVariables sizes vs f` sums the variables `vs` out of `f`. The order does not matter, a factor
that ignores them moves outside, and summing all of them gives the sum over all assignments.
-/
namespace AttnProof.BP

variable {sizes : List Nat} {x : Assignment} {v state : Nat}

theorem mem_assignments : x ∈ assignments sizes ↔
    x.length = sizes.length ∧ ∀ v < sizes.length, x.getD v 0 < sizes.getD v 0 := by
  induction sizes generalizing x with
  | nil => simp [assignments]
  | cons size rest ih =>
    cases x with
    | nil => simp [assignments]
    | cons state x =>
      have : state :: x ∈ assignments (size :: rest) ↔ state < size ∧ x ∈ assignments rest := by
        simp [assignments]
      simp only [this, ih, List.length_cons, Nat.forall_lt_succ_left, List.getD_cons_zero,
        List.getD_cons_succ]
      grind

theorem length_of_mem_assignments (assigned : x ∈ assignments sizes) : x.length = sizes.length :=
  (mem_assignments.mp assigned).1

theorem set_mem_assignments (assigned : x ∈ assignments sizes) (inRange : state < sizes.getD v 0) :
    x.set v state ∈ assignments sizes := by
  rw [mem_assignments] at *
  grind

theorem zeros_mem_assignments (positive : ∀ size ∈ sizes, 0 < size) :
    List.replicate sizes.length 0 ∈ assignments sizes := by
  refine mem_assignments.mpr ⟨List.length_replicate, fun v declared => ?_⟩
  simpa [declared] using positive _ (List.getElem_mem declared)

theorem entryIndex_congr {scope : List Nat} {y : Assignment}
    (agree : ∀ v ∈ scope, x.getD v 0 = y.getD v 0) :
    entryIndex sizes scope x = entryIndex sizes scope y := by
  unfold entryIndex
  suffices ∀ start, scope.foldl (fun index v => index * sizes.getD v 0 + x.getD v 0) start =
    scope.foldl (fun index v => index * sizes.getD v 0 + y.getD v 0) start from this 0
  induction scope <;> grind

variable {R : Type}

/-- The value of `f` does not depend on the state of `v`. -/
def Ignores (f : Assignment → R) (v : Nat) : Prop := ∀ x state, f (x.set v state) = f x

variable [OrderedField R] {f g : Assignment → R} {vs ws : List Nat}

theorem Factor.value_ignores {factor : Factor R} (absent : v ∉ factor.scope) :
    Ignores (factor.value sizes) v := fun x state => by
  rw [Factor.value, Factor.value, entryIndex_congr (y := x)]
  grind

/-- The sum of `f` over all states of the variables `vs`, with the others as in the assignment. -/
def sumVariables (sizes : List Nat) : List Nat → (Assignment → R) → Assignment → R
  | [], f, x => f x
  | v :: vs, f, x => ∑ state ∈ List.range (sizes.getD v 0), sumVariables sizes vs f (x.set v state)

theorem sumVariables_append :
    sumVariables sizes (vs ++ ws) f x = sumVariables sizes vs (sumVariables sizes ws f) x := by
  induction vs generalizing x <;> simp [sumVariables, *]

theorem sumVariables_congr (same : ∀ y ∈ assignments sizes, f y = g y)
    (assigned : x ∈ assignments sizes) :
    sumVariables sizes vs f x = sumVariables sizes vs g x := by
  induction vs generalizing x with
  | nil => exact same x assigned
  | cons v vs ih =>
    exact sum_congr fun _ mem => ih (set_mem_assignments assigned (List.mem_range.mp mem))

theorem sumVariables_perm (perm : vs.Perm ws) :
    sumVariables sizes vs f x = sumVariables sizes ws f x := by
  induction perm generalizing x with
  | nil => rfl
  | cons v _ ih => simp only [sumVariables, ih]
  | swap v w vs =>
    by_cases same : v = w
    · rw [same]
    · simp only [sumVariables]
      rw [sum_comm]
      simp only [List.set_comm _ _ same]
  | trans _ _ first second => rw [first, second]

theorem Ignores.sumVariables (ignores : Ignores f v) : Ignores (sumVariables sizes vs f) v := by
  induction vs with
  | nil => exact ignores
  | cons w vs ih =>
    refine fun x state => sum_congr fun other _ => ?_
    by_cases same : v = w
    · rw [same, List.set_set]
    · rw [List.set_comm _ _ same, ih]

/-- The distributive law, on which all exact inference rests. -/
theorem sumVariables_mul_left (ignores : ∀ v ∈ vs, Ignores g v) :
    sumVariables sizes vs (fun y => g y * f y) x = g x * sumVariables sizes vs f x := by
  induction vs generalizing x with
  | nil => rfl
  | cons v vs ih =>
    simp only [sumVariables, mul_sum, ih fun w mem => ignores w (.tail _ mem),
      ignores v (.head _) x]

theorem sumVariables_mul_right (ignores : ∀ v ∈ vs, Ignores g v) :
    sumVariables sizes vs (fun y => f y * g y) x = sumVariables sizes vs f x * g x := by
  simp only [Lean.Grind.CommSemiring.mul_comm _ (g _), sumVariables_mul_left ignores]

/-- Two sums multiply into one when neither side depends on what the other sums. -/
theorem sumVariables_mul (left : ∀ w ∈ ws, Ignores f w) (right : ∀ v ∈ vs, Ignores g v) :
    sumVariables sizes vs f x * sumVariables sizes ws g x =
      sumVariables sizes (vs ++ ws) (fun y => f y * g y) x := by
  have inner : sumVariables sizes ws (fun y => f y * g y) =
      fun y => f y * sumVariables sizes ws g y := funext fun _ => sumVariables_mul_left left
  rw [sumVariables_append, inner, sumVariables_mul_right fun v mem => (right v mem).sumVariables]

theorem sumVariables_map_succ {size : Nat} :
    sumVariables (size :: sizes) (vs.map Nat.succ) f (state :: x) =
      sumVariables sizes vs (fun y => f (state :: y)) x := by
  induction vs generalizing x <;> simp [sumVariables, *]

theorem sumVariables_range (length : x.length = sizes.length) :
    sumVariables sizes (List.range sizes.length) f x = sumOver (assignments sizes) f := by
  induction sizes generalizing x f with
  | nil =>
    obtain rfl := List.eq_nil_of_length_eq_zero length
    simp [sumVariables, assignments, Lean.Grind.Semiring.add_zero]
  | cons size rest ih =>
    obtain _ | ⟨_, x⟩ := x
    · contradiction
    simp [List.range_succ_eq_map, sumVariables, sumVariables_map_succ, assignments, sum_flatMap,
      sum_map, ih (Nat.succ.inj length)]

/-- Summing out every variable, in any order, gives the sum over all assignments. -/
theorem sumVariables_all (all : vs.Perm (List.range sizes.length))
    (assigned : x ∈ assignments sizes) :
    sumVariables sizes vs f x = sumOver (assignments sizes) f := by
  rw [sumVariables_perm all, sumVariables_range (length_of_mem_assignments assigned)]

/-- Summing out all variables but `v` gives the sum over the assignments that agree on `v`. -/
theorem sumVariables_all_but (rest : (v :: vs).Perm (List.range sizes.length))
    (assigned : x ∈ assignments sizes) :
    sumVariables sizes vs f x =
      ∑ y ∈ assignments sizes, if y[v]? = some (x.getD v 0) then f y else 0 := by
  have declared : v < sizes.length := List.mem_range.mp (rest.subset (.head _))
  have absent : v ∉ vs := (List.nodup_cons.mp (rest.nodup_iff.mpr List.nodup_range)).1
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  let keep (y : Assignment) : R := if y[v]? = some (x.getD v 0) then 1 else 0
  have ignores : ∀ w ∈ vs, Ignores keep w := fun w _ y state => by
    simp only [keep, List.getElem?_set_ne (show w ≠ v by grind)]
  rw [sum_congr (g := fun y => keep y * f y) (by grind), ← sumVariables_all rest assigned]
  simp only [sumVariables, sumVariables_mul_left ignores]
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr (inRange v declared)) (by grind)]
  have : x.set v (x.getD v 0) = x := by simp [length, declared]
  have : keep x = 1 := by simp [keep, length, declared]
  grind

/-- The weight of an assignment that agrees with the evidence, and zero for any other. -/
def FactorGraph.observedWeight (graph : FactorGraph R) (evidence : Evidence) (x : Assignment) : R :=
  if ∀ seen ∈ evidence, x[seen.1]? = some seen.2 then graph.weight x else 0

theorem FactorGraph.sumVariables_eq_mass (graph : FactorGraph R) (evidence : Evidence)
    (all : vs.Perm (List.range graph.sizes.length)) (assigned : x ∈ assignments graph.sizes) :
    sumVariables graph.sizes vs (graph.observedWeight evidence) x = graph.mass evidence :=
  sumVariables_all all assigned

theorem FactorGraph.sumVariables_eq_marginal (graph : FactorGraph R) (evidence : Evidence)
    (rest : (v :: vs).Perm (List.range graph.sizes.length))
    (assigned : x ∈ assignments graph.sizes) :
    sumVariables graph.sizes vs (graph.observedWeight evidence) x =
      graph.mass ((v, x.getD v 0) :: evidence) := by
  rw [sumVariables_all_but rest assigned]
  refine sum_congr fun y _ => ?_
  simp only [observedWeight, List.forall_mem_cons]
  split <;> simp only [*, true_and, false_and, if_false]

end AttnProof.BP
