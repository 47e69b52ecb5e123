import AttnProof.BP.Proofs.Build

/-! # What a balanced sum and a whole table cost and compute -/
namespace AttnProof.BP.Frame
open Build Lean.Grind

variable {R α : Type} [ExpLogField R] {c : Frame R} {cost d g h : Nat}

theorem builds_sumAll {term : α → Build Ref} {f : α → R} {items : List α} {levels : Nat}
    (terms : ∀ item ∈ items, c.Builds (term item) cost (c.Holds · (f item) d g))
    (few : items.length ≤ 2 ^ levels) (shallow : d + levels ≤ c.maxDepth)
    (low : 1 ≤ g ∧ g ≤ c.maxDegree) :
    c.Builds (sumAll term items) (items.length * (cost + 1) - 1)
      (c.Holds · (sumOver items f) (d + levels) g) := by
  induction items using sumAll.induct generalizing levels with
  | case1 items short =>
    rw [sumAll, if_pos short]
    match items, short with
    | [], _ =>
      exact (Builds.pure ((holds_leaf c.zero_first).mono (Nat.zero_le _) low.1)).cheaper
        (Nat.zero_le _)
    | [item], _ =>
      rw [sum_cons, sum_nil, Semiring.add_zero]
      exact ((terms item (.head _)).imp fun _ holds =>
        holds.mono (Nat.le_add_right _ _) (Nat.le_refl _)).cheaper (by simp)
  | case2 items long first second =>
    rw [sumAll, if_neg long]
    obtain _ | levels := levels
    · omega
    have split : sumOver items f = sumOver (items.take (items.length / 2)) f +
        sumOver (items.drop (items.length / 2)) f := by rw [← sum_append, List.take_append_drop]
    have first := first (levels := levels) (fun _ mem => terms _ (List.mem_of_mem_take mem))
      (by rw [List.length_take]; omega) (by omega)
    have second := second (levels := levels) (fun _ mem => terms _ (List.mem_of_mem_drop mem))
      (by rw [List.length_drop]; omega) (by omega)
    rw [split]
    refine (first.bind fun _ left => second.bind fun _ right =>
      left.add right shallow low.2).cheaper ?_
    have some (part : List α) (nonempty : 0 < part.length) := Nat.mul_pos nonempty cost.succ_pos
    have := some (items.take (items.length / 2)) (by rw [List.length_take]; omega)
    have := some (items.drop (items.length / 2)) (by rw [List.length_drop]; omega)
    have := congrArg (·.length * (cost + 1)) (List.take_append_drop (items.length / 2) items)
    simp only [List.length_append, Nat.add_mul, Nat.succ_eq_add_one] at *
    omega

omit [ExpLogField R] in
theorem builds_forStates [Inhabited α] {body : Nat → Build α} {p : Nat → α → Prop} {count : Nat}
    (each : ∀ state < count, c.Builds (body state) cost (p state)) :
    c.Builds (forStates body count) (count * cost) fun rows =>
      ∀ state < count, p state (rows state) := by
  induction count with
  | zero => exact (Builds.pure nofun).cheaper (Nat.zero_le _)
  | succ count ih =>
    rw [Nat.succ_mul]
    refine (ih fun state _ => each state (by omega)).bind fun rows earlier =>
      (each count (by omega)).map fun last holds state inRange => ?_
    by_cases same : state = count
    · simpa only [same, ↓reduceIte] using holds
    · simpa only [same, ↓reduceIte] using earlier state (by omega)

variable {body : Assignment → Build Ref} {f : Assignment → R} {scope keep drop : List Nat}

