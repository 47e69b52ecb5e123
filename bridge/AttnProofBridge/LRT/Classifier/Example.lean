import AttnProofBridge.LRT.Classifier.Check

/-! # A classifier of width 2 and one layer, on two labelled points -/
namespace AttnProof.Check.Examples.Classifier
open Forward

/-- Some of the bfloat16 numbers 1.5, −2, 0.5, 1, −0.25 and 0.75. -/
def stored (first count : Nat) : Stored :=
  ⟨⟨#[0xC0, 0x3F, 0, 0xC0, 0, 0x3F, 0x80, 0x3F, 0x80, 0xBE, 0x40, 0x3F]⟩, .bfloat16, 2 * first, count⟩

def square : Parameters := ⟨stored 2 4, stored 4 2⟩

def thin (first : Nat) : Parameters := ⟨stored first 2, stored 2 2⟩

def model : LRT.Checkpoint where
  features := 1
  width := 2
  heads := 1
  centred := true
  embedPoint := thin 0
  embedLabel := thin 1
  embedQuery := thin 3
  readout := ⟨stored 0 2, stored 5 1⟩
  layers := [⟨square, square, square, square, square, square, thin 2, thin 4, 2⟩]

def claim (logit : Rat) : ClassifierLogit := ⟨model, ⟨#[1 / 2, -1], #[true, false], #[1]⟩, logit, 1 / 100⟩

theorem valid : (claim (5 / 8)).Valid :=
  ClassifierLogit.check_sound (advice := ⟨40, Term.sizes (claim 0).network.network, #[]⟩)
    (by decide +kernel)

theorem network_valid : (claim (5 / 8)).network.Valid := (ClassifierLogit.network_is_a_set _).mpr valid

end AttnProof.Check.Examples.Classifier
