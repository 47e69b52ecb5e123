import AttnProof.BP.Proofs.Forest
import AttnProof.BP.Proofs.Mass
import AttnProof.BP.Spec.SumProduct

/-! # A message sums variables out, and on a forest the messages settle -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [OrderedField R] {sizes : List Nat} {x y : Assignment} {f u v : Nat}

theorem prod_filter_eq_prod_ite {α : Type} {xs : List α} {f : α → R} {p : α → Prop}
    [DecidablePred p] : prodOver (xs.filter (p ·)) f = ∏ x ∈ xs, if p x then f x else 1 := by
  induction xs <;> grind [prodOver]

theorem prod_eq_one_of_forall {α : Type} {xs : List α} {f : α → R} (ones : ∀ x ∈ xs, f x = 1) :
    prodOver xs f = 1 := by
  induction xs <;> grind [prodOver]

theorem perm_cons_filter_ne {vs : List Nat} (nodup : vs.Nodup) (mem : v ∈ vs) :
    vs.Perm (v :: vs.filter (· ≠ v)) :=
  (List.perm_ext_iff_of_nodup nodup
    (List.nodup_cons.mpr ⟨by simp, nodup.sublist List.filter_sublist⟩)).mpr (by grind)

theorem sum_jointStates (scope : List Nat) (term : Assignment → R) :
    sumOver (jointStates sizes scope) term =
      sumVariables sizes scope term (List.replicate sizes.length 0) := by
  induction scope generalizing term with
  | nil => exact Semiring.add_zero _
  | cons v rest ih =>
    rw [← sumVariables_perm (List.perm_append_singleton v rest), sumVariables_append, ← ih]
    simp only [jointStates, sum_flatMap, sum_map]
    rfl

/-- A sum of a function of `scope` depends only on the variables of `scope` that it leaves. -/
theorem sumVariables_local {scope vs : List Nat} {term : Assignment → R}
    (isLocal : ∀ x y, (∀ w ∈ scope, x.getD w 0 = y.getD w 0) → term x = term y)
    (length : x.length = y.length) (agree : ∀ w ∈ scope, w ∉ vs → x.getD w 0 = y.getD w 0) :
    sumVariables sizes vs term x = sumVariables sizes vs term y := by
  induction vs generalizing x y with
  | nil => exact isLocal x y fun w mem => agree w mem List.not_mem_nil
  | cons v vs ih =>
    refine sum_congr fun state _ => ih (by simpa using length) fun w mem absent => ?_
    have := agree w mem
    clear ih isLocal agree
    grind

namespace FactorGraph

variable {graph : FactorGraph R} {evidence : Evidence} {incoming : Messages R}

theorem toVariable_eq_sumVariables (nodup : (graph.scopeOf f).Nodup) (mem : v ∈ graph.scopeOf f)
    (declared : v < graph.sizes.length) (assigned : x ∈ assignments graph.sizes) :
    graph.toVariable evidence incoming f v (x.getD v 0) =
      sumVariables graph.sizes ((graph.scopeOf f).filter (· ≠ v))
        (fun y => (graph.factorAt f).value graph.sizes y *
          (∏ u ∈ (graph.scopeOf f).filter (· ≠ v),
            graph.toFactor evidence incoming u f (y.getD u 0))) x := by
  have ⟨length, inRange⟩ := mem_assignments.mp assigned
  have select (state : Nat) (term : Assignment → R) :
      (fun y : Assignment => if y.getD v 0 = state then term y else 0) =
        fun y => (if y.getD v 0 = state then 1 else 0) * term y :=
    funext fun _ => by split <;> simp only [Semiring.one_mul, Semiring.zero_mul]
  have ignores (state : Nat) : ∀ w ∈ (graph.scopeOf f).filter (· ≠ v),
      Ignores (fun y => if y.getD v 0 = state then (1 : R) else 0) w := fun w other y _ => by
    simp only [List.getD_eq_getElem?_getD, List.getElem?_set_ne (show w ≠ v by simp_all)]
  have placed (state : Nat) :
    ((List.replicate graph.sizes.length 0).set v state).getD v 0 = state := by simp [declared]
  rw [toVariable, sum_filter_eq_sum_ite, select, sum_jointStates,
    sumVariables_perm (perm_cons_filter_ne nodup mem)]
  simp only [sumVariables, sumVariables_mul_left (ignores _), placed]
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr (inRange v declared))
    fun _ _ other => by rw [if_neg other, Semiring.zero_mul], if_pos rfl, Semiring.one_mul]
  refine sumVariables_local (scope := graph.scopeOf f) (fun y z agree => ?_) (by simp [length])
    fun w inScope absent => ?_
  · rw [Factor.value, Factor.value, entryIndex_congr (scope := (graph.factorAt f).scope) agree]
    exact congrArg _ (prod_congr fun u other => by rw [agree u (List.mem_filter.mp other).1])
  · rw [show w = v by simpa [inScope] using absent, placed]

/-- The message from `f` to `v` settles once the rounds cover every path that leaves `v` through
`f`. Such a path extends `v :: rest`, so the longer `rest` is, the fewer rounds it takes. -/
theorem messages_settle_along {bound rounds : Nat} {rest : List Node} (forest : graph.IsForest)
    (short : graph.DiameterAtMost bound) (nodup : (Node.factor f :: .variable v :: rest).Nodup)
    (walk : graph.IsWalk (.factor f :: .variable v :: rest))
    (enough : bound ≤ rest.length + 2 * rounds) :
    graph.messages evidence (rounds + 1) f v = graph.messages evidence rounds f v := by
  induction rounds generalizing f v rest with
  | zero =>
    have := short _ nodup walk
    simp only [List.length_cons] at this
    omega
  | succ rounds ih =>
    refine funext fun state => sum_congr fun y _ => congrArg _ <| prod_congr fun u isOther =>
      congrArg _ <| prod_congr fun g isFurther => ?_
    simp only [factorsOf, List.mem_filter, decide_eq_true_eq] at isOther isFurther
    have longer := forest.extend (c := .variable u) nodup walk isOther.1 (by simpa using isOther.2)
    have longest := forest.extend (c := .factor g) longer ⟨isOther.1, walk⟩ isFurther.1.2
      (by simpa using isFurther.2)
    exact congrFun (ih longest ⟨isFurther.1.2, isOther.1, walk⟩
      (by simp only [List.length_cons]; omega)) _

/-- Another round would change no message. -/
def Settled (graph : FactorGraph R) (evidence : Evidence) (incoming : Messages R) : Prop :=
  ∀ f, ∀ v ∈ graph.scopeOf f, graph.toVariable evidence incoming f v = incoming f v

theorem messages_settled {rounds : Nat} (forest : graph.IsForest)
    (short : graph.DiameterAtMost (2 * rounds)) :
    graph.Settled evidence (graph.messages evidence rounds) := fun _ _ mem =>
  messages_settle_along (rest := []) forest short (by simp) ⟨mem, trivial⟩ (Nat.le_add_left _ _)

end FactorGraph
end AttnProof.BP
