import AttnProofBridge.BP.SigmoidTrace.Internal.Layer
import AttnProofBridge.BP.Weights.Check

/-!
# Traces of a sigmoid transformer

Each layer is checked on the stated stream before it, so the tolerance bounds the error of one
layer, and not what such errors add up to.
-/
namespace AttnProof.Check
open BP

/-- An exported layer on tokens of width `d`, and the edge weights that each head states. -/
structure TracedLayer (d : Nat) where
  keyWidth : Nat
  heads : HeadWeights × HeadWeights
  sharpness : Rat
  update : UpdateWeights Rat
  belief : Fin d
  scratch : Fin d × Fin d
  graph : Rows × Rows

/-- `streams` holds the input, and then the output of each layer. -/
structure SigmoidTrace where
  tolerance : Rat
  tokens : Nat
  width : Nat
  layers : List (TracedLayer width)
  streams : List Rows

/-- The member of a pair that belongs to head `h`. -/
def ofHead {α : Type} (pair : α × α) (h : Fin 2) : α := if h = 0 then pair.1 else pair.2

/-- The layer that the exported numbers form in `R`. -/
def TracedLayer.layer {d : Nat} (traced : TracedLayer d) (R : Type) [OrderedField R] :
    SigmoidLayer R d traced.keyWidth where
  heads h :=
    let head := ofHead traced.heads h
    ⟨head.query.matrix, head.key.matrix, head.value.matrix, head.output.matrix⟩
  sharpness := ofRat traced.sharpness
  update := ⟨ofRat traced.update.w₀, ofRat traced.update.w₁, ofRat traced.update.bias⟩
  belief := traced.belief
  scratch := ofHead traced.scratch

def SigmoidTrace.WellShaped (trace : SigmoidTrace) : Prop :=
  let (n, d) := (trace.tokens, trace.width)
  trace.streams.length = trace.layers.length + 1 ∧ (∀ stream ∈ trace.streams, stream.HasShape n d) ∧
  ∀ traced ∈ trace.layers, ∀ h,
    let (head, k) := (ofHead traced.heads h, traced.keyWidth)
    head.query.HasShape k d ∧ head.key.HasShape k d ∧ head.value.HasShape k d ∧
      head.output.HasShape d k ∧ (ofHead traced.graph h).HasShape n n

/-- In every field with `exp` and `log`, for each layer on the stream before it: the gathered values
lie in (0, 1); the next stream is the layer's output, its beliefs are one round on the implicit
graph, and the stated edge weights are that graph's, each within the tolerance. -/
def SigmoidTrace.Valid (trace : SigmoidTrace) : Prop :=
  trace.WellShaped ∧ ∀ (R : Type) [ExpLogField R] (l : Fin trace.layers.length) i,
    let layer := trace.layers[l].layer R
    let stream (l : Nat) : Tokens R trace.tokens trace.width := (trace.streams.getD l []).matrix
    let graph := implicitGraph layer (stream l)
    let near (exact stated : R) := abs (exact - stated) ≤ ofRat trace.tolerance
    (∀ h, Uncertain (layer.gathered (stream l) h i)) ∧
    (∀ c, near (layer.apply (stream l) i c) (stream (l + 1) i c)) ∧
    near (graph.round i) (stream (l + 1) i layer.belief) ∧
    ∀ h : Fin 2, ∃ bundle, (graph.incoming i)[h.val]? = some bundle ∧
      ∀ j, near (bundle.weight j) ((ofHead trace.layers[l].graph h).matrix i j)

/-- The stream before layer `l`, in exact rationals. -/
def SigmoidTrace.before (trace : SigmoidTrace) (l : Nat) : Tokens Rat trace.tokens trace.width :=
  (trace.streams.getD l []).matrix

scoped instance (trace : SigmoidTrace) : Decidable trace.WellShaped := by
  unfold SigmoidTrace.WellShaped Rows.HasShape
  infer_instance

def SigmoidTrace.check (trace : SigmoidTrace) : Bool :=
  trace.WellShaped && (List.finRange trace.layers.length).all fun l =>
    Internal.layerNear trace.tolerance (trace.layers[l].layer Rat) (trace.before l)
      (trace.before (l + 1)) fun h => (ofHead trace.layers[l].graph h).matrix

open Internal in
/-- A trace that the checker accepts is one of weighted belief propagation, within the tolerance. -/
theorem SigmoidTrace.check_sound {trace : SigmoidTrace} : trace.check = true → trace.Valid := by
  simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true]
  refine fun ⟨shaped, near⟩ => ⟨shaped, fun R _ l i => ?_⟩
  have sound := layerNear_sound (R := R) (near l (List.mem_finRange l)) i
  have matrix {m n} (rows : Rows) : carry (rows.matrix : Mat Rat m n) = rows.matrix (R := R) :=
    funext fun _ => funext fun _ => congrArg ofRat (ofRat_self _)
  have entry {m n} (rows : Rows) (i : Fin m) (j : Fin n) :
      ofRat (rows.matrix i j) = rows.matrix (R := R) i j := congrArg ofRat (ofRat_self _)
  have layer : carryLayer (trace.layers[l].layer Rat) = trace.layers[l].layer R := by
    simp only [carryLayer, TracedLayer.layer, matrix, ofRat_self]
  simp only [layer, before, matrix, entry] at sound
  have ⟨inside, coordinates, weights⟩ := sound
  exact ⟨inside, coordinates, layer_is_weighted_round _ _ i inside ▸ coordinates _,
    Fin.forall_fin_two.mpr ⟨⟨_, rfl, weights 0 0⟩, ⟨_, rfl, weights 1 0⟩⟩⟩

end AttnProof.Check
