import AttnProof.Forward.Claims.Sound

/-! # A tiny network: two bfloat16 weights, a linear layer and a softmax -/
namespace AttnProof.Forward.Examples

/-- 1.5 and −2. -/
def weights : Stored := ⟨⟨#[0xC0, 0x3F, 0x00, 0xC0]⟩, .bfloat16, 0, 2⟩

theorem weights_are_read : weights.value 0 = 3 / 2 ∧ weights.value 1 = -2 := by decide +kernel

/-- The softmax of 0.75 and −1 is stated to be `first` and `1 - first`. -/
def tiny (first : Rat) : Claim where
  network := [.weight weights, .given #[1 / 2], .linear 1 0 1 2, .given #[1, 1], .softmax 2 3 2]
  outputs := [{ operation := 4, values := #[first, 1 - first], width := 2, largest := [(0, 0)] }]
  tolerance := 1 / 1000

def advice (bits : Nat) : Advice := ⟨bits, #[2, 1, 2, 2, 2], #[]⟩

theorem tiny_is_valid : (tiny (852 / 1000)).Valid :=
  check_sound (advice := advice 24) (by decide +kernel)

theorem tiny_can_be_wrong : ¬(tiny (854 / 1000)).Valid :=
  check_wrong (advice := advice 24) (by decide +kernel)

theorem few_bits_cannot_decide : check (tiny (852 / 1000)) (advice 8) = .undecided := by
  decide +kernel

end AttnProof.Forward.Examples
