import AttnProof.Attention.Proofs.Lookup
import AttnProof.BP.Spec.Symmetry
import AttnProof.BP.Spec.Weights

/-! # Dual bases keep dot products, and give the constructed layer a twin -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [OrderedField R] {n d k m : Nat} {A B : Mat R k k}

theorem mulVec_matrixProduct (A : Mat R m k) (B : Mat R k d) (x : Vec R d) :
    mulVec (matrixProduct A B) x = mulVec A (mulVec B x) := funext fun _ => by
  simp only [mulVec, dot, matrixProduct, mul_sum, sum_mul, Semiring.mul_assoc]
  exact sum_comm

theorem DualBases.dot_mulVec (dual : DualBases A B) (x y : Vec R k) :
    dot (mulVec A x) (mulVec B y) = dot x y := by
  have undone (j : Fin k) : mulVec (fun i j => B j i) (mulVec A x) j = x j := by
    rw [← mulVec_matrixProduct, dual, mulVec, dot, sum_fin_eq_single j] <;> grind
  generalize mulVec A x = z at *
  simp only [dot, ← undone, mulVec, mul_sum, sum_mul]
  rw [sum_comm]
  exact sum_congr fun _ _ => sum_congr (by clear undone; grind)

theorem DualBases.score_rebase (dual : DualBases A B) (head : Head R d k) (x : Tokens R n d) :
    (rebase A B head).score x = head.score x := by
  funext i j
  simp only [Head.score, rebase, mulVec_matrixProduct, dual.dot_mulVec]

theorem DualBases.attentionBlock_rebase (dual : DualBases A B) (heads : List (Head R d k))
    (rule : Attention R n) (x : Tokens R n d) :
    attentionBlock (heads.map (rebase A B)) rule x = attentionBlock heads rule x := by
  funext i c
  simp only [attentionBlock, sum_map, Head.attend, dual.score_rebase]
  rfl

/-- `c` times the identity. -/
def scalarMatrix (c : R) : Mat R k k := fun i j => if i = j then c else 0

theorem matrixProduct_scalarMatrix (c : R) (M : Mat R k d) (i : Fin k) (j : Fin d) :
    matrixProduct (scalarMatrix c) M i j = c * M i j := by
  rw [matrixProduct, sum_fin_eq_single i] <;> grind [scalarMatrix]

theorem dualBases_half_two : DualBases (scalarMatrix (1 / 2) : Mat R k k) (scalarMatrix 2) := by
  funext i j
  rw [matrixProduct, sum_fin_eq_single i] <;> simp only [scalarMatrix] <;> grind

/-- The constructed layer with its queries halved and its keys doubled. -/
def twinLayer : Layer R 14 2 29 :=
  { gateLayer with heads := gateLayer.heads.map (rebase (scalarMatrix (1 / 2)) (scalarMatrix 2)) }

theorem twinLayer_heads_differ : ∀ head ∈ (twinLayer : Layer R 14 2 29).heads,
    head ∉ gateLayer.heads := by
  have entry : ∀ head ∈ (gateLayer : Layer R 14 2 29).heads, head.key 0 Slot.position = 1 := by
    simp [gateLayer, fetchHead, lookupHead, positionCode, crossProject, Semiring.add_zero]
  intro head twin original
  obtain ⟨source, mem, rfl⟩ := List.mem_map.mp twin
  have doubled := entry _ original
  simp only [rebase, matrixProduct_scalarMatrix, entry source mem] at doubled
  clear entry twin original mem
  grind

theorem gateLayer_followsPointer : ∀ head ∈ (gateLayer : Layer R 14 2 29).heads,
    FollowsPointer head := by
  have fetch (pointer toLog toFlag : Fin 14) (apart : toLog ≠ toFlag) :
      FollowsPointer (fetchHead pointer toLog toFlag : Head R 14 2) := by
    refine ⟨⟨positionCode, pointer, 0, 1, by decide, rfl⟩, fun _ => 1, toLog, ?_⟩
    simp [fetchHead, lookupHead, mulVec_add_matrix, mulVec_crossProject, apart]
    grind
  simp +decide [gateLayer, fetch]

end AttnProof.BP
