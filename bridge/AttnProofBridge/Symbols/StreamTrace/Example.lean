import AttnProofBridge.Symbols.StreamTrace.Check

/-! # A forward pass that is accepted, and one that is not -/
namespace AttnProof.Check.Examples

/-- One fixed token, and the symbols 1 to 3, of which 2 is only in the target. -/
def streamTrace (fused : List (List Rat)) : StreamTrace where
  d := 1
  tolerance := 0
  fixedTokens := 1
  rows := sequenceOf 1 [[2], [3], [5]]
  ids := bySide [1, 3, 0] [0, 2]
  streams := [3, 1]
  embedded := bySide ([[[5], [3], [2]], [[3], [5], [2]]].map (sequenceOf 1))
    ([[[2], [5]], [[2], [5]]].map (sequenceOf 1))
  fusions := [⟨.source, [[[1], [2], [3]], [[5], [6], [7]]].map (sequenceOf 1), sequenceOf 1 fused⟩]
  directions := [[[1], [2]], [[3], [-2]]].map (sequenceOf 1)
  scale := 10
  logits := [[some 40, some 90, none, some 30], [some 0, some (-60), none, some 60]]

theorem streamTrace_valid : (streamTrace [[5], [2], [5]]).Valid :=
  StreamTrace.check_sound (by decide +kernel)

/-- The mean taken at the symbols too. -/
theorem plain_mean_refused : (streamTrace [[3], [4], [5]]).check = false := by decide +kernel

end AttnProof.Check.Examples
