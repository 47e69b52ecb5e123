import AttnProof.BP.Claims.Copying

/-! # Three tokens, each of which copies from the next -/
namespace AttnProof.BP.Examples.Copying

def next (i : Fin 3) : Fin 3 := i + 1

theorem one_hot_copies :
    CopiesCoordinate (oneHotPattern next : Mat Rat 3 3) (crossProject (0 : Fin 2) 1) next 0 1 :=
  (routing_is_unique (by decide) (P := (oneHotPattern next : Mat Rat 3 3)) (by decide +kernel)
    (crossProject (0 : Fin 2) 1) next 0 1).mpr ⟨rfl, rfl⟩

def leaky : Mat Rat 3 3 := fun i j => if j = next i then 98 / 100 else 1 / 100

/-- No value map makes up for a pattern that leaks. -/
theorem leaky_does_not_copy (V : Mat Rat 2 2) : ¬ CopiesCoordinate leaky V next 0 1 := fun copies =>
  have ⟨same, _⟩ := (routing_is_unique (by decide) (by decide +kernel) V next 0 1).mp copies
  absurd (congrFun (congrFun same 0) 0) (by decide +kernel)

/-- The rows must sum to 1: otherwise the pattern can be doubled and the value map halved. -/
theorem doubled_pattern_copies : CopiesCoordinate (fun i j => 2 * oneHotPattern next i j)
    (fun c b => (crossProject (0 : Fin 2) 1 c b / 2 : Rat)) next 0 1 := fun x i c => by
  rw [← one_hot_copies x i c]
  simp only [mulVec, dot, mul_sum]
  exact sum_congr fun _ _ => sum_congr (by grind)

end AttnProof.BP.Examples.Copying
