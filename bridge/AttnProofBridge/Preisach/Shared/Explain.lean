import AttnProofBridge.Core.Explain.Enclosed
import AttnProofBridge.Preisach.Shared.Samples

/-! # What to say of grids and samples -/
namespace AttnProof.Explain
open Check Preisach

def sampleCount (cases : List Samples) : Nat := (cases.map (·.input.length)).sum

def outOfOrder (place : String) (levels : List Rat) : Option String :=
  (levels.zip levels.tail).zipIdx.findSome? fun ((level, next), i) => if level < next then none else
    some s!"{place}[{i + 1}] is {decimal next}, which is not above the {decimal level} before it"

/-- Each stated output, beside what `value` reads from the state after its sample. -/
def statedOutputs {σ : Type} (cases : List Samples) (step : σ → Rat → σ) (start : σ)
    (value : σ → Rat) : List Enclosed :=
  cases.zipIdx.flatMap fun (case, i) =>
    (case.output.zip (case.input.scanl step start).tail).mapIdx fun t (stated, state) =>
      ⟨s!"cases[{i}].output[{t}]", stated, .point (value state)⟩

end AttnProof.Explain
