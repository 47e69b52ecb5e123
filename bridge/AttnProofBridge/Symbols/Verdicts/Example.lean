import AttnProofBridge.Symbols.Verdicts.Check

/-! # Verdicts that are accepted, and one that is not -/
namespace AttnProof.Check.Examples

def verdicts : Verdicts := ⟨[⟨['|', 'a', 'b'], ['a', '1'], true⟩, ⟨['^', 'a', 'b'], [], false⟩]⟩

theorem verdicts_valid : verdicts.Valid := Verdicts.check_sound (by decide +kernel)

/-- A judge that takes an open symbol to be false. -/
theorem one_completion_refused :
    Verdicts.check ⟨[⟨['^', 'a', 'b'], ['a', '1'], true⟩]⟩ = false := by decide +kernel

end AttnProof.Check.Examples
