import AttnProof.Symbols.Spec.Plain

/-! # A head that copies the source, and attends to one symbol more than to the other -/
namespace AttnProof.Symbols
open Lean.Grind

variable {R : Type} [ExpLogField R]

def coordinate : Token Unit Bool → Fin 3
  | .fixed _ => 0
  | .symbol false => 1
  | .symbol true => 2

def identity : Mat R 3 3 := fun i j => if j = i then 1 else 0

def partialCopier : Plain R Unit Bool 3 where
  row token := identity (coordinate token)
  head := ⟨crossProject 0 0, crossProject 1 0, identity, identity⟩

theorem dot_identity (x : Vec R 3) (i : Fin 3) : dot x (identity i) = x i := by
  rw [dot, sum_fin_eq_single i] <;> grind [identity]

theorem mulVec_identity (x : Vec R 3) : mulVec identity x = x := by
  funext i
  rw [mulVec, dot, sum_fin_eq_single i] <;> grind [identity]

theorem partialCopier_orthonormal (s t : Token Unit Bool) :
    dot (partialCopier.row s) (partialCopier.row t) = (if s = t then 1 else 0 : R) := by
  refine (dot_identity ..).trans ?_
  obtain _ | _ | _ := s <;> obtain _ | _ | _ := t <;> simp [partialCopier, identity, coordinate]

theorem partialCopier_logit (name : Bool) :
    partialCopier.logit [.symbol name] () (.symbol name) = sigmoid (if name then 0 else 1 : R) := by
  simp only [Plain.logit, partialCopier, dot_identity, Head.attend, mulVec_identity, sigmoid_eq]
  cases name <;>
    simp [softmax, Head.score, dot, List.finRange_succ, mulVec_crossProject, identity, coordinate,
      Semiring.mul_zero, Semiring.mul_one, Semiring.add_zero, AddCommMonoid.zero_add, exp_zero,
      Semiring.add_comm _ (1 : R)]

end AttnProof.Symbols
