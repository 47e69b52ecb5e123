import AttnProof.BP.Spec.Copying

/-! # Two kinds of probe read off the value map and the pattern -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {n d : Nat} {P : Mat R n n} {V : Mat R d d}
  {target : Fin n → Fin n} {s t : Fin d}

/-- When all tokens are the same basis vector, the pattern drops out. -/
theorem CopiesCoordinate.value_eq (copies : CopiesCoordinate P V target s t) {i : Fin n}
    (row : ∑ j < n, P i j = 1) : V = crossProject s t := by
  funext c b
  have probe := copies (fun _ a => if a = b then 1 else 0) i c
  rw [← sum_mul, row, mulVec, dot, sum_fin_eq_single b (by grind)] at probe
  grind [crossProject]

/-- When one token alone is not zero, its weight shows. -/
theorem CopiesCoordinate.pattern_eq (copies : CopiesCoordinate P (crossProject s t) target s t) :
    P = oneHotPattern target := by
  funext i j
  have probe := copies (fun other _ => if other = j then 1 else 0) i t
  simp only [mulVec_crossProject] at probe
  rw [sum_fin_eq_single j (by grind)] at probe
  grind [oneHotPattern]

theorem copiesCoordinate_oneHot (target : Fin n → Fin n) (s t : Fin d) :
    CopiesCoordinate (oneHotPattern target : Mat R n n) (crossProject s t) target s t := by
  intro x i c
  simp only [mulVec_crossProject, oneHotPattern]
  rw [sum_fin_eq_single (target i)] <;> grind

end AttnProof.BP
