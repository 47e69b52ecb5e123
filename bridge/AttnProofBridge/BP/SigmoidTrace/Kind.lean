import AttnProofBridge.BP.Shared.Terms
import AttnProofBridge.BP.Shared.Tolerance
import AttnProofBridge.BP.SigmoidTrace.Explain
import AttnProofBridge.BP.SigmoidTrace.Read
import AttnProofBridge.Core.Kind

/-! # The kind `attnproof.bp.sigmoid-trace` -/
namespace AttnProof.Kinds
open Source

private def layerSource {d : Nat} (traced : Check.TracedLayer d) : Source String := do
  let ⟨w₀, w₁, bias⟩ := traced.update
  return s!"⟨{traced.keyWidth}, ({← headTerm traced.heads.1}, {← headTerm traced.heads.2}), \
    {rational traced.sharpness}, ⟨{rational w₀}, {rational w₁}, {rational bias}⟩, {traced.belief}, \
    {traced.scratch}, ({← rows traced.graph.1}, {← rows traced.graph.2})⟩"

private def traceSource (trace : Check.SigmoidTrace) : Source String := do
  let layers ← list s!"Check.TracedLayer {trace.width}" (← trace.layers.mapM layerSource)
  let streams ← list "Check.Rows" (← trace.streams.mapM rows)
  define "claim" "Check.SigmoidTrace"
    s!"⟨{rational trace.tolerance}, {trace.tokens}, {trace.width}, {layers}, {streams}⟩"

def sigmoidTrace : Kind where
  format := "attnproof.bp.sigmoid-trace"
  version := 1
  soundness := ``Check.SigmoidTrace.check_sound
  module := `AttnProofBridge.BP.SigmoidTrace.Check
  read root := (Read.sigmoidTrace root).map fun trace =>
    { objection := Explain.wideTolerance trace.tolerance
      check _ := trace.check
      summary _ := Explain.sigmoidTraceSummary trace
      fault _ := Explain.sigmoidTraceFault trace
      source _ := traceSource trace
      -- The kernel needs about 20 MB and half a second for each edge weight.
      beyondKernel :=
        overLimit "the trace" (2 * trace.layers.length * trace.tokens ^ 2) "edge weights" 200 }

end AttnProof.Kinds
