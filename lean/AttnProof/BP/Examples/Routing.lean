import AttnProof.BP.Claims.Routing
import AttnProof.Foundation.Real

/-! # Two heads on three tokens: one follows a pointer, and one cannot -/
namespace AttnProof.BP.Examples.Routing

/-- With `k = d`, the key matrix of a lookup head is a sum of two `projectDim`s. -/
theorem lookupHead_key {R : Type} [OrderedField R] {d : Nat} (code : PositionCode d)
    (pointer : Fin d) (value output : Mat R d d) :
    (lookupHead code pointer code.position code.square value output).key =
      fun i j => projectDim code.position i j + projectDim code.square i j := rfl

def code : PositionCode 5 := ⟨0, 1, 2⟩

/-- Each row is the position code, a pointer and a payload. The last token points at the middle. -/
def table : Fin 3 → Fin 5 → Nat := fun j slot =>
  #v[#v[1, 0, 0, 2, 10], #v[1, 1, 1, 0, 20], #v[1, 2, 4, 1, 30]][j][slot]

noncomputable def three : Tokens Real 3 5 := fun j slot => (table j slot : Real)

theorem three_holds_code : code.HeldBy three := fun j => by
  have rows : ∀ j, table j 0 = 1 ∧ table j 1 = j.val ∧ table j 2 = j.val * j.val := by decide
  simp only [three, code, rows, Lean.Grind.Semiring.natCast_one, Lean.Grind.Semiring.natCast_mul,
    and_self]

theorem last_points_at_middle : three 2 3 = ((1 : Fin 3).val : Real) := rfl

/-- The head that follows coordinate 3 and copies coordinate 4. -/
noncomputable def follow : Head Real 5 5 := lookupHead code 3 1 2 (projectDim 4) (projectDim 4)

theorem follow_scores_middle : follow.score three 2 1 = 1 := by
  rw [follow, lookup_score (pointer := 3) (first := 1) (second := 2) (projectDim 4) (projectDim 4)
    (by decide) three_holds_code 2 1, last_points_at_middle]
  simp
  grind

theorem follow_fetches_middle : follow.attend hardAttention three 2 4 = 20 := by
  rw [follow, lookup_fetches_target (first := 1) (second := 2) (projectDim 4) (projectDim 4)
    (by decide) three_holds_code last_points_at_middle]
  simp only [projectDim, mulVec_crossProject, if_true]
  exact (Lean.Grind.Semiring.ofNat_eq_natCast 20).symm

theorem follow_misplaces_little :
    1 - softAttention 10 (follow.score three 2) 1 ≤ (((3 : Nat) : Real) - 1) * exp (-10) :=
  lookup_misplaces_little (first := 1) (second := 2) (projectDim 4) (projectDim 4) (by decide)
    three_holds_code last_points_at_middle (sharpness := 10) (by grind)

theorem real_product_does_not_look_up : ¬ ProductLooksUp Real := product_does_not_look_up

/-- The head that multiplies the pointer by the position. -/
noncomputable def multiply : Head Real 5 5 :=
  ⟨crossProject 3 1, projectDim 1, projectDim 4, projectDim 4⟩

theorem multiply_misses_middle : multiply.score three 2 1 ≤ multiply.score three 2 0 ∨
    multiply.score three 2 1 ≤ multiply.score three 2 2 :=
  product_favours_extremes (index := 1) (head := multiply) (x := three) rfl
    (Lean.Grind.OrderedRing.natCast_le_natCast_of_le _ _ (by decide))
    (Lean.Grind.OrderedRing.natCast_le_natCast_of_le _ _ (by decide)) 2

end AttnProof.BP.Examples.Routing