theorem builds_tabulate (declared : ∀ v ∈ scope, v < c.graph.sizes.length)
    (depends : DependsOn f scope)
    (each : ∀ x ∈ assignments c.graph.sizes, c.Builds (body x) cost (c.Holds · (f x) d g)) :
    c.Builds (tabulate c.graph.sizes body scope (firstAssignment c.graph.sizes))
      (c.states ^ scope.length * cost) (c.HoldsTable · f d g) := by
  suffices rows : ∀ x ∈ assignments c.graph.sizes,
      c.Builds (tabulate c.graph.sizes body scope x) (c.states ^ scope.length * cost) fun table =>
        ∀ y ∈ assignments c.graph.sizes, c.Holds (table y) (f (overwrite scope x y)) d g from
    (rows _ c.first_assigned).imp fun _ holds y assigned =>
      depends.overwrite c.first_assigned assigned declared ▸ holds y assigned
  clear depends
  induction scope with
  | nil =>
    exact fun x assigned => ((each x assigned).map fun _ holds _ _ => holds).cheaper (by simp)
  | cons v scope ih =>
    intro x assigned
    have rows := builds_forStates (count := c.graph.sizes.getD v 0) fun state inRange =>
      ih (fun u mem => declared u (.tail _ mem)) _ (set_mem_assignments assigned inRange)
    refine (rows.map fun _ holds y mem =>
      holds _ ((mem_assignments.mp mem).2 v (declared v (.head _))) y mem).cheaper ?_
    rw [List.length_cons, Nat.pow_succ', Nat.mul_assoc]
    exact Nat.mul_le_mul_right _ (c.few_states v)

omit [ExpLogField R] in
theorem pow_le_entries {count : Nat} (narrow : count ≤ c.width + 1) : c.states ^ count ≤
    c.entries :=
  Nat.pow_le_pow_right c.states_pos narrow

theorem builds_sumOut (declared : ∀ v ∈ keep, v < c.graph.sizes.length)
    (depends : DependsOn f scope) (split : scope.Perm (keep ++ drop))
    (narrow : scope.length ≤ c.width + 1)
    (each : ∀ x ∈ assignments c.graph.sizes, c.Builds (body x) cost (c.Holds · (f x) d g))
    (shallow : d + drop.length * c.bits ≤ c.maxDepth) (low : 1 ≤ g ∧ g ≤ c.maxDegree) :
    c.Builds (sumOut c.graph.sizes keep drop body) (c.entries * (cost + 1))
      (c.HoldsTable · (sumVariables c.graph.sizes drop f) (d + drop.length * c.bits) g) := by
  refine (builds_tabulate (cost := c.states ^ drop.length * (cost + 1)) declared
    (depends.sumVariables fun v mem => (List.mem_append.mp (split.subset mem)).symm)
    fun x assigned => ?_).cheaper ?_
  · have few := length_variations (vs := drop) (x := x) c.few_states
    rw [← sum_variations]
    refine (builds_sumAll (fun y mem => each y (variations_assigned assigned mem)) ?_ shallow
      low).cheaper (Nat.le_trans (Nat.sub_le _ _) (Nat.mul_le_mul_right _ few))
    rw [Nat.pow_mul']
    exact Nat.le_trans few (Nat.pow_le_pow_left c.enough_bits _)
  · rw [← Nat.mul_assoc, ← Nat.pow_add, ← List.length_append, ← split.length_eq]
    exact Nat.mul_le_mul_right _ (pow_le_entries narrow)

/-- An absent table is all ones. -/
def HoldsOptional (c : Frame R) (f : Assignment → R) (depth degree : Nat) : Option TokenTable → Prop
  | none => f = fun _ => 1
  | some table => c.HoldsTable table f depth degree

theorem HoldsOptional.times {first : Option TokenTable} {second : TokenTable} {k : Assignment → R}
    (left : c.HoldsOptional f d g first) (right : c.HoldsTable second k d h)
    (shallow : d + 1 ≤ c.maxDepth) (low : g + h ≤ c.maxDegree) :
    ∀ x ∈ assignments c.graph.sizes,
      c.Builds (times first second x) 1 (c.Holds · (f x * k x) (d + 1) (g + h)) := by
  intro x assigned
  cases first with
  | some first => exact (left x assigned).mul (right x assigned) shallow low
  | none =>
    obtain rfl : f = _ := left
    rw [Semiring.one_mul]
    exact (Builds.pure ((right x assigned).mono (by omega) (by omega))).cheaper (Nat.zero_le _)

end AttnProof.BP.Frame
