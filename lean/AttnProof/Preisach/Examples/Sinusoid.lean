import AttnProof.Preisach.Claims.Sinusoid

/-! # Fetching the third letter, with the angle whose cosine is 3/5 -/
namespace AttnProof.Preisach.Examples.Sinusoid

theorem third_letter : ∃ net : Network Rat (Fin 4) Rat 6, net.output [3, 0, 2, 1, 3] = some 2 :=
  have ⟨net, _, _, _, _, _, returns⟩ := pal_fetches_with_sinusoids (R := Rat) (cos := 3 / 5)
    (sin := 4 / 5) 3 2 (by decide +kernel) (by decide +kernel)
  ⟨net, returns _ (by decide)⟩

/-- By evaluation. With a quarter turn the code of position 1 comes again at 5, and is ignored. -/
theorem period_does_no_harm :
    (Preisach.Sinusoid.fetcher (0 : Rat) 1 3 1).output [3, 1, 2, 0, 3, 3] = some 1 := by
  decide +kernel

end AttnProof.Preisach.Examples.Sinusoid
