import AttnProof.Foundation.Sum

/-! # Vectors and matrices, as functions of their indices -/
namespace AttnProof

abbrev Vec (R : Type) (d : Nat) := Fin d → R

abbrev Mat (R : Type) (rows cols : Nat) := Fin rows → Fin cols → R

variable {R : Type} [OrderedField R] {m d : Nat}

def dot (x y : Vec R d) : R := ∑ i < d, x i * y i

def mulVec (A : Mat R m d) (x : Vec R d) : Vec R m := fun i => dot (A i) x

/-- The matrix that reads coordinate `source` and writes coordinate `target`. -/
def crossProject (source : Fin d) (target : Fin m) : Mat R m d :=
  fun i j => if i = target ∧ j = source then 1 else 0

/-- The matrix that keeps coordinate `i` and zeroes the rest. -/
def projectDim (i : Fin d) : Mat R d d := crossProject i i

theorem mulVec_crossProject (source : Fin d) (target i : Fin m) (x : Vec R d) :
    mulVec (crossProject source target) x i = if i = target then x source else 0 := by
  rw [mulVec, dot, sum_fin_eq_single source] <;> grind [crossProject]

end AttnProof
