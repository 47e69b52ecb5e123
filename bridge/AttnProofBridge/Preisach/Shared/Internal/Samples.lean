import AttnProofBridge.Preisach.Shared.Samples

/-! # Checking every prefix of a history in one pass -/
namespace AttnProof.Check.Internal

variable {σ : Type} {step : σ → Rat → σ} {accepts : σ → Rat → Bool}

def tracks (step : σ → Rat → σ) (accepts : σ → Rat → Bool) (state : σ) : List Rat → List Rat → Bool
  | [], [] => true
  | x :: input, y :: output =>
    let next := step state x
    accepts next y && tracks step accepts next input output
  | _, _ => false

theorem tracks_sound {state : σ} {input output : List Rat}
    (passes : tracks step accepts state input output = true) :
    Samples.Satisfy ⟨input, output⟩ fun u y => accepts (u.foldl step state) y = true := by
  fun_induction tracks step accepts state input output with
  | case1 => simp [Samples.Satisfy]
  | case2 state x input y output next ih =>
    have ⟨first, rest⟩ := Bool.and_eq_true_iff.mp passes
    refine ⟨congrArg (· + 1) (ih rest).1, fun t => ?_⟩
    cases t with
    | zero => simpa using first
    | succ t => exact (ih rest).2 t
  | case3 => contradiction

end AttnProof.Check.Internal
