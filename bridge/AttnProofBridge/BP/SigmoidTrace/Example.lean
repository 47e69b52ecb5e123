import AttnProofBridge.BP.SigmoidTrace.Check

/-! # One layer on two tokens, with beliefs 1/4 and 3/4 -/
namespace AttnProof.Check.Examples

/-- The first head favours the greater belief, and the second weighs both alike. -/
def tracedLayer : TracedLayer 3 where
  keyWidth := 1
  heads := (⟨[[1, 0, 0]], [[1, 0, 0]], [[1, 0, 0]], [[0], [1], [0]]⟩,
    ⟨[[0, 0, 0]], [[1, 0, 0]], [[1, 0, 0]], [[0], [0], [1]]⟩)
  sharpness := 8
  update := ⟨2, 1, -1⟩
  belief := 0
  scratch := (1, 2)
  graph := ([[0.268941, 0.731059], [0.047426, 0.952574]], [[0.5, 0.5], [0.5, 0.5]])

def startStream : Rows := [[0.25, 0, 0], [0.75, 0, 0]]

def sigmoidTrace : SigmoidTrace where
  tolerance := 1e-6
  tokens := 2
  width := 3
  layers := [tracedLayer]
  streams := [startStream, [[0.485312, 0.615529, 0.5], [0.721463, 0.726287, 0.5]]]

theorem sigmoidTrace_valid : sigmoidTrace.Valid := SigmoidTrace.check_sound (by decide +kernel)

theorem unchanged_beliefs_refused : { sigmoidTrace with
    streams := [startStream, [[0.25, 0.615529, 0.5], [0.75, 0.726287, 0.5]]] }.check = false := by
  decide +kernel

/-- The streams are right, but the two heads' edge weights are exchanged. -/
theorem wrong_graph_refused : { sigmoidTrace with
    layers := [{ tracedLayer with graph := tracedLayer.graph.swap }] }.check = false := by
  decide +kernel

end AttnProof.Check.Examples
