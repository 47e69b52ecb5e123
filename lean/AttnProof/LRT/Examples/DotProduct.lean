import AttnProof.LRT.Claims.DotProduct
import AttnProof.LRT.Examples.Gaussian

/-! # Task B on two opposite points of the plane -/
namespace AttnProof.LRT.Examples.DotProduct
open Gaussian

noncomputable def grid : List (Vec Real 2) := [point 2 4, fun i => -point 2 4 i]

theorem mean_product_is_zero :
    ∑ x ∈ grid, gaussian (5 / 2) 3 (fun _ => 0) x * dot (point 1 2) x = 0 :=
  dot_product_is_balanced (grid := grid) (f := fun z => z)
    (by simpa only [grid, List.map, Lean.Grind.AddCommGroup.neg_neg] using List.Perm.swap _ _ _)
    (fun _ => rfl) (5 / 2) 3 (point 1 2)

end AttnProof.LRT.Examples.DotProduct
