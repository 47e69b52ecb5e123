import AttnProof.Foundation.Sum

/-! # The sum-product message through a table on two binary variables -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- What the table passes to its second variable, when the first sends it `incoming`. -/
def pairwiseMessage (table : Bool → Bool → R) (incoming : Bool → R) (second : Bool) : R :=
  ∑ first ∈ [false, true], incoming first * table first second

/-- The log-odds of a message, which need not be normalised. -/
def messageLogOdds (message : Bool → R) : R := log (message true / message false)

end AttnProof.BP
