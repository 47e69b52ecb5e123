import AttnProof.LRT.Spec.Gaussian

/-! # What a dot product tells on task B -/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {d : Nat}

/-- `lrt.dot-product` (Section 2, task B and Equation 4).

On a grid that is symmetric about 0, weighted by the density of either class, any odd function of
the dot product with a fixed vector sums to 0. The product and its sign are such functions. -/
theorem dot_product_is_balanced {grid : List (Vec R d)}
    (symmetric : (grid.map fun x i => -x i).Perm grid) {f : R → R} (odd : ∀ z, f (-z) = -f z)
    (root σ : R) (v : Vec R d) :
    ∑ x ∈ grid, gaussian root σ (fun _ => 0) x * f (dot v x) = 0 := by
  have density (x : Vec R d) :
      gaussian root σ (fun _ => 0) (fun i => -x i) = gaussian root σ (fun _ => 0) x :=
    prod_congr fun i _ => by
      rw [show (-x i - 0) * (-x i - 0) = (x i - 0) * (x i - 0) by grind]
  have product (x : Vec R d) : dot v (fun i => -x i) = -dot v x := by
    rw [show -dot v x = -1 * dot v x by grind, dot, dot, mul_sum]
    exact sum_congr fun _ _ => by clear density odd; grind
  have mirrored := sum_perm (f := fun x => gaussian root σ (fun _ => 0) x * f (dot v x)) symmetric
  simp only [sum_map, density, product, odd] at mirrored
  clear density product odd symmetric
  rw [sum_congr (g := fun x => -1 * (gaussian root σ (fun _ => 0) x * f (dot v x)))
    (fun _ _ => by grind), ← mul_sum] at mirrored
  grind

end AttnProof.LRT
