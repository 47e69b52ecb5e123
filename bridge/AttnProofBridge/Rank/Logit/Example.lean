import AttnProofBridge.Rank.Logit.Check

/-! # A transformer of width 2 and one layer, on the first two traces of 11a1 -/
namespace AttnProof.Check.Examples.Logit
open Forward

/-- Some of the bfloat16 numbers 1.5, −2, 0.5, 1, −0.25 and 0.75. -/
def stored (first count : Nat) : Stored :=
  ⟨⟨#[0xC0, 0x3F, 0, 0xC0, 0, 0x3F, 0x80, 0x3F, 0x80, 0xBE, 0x40, 0x3F]⟩, .bfloat16, 2 * first, count⟩

def square : Parameters := ⟨stored 2 4, stored 4 2⟩

def norm : Parameters := ⟨stored 2 2, stored 3 2⟩

def model : Rank.Transformer where
  bound := 2
  width := 2
  heads := 1
  directions := stored 1 4
  positions := stored 0 6
  layers := [⟨square, square, square, square, square, square, norm, norm, 2⟩]
  norm := norm
  readout := ⟨stored 0 2, stored 5 1⟩

def claim (logit : Rat) : RankLogit := ⟨model, ⟨⟨0, -1, 1, -10, -20⟩, [1, -2]⟩, logit, 1 / 100⟩

theorem valid : (claim (11 / 2)).Valid :=
  RankLogit.check_sound (advice := ⟨40, Term.sizes (claim 0).network.network, #[]⟩)
    (by decide +kernel) (by decide +kernel)

end AttnProof.Check.Examples.Logit
