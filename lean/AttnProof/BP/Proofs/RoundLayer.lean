import AttnProof.Attention.Proofs.Lookup
import AttnProof.BP.Claims.Update
import AttnProof.BP.Spec.ExactLayer
import AttnProof.BP.Spec.RoundLayer

/-! # What the heads of `affineLayer` score and fetch -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat} (slope offset : R)
  (neighbour : Fin 2 → Fin n → Fin n) (beliefs : Vec R n)

theorem affineLayer_peaks (h : Fin 2) (i : Fin n) :
    PeaksAt (((affineLayer slope offset).heads h).score
      ((affineLayer slope offset).withBeliefs (nodeTokens n neighbour) beliefs)) i
      (neighbour h i) := by
  refine lookupHead_score_lt _ _ (by decide) (fun _ => ⟨rfl, rfl, rfl⟩) ?_
  revert h
  exact Fin.forall_fin_two.mpr ⟨rfl, rfl⟩

theorem affineLayer_gathered (h : Fin 2) (i : Fin n) :
    (affineLayer slope offset).gatheredBy hardAttention
      ((affineLayer slope offset).withBeliefs (nodeTokens n neighbour) beliefs) h i =
      slope * beliefs (neighbour h i) + offset := by
  rw [SigmoidLayer.gatheredBy,
    Head.attend_hard_of_strict_max (affineLayer_peaks slope offset neighbour beliefs h i)]
  simp only [affineLayer, lookupHead, mulVec_crossProject, mulVec_add_matrix, mulVec_scale_matrix,
    if_true]
  exact congrArg _ (Lean.Grind.Semiring.mul_one offset)

theorem Uncertain.flip {a : R} (inside : Uncertain a) : Uncertain (1 - a) := by grind [Uncertain]

theorem Uncertain.logit_flip {a : R} (inside : Uncertain a) : logit (1 - a) = -logit a := by
  rw [inside.flip.logit_eq, inside.logit_eq, show 1 - (1 - a) = a by grind]
  grind

variable {slope offset}

theorem affineLayer_exact
    (undoes : ∀ a, Uncertain a →
      Uncertain (slope * a + offset) ∧ slope * logit (slope * a + offset) = logit a) :
    (affineLayer slope offset).ExactOnAllGraphs nodeTokens := fun n neighbour i beliefs inside => by
  simp only [SigmoidLayer.nextBelief, affineLayer_gathered]
  refine ⟨fun _ => (undoes _ (inside _)).1, ?_⟩
  rw [combined, ← update_eq_normalised_product (inside _) (inside _)]
  simp only [weightedUpdate, affineLayer, (undoes _ (inside _)).2, Lean.Grind.Semiring.add_zero,
    update]

/-- Of three keys one lies between the others, and no query ranks it strictly first. -/
theorem no_three_peaks {p q r a b c : R} (first : p * b < p * a ∧ p * c < p * a)
    (second : q * a < q * b ∧ q * c < q * b) (third : r * a < r * c ∧ r * b < r * c) : False := by
  have extreme {s x y z : R} (peak : s * y < s * x ∧ s * z < s * x) :
      (y < x ∧ z < x) ∨ (x < y ∧ x < z) := by
    clear first second third
    by_cases sign : 0 ≤ s
    · exact .inl ⟨Std.not_le.mp fun le => Std.not_le.mpr peak.1 (mul_le_mul_left le sign),
        Std.not_le.mp fun le => Std.not_le.mpr peak.2 (mul_le_mul_left le sign)⟩
    · have negative : 0 ≤ -s := by grind
      refine .inr ⟨Std.not_le.mp fun le => ?_, Std.not_le.mp fun le => ?_⟩ <;>
        (have := mul_le_mul_left le negative; grind)
  have := extreme first
  have := extreme second
  have := extreme third
  clear first second third extreme
  grind

end AttnProof.BP
