import AttnProof.Forward.Proofs.Check

/-! # What the checker's verdicts mean -/
namespace AttnProof.Forward

/-- `forward.sound` (in no paper; bears on all claims about trained models).

If the checker accepts, the real forward pass of the whole network is within the tolerance of the
stated outputs, and each entry stated to be the largest of its row is. -/
theorem check_sound {claim : Claim} {advice : Advice} (accepted : check claim advice = .accepted) :
    claim.Valid := by
  simp only [check, judge] at accepted
  split at accepted
  next confirmed =>
    exact fun output stated => output.holds_of_confirmed (encloses_forward advice _ _)
      (List.all_eq_true.mp confirmed output stated)
  · split at accepted <;> contradiction

/-- `forward.sound` (in no paper; bears on all claims about trained models).

If the checker calls a claim wrong, it is false. -/
theorem check_wrong {claim : Claim} {advice : Advice} (wrong : check claim advice = .wrong) :
    ¬claim.Valid := by
  simp only [check, judge] at wrong
  split at wrong
  · contradiction
  split at wrong
  next refuted =>
    obtain ⟨output, stated, refuted⟩ := List.any_eq_true.mp refuted
    exact fun valid =>
      output.not_holds_of_refuted (encloses_forward advice _ _) refuted (valid output stated)
  · contradiction

end AttnProof.Forward
