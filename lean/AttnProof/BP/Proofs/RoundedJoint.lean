import AttnProof.BP.Proofs.Assignments
import AttnProof.BP.Spec.RoundedJoint

/-! # A joint posterior is the marginal of one variable, whose states are the cells -/
namespace AttnProof.BP
open Lean.Grind

theorem nodup_assignments : ∀ sizes : List Nat, (assignments sizes).Nodup
  | [] => List.pairwise_singleton _ _
  | _ :: rest => List.pairwise_flatMap.mpr
    ⟨fun _ _ => (nodup_assignments rest).map _ (by simp), List.nodup_range.imp (by grind)⟩

variable {R : Type} [OrderedField R]

theorem sum_range_getD {α : Type} (xs : List α) (default : α) (f : α → R) :
    ∑ i ∈ List.range xs.length, f (xs.getD i default) = sumOver xs f := by
  induction xs with
  | nil => rfl
  | cons _ _ ih => simp only [List.length_cons, List.range_succ_eq_map, sum_cons, sum_map,
      List.getD_cons_zero, List.getD_cons_succ, ih]

namespace FactorGraph

/-- One variable and no tables, so the soft evidence alone gives each state its mass. -/
def oneVariable (states : Nat) : FactorGraph R := ⟨[states], []⟩

variable {soft : SoftEvidence R} {states state : Nat}

theorem softMass_oneVariable :
    (oneVariable states).softMass soft = ∑ s ∈ List.range states, soft 0 s := by
  simp [softMass, softWeight, weight, oneVariable, assignments, sum_flatMap, Semiring.add_zero,
    Semiring.one_mul, Semiring.mul_one]

theorem softMassAt_oneVariable (inRange : state < states) :
    (oneVariable states).softMassAt soft 0 state = soft 0 state := by
  simp only [softMassAt, oneVariable, assignments, sum_flatMap]
  rw [sum_eq_single List.nodup_range (List.mem_range.mpr inRange)
    fun _ _ other => by simp [other, Semiring.add_zero]]
  simp [softWeight, weight, Semiring.add_zero, Semiring.one_mul, Semiring.mul_one]

end FactorGraph

namespace Query
open FactorGraph (oneVariable)

/-- The mass of each cell, as soft evidence on one variable. -/
def cellMasses (query : Query R) (variables : List Nat) : SoftEvidence R :=
  fun _ cell => query.massOf variables ((query.jointStates variables).getD cell [])

variable {query : Query R} {variables : List Nat} {masses : Nat → Expression R} {scale : R}
  {cell : Nat}

theorem sum_massOf (known : ∀ v ∈ variables, v < query.graph.sizes.length) :
    ∑ states ∈ query.jointStates variables, query.massOf variables states = query.mass := by
  simp only [massOf, jointStates]
  rw [sum_comm]
  refine sum_congr fun x assigned => ?_
  have joint : variables.map (x.getD · 0) ∈
      assignments (variables.map (query.graph.sizes.getD · 0)) := by
    refine mem_assignments.mpr ⟨by simp, fun i inRange => ?_⟩
    rw [List.length_map] at inRange
    simpa [inRange] using (mem_assignments.mp assigned).2 _ (known _ (List.getElem_mem inRange))
  rw [sum_eq_single (nodup_assignments _) joint fun _ _ other => if_neg other.symm, if_pos rfl]

theorem softPosterior_cellMasses (known : ∀ v ∈ variables, v < query.graph.sizes.length)
    (inRange : cell < (query.jointStates variables).length) :
    (oneVariable (query.jointStates variables).length).softPosterior (query.cellMasses variables)
      0 cell = query.posterior variables ((query.jointStates variables).getD cell []) := by
  rw [FactorGraph.softPosterior, FactorGraph.softMassAt_oneVariable inRange,
    FactorGraph.softMass_oneVariable, posterior, ← sum_massOf known,
    ← sum_range_getD (query.jointStates variables) []]
  rfl

theorem HasMasses.asMarginal (exact : query.HasMasses variables masses scale) :
    (oneVariable (query.jointStates variables).length).HasMasses (query.cellMasses variables) 0
      masses scale :=
  ⟨exact.positive, exact.nonneg, fun cell inRange => (exact.value cell inRange).trans
    (congrArg _ (FactorGraph.softMassAt_oneVariable (soft := query.cellMasses _) inRange).symm)⟩

end Query
end AttnProof.BP
