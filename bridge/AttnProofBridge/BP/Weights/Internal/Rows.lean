import AttnProof.BP.Spec.Weights
import AttnProof.Foundation.Rational

/-! # Matrices as lists of rows, and the constructed weights as images of their rational selves -/
namespace AttnProof.Check.Internal
open BP

variable {R : Type} [OrderedField R] {m n : Nat}

def toRows (A : Mat Rat m n) : List (List Rat) :=
  (List.finRange m).map fun i => (List.finRange n).map (A i)

theorem toRows_shape (A : Mat Rat m n) : (toRows A).map List.length = List.replicate m n := by
  simp [toRows, Function.comp_def, List.map_const']

theorem toRows_entry (A : Mat Rat m n) (i : Fin m) (j : Fin n) :
    ((toRows A).getD i []).getD j 0 = A i j := by
  simp [toRows]

/-- `B` is `A`, carried into `R`. -/
def Embeds (A : Mat Rat m n) (B : Mat R m n) : Prop := ∀ i j, ofRat (A i j) = B i j

theorem ofRat_crossProject (source j : Fin n) (target i : Fin m) :
    (ofRat (crossProject source target i j) : R) = crossProject source target i j := by
  simp only [crossProject, apply_ite ofRat, ofRat_zero, ofRat_one]

theorem fetchHead_embeds (pointer toLog toFlag : Fin 14) :
    let A : Head Rat 14 2 := fetchHead pointer toLog toFlag
    let B : Head R 14 2 := fetchHead pointer toLog toFlag
    Embeds A.query B.query ∧ Embeds A.key B.key ∧ Embeds A.value B.value ∧
      Embeds A.output B.output := by
  simp only [Embeds, fetchHead, lookupHead, ofRat_add, ofRat_sub, ofRat_mul, ofRat_crossProject,
    ofRat_ofNat, implies_true, and_self]

theorem feedForward_embeds :
    let A := (gateLayer : Layer Rat 14 2 29).feedForward
    let B := (gateLayer : Layer R 14 2 29).feedForward
    Embeds A.gate B.gate ∧ Embeds A.up B.up ∧ Embeds A.down B.down := by
  simp only [Embeds, gateLayer, Form.row, ofRat_sum, apply_ite ofRat, ofRat_div, ofRat_intCast,
    ofRat_ofNat, implies_true, and_self]

end AttnProof.Check.Internal
