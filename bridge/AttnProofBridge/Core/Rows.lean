import AttnProof.Foundation.Matrix
import AttnProof.Foundation.Rational

/-! # Exported matrices -/
namespace AttnProof.Check

/-- An exported matrix, row by row. -/
abbrev Rows := List (List Rat)

structure HeadWeights where
  query : Rows
  key : Rows
  value : Rows
  output : Rows
  deriving DecidableEq

def Rows.HasShape (rows : Rows) (m n : Nat) : Prop := rows.map List.length = List.replicate m n

def Rows.matrix {R : Type} [OrderedField R] {m n : Nat} (rows : Rows) : Mat R m n :=
  fun i j => ofRat ((rows.getD i []).getD j 0)

end AttnProof.Check
