import AttnProof.Attention.Lookup

/-! # Changing the basis of queries and keys, and heads that really route -/
namespace AttnProof.BP

variable {R : Type} [OrderedField R] {d k m : Nat}

/-- The matrix product A B. -/
def matrixProduct (A : Mat R m k) (B : Mat R k d) : Mat R m d := fun i j => ∑ l < k, A i l * B l j

/-- Bᵀ A = I. -/
def DualBases (A B : Mat R k k) : Prop :=
  matrixProduct (fun i j => B j i) A = fun i j => if i = j then 1 else 0

/-- The head with (Q, K) replaced by (A Q, B K). -/
def rebase (A B : Mat R k k) (head : Head R d k) : Head R d k :=
  { head with query := matrixProduct A head.query, key := matrixProduct B head.key }

/-- The head is a `lookupHead`, and what it fetches is not always zero. -/
def FollowsPointer (head : Head R d k) : Prop :=
  (∃ code pointer first second, first ≠ second ∧
    head = lookupHead code pointer first second head.value head.output) ∧
  ∃ v c, mulVec head.output (mulVec head.value v) c ≠ 0

end AttnProof.BP
