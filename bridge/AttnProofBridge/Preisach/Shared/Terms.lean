import AttnProofBridge.Core.Kind
import AttnProofBridge.Preisach.Shared.Explain

/-! # Grids and samples as Lean source -/
namespace AttnProof.Kinds
open Source

def gridTerm (grid : Check.RelayGrid) : Source String :=
  return s!"⟨⟨{← rationals grid.levels.toList}⟩, {← rows grid.weights}⟩"

def casesTerm (cases : List Check.Samples) : Source String := do
  list "Check.Samples" <| ← cases.mapM fun case =>
    return s!"⟨{← rationals case.input}, {← rationals case.output}⟩"

def gridBeyondKernel (levels : Nat) (cases : List Check.Samples) : Option String :=
  overLimit "the grid" levels "levels" 32 <|>
    overLimit "the certificate" (Explain.sampleCount cases) "samples" 500

end AttnProof.Kinds
