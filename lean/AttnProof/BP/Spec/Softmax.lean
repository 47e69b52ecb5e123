import AttnProof.Foundation.Field

/-! # How far softmax can move an answer -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- A head misplaces a weight of at most `tokens * exp (-sharpness)`. A layer at most doubles the
largest logarithm, and multiplies the error relative to it by at most 6. -/
def softmaxErrorBound (tokens layers : Nat) (largestLog sharpness : R) : R :=
  6 * 12 ^ layers * (tokens : R) * (1 + largestLog) * exp (-sharpness)

end AttnProof.BP
