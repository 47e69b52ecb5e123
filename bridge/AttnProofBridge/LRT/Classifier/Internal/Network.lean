import AttnProof.Forward.Proofs.Encoder
import AttnProof.LRT.Spec.Checkpoint

/-! # A checkpoint's network on a sample, and that its value is the classifier's output -/
namespace AttnProof.LRT.Checkpoint
open Forward Forward.Term Lean.Grind

variable (model : Checkpoint) (sample : Prompt) (t : Tensor)

def centreTerm (x : Array Rat) (rows : Nat) : Term :=
  let n := sample.labels.size
  let totals := ((given sample.points).strided 0 model.features 1 n model.features).rowSum n
  let mean := binary .div totals (constant n model.features)
  if model.centred then binary .sub (given x) (mean.repeated 0 rows model.features) else given x

def embedTerm : Term :=
  let n := sample.labels.size
  let points := (model.centreTerm sample sample.points n).affine model.embedPoint n model.features
  let labels := (given (sample.labels.map fun label => if label then 1 else 0)).affine model.embedLabel n 1
  let query := (model.centreTerm sample sample.query 1).affine model.embedQuery 1 model.features
  concat ((points model.width).add (labels model.width)) (query model.width) (n * model.width)

def layerTerm (layer : EncoderWeights) (heads n d : Nat) : Term :=
  ((input.add (selfAttention layer heads n n d)).norm layer.attentionNorm n d).andThen
    ((input.add (input.feedForward layer .gelu n d)).norm layer.feedNorm n d)

def term : Term :=
  let n := sample.labels.size
  let final := model.layers.foldl
    (fun x layer => x.andThen (layerTerm layer model.heads (n + 1) model.width)) (model.embedTerm sample)
  (final.repeated (n * model.width) 1 model.width).affine model.readout 1 model.width 1

private theorem row_centreTerm (x : Array Rat) (rows i : Nat) :
    rowOf model.features ((model.centreTerm sample x rows).eval t) i =
      if model.centred then fun c : Fin model.features => ofRat (x.getD (i * model.features + c) 0) -
        (∑ j < sample.labels.size, (sample.context model.features j).1 c) / (sample.labels.size : Real)
      else fun c : Fin model.features => ofRat (x.getD (i * model.features + c) 0) := by
  simp only [centreTerm]
  split
  · funext c
    simp only [row_binary, row_repeated, Nat.zero_add]
    simp only [rowOf, eval, eval_constant, ofRat_natCast, Binary.apply, Forward.rowSum, sum_range,
      strided, place, index_div, index_mod, fin_mod, Nat.zero_add, Nat.add_zero, Nat.mul_one,
      Prompt.context]
  · rfl

private theorem rows_embedTerm :
    rowsOf (sample.labels.size + 1) model.width ((model.embedTerm sample).eval t) =
      model.classifier.embed (sample.context model.features) (sample.queried model.features) := by
  funext i
  simp only [rowsOf, embedTerm, row_concat, row_add, row_affine, row_centreTerm, Classifier.embed,
    classifier]
  cases i using Fin.lastCases with
  | last =>
    simp only [Fin.val_last, Nat.lt_irrefl, if_false, Fin.lastCases_last, Nat.sub_self, Nat.zero_mul,
      Nat.zero_add]
    rfl
  | cast j =>
    have label : rowOf 1 ((given (sample.labels.map fun label => if label then 1 else 0)).eval t) j =
        fun _ => if sample.labels[j] then 1 else 0 := by
      funext c
      simp [rowOf, eval, apply_ite ofRat, ofRat_zero, ofRat_one]
    simp only [Fin.val_castSucc, j.isLt, if_true, Fin.lastCases_castSucc, label]
    rfl

private theorem rows_layerTerm (layer : EncoderWeights) (heads n d : Nat) :
    rowsOf n d ((layerTerm layer heads n d).eval t) = (layerOf layer d heads).apply (rowsOf n d t) := by
  funext i
  have head (h : Nat) : (headOf layer d (d / heads) h).attend (rowsOf n d t) =
      layer.head (d / heads) h (rowsOf n d t) := rfl
  simp only [EncoderLayer.apply, layerOf, sum_map, head, Semiring.add_assoc]
  rw [rowsOf]
  simp only [layerTerm, eval_andThen, row_norm, row_add, row_feedForward, eval_input,
    row_selfAttention]
  rfl

theorem eval_term : (model.term sample).eval t 0 =
    model.classifier.output (sample.context model.features) (sample.queried model.features) := by
  have layers := List.foldl_hom (l := model.layers) (init := model.embedTerm sample)
    (fun x : Term => rowsOf (sample.labels.size + 1) model.width (x.eval t))
    (g₁ := fun x layer => x.andThen (layerTerm layer model.heads (sample.labels.size + 1) model.width))
    (g₂ := fun x layer => (layerOf layer model.width model.heads).apply x)
    fun x layer => (rows_layerTerm ..).symm
  rw [Classifier.output, ← rows_embedTerm model sample t, first_entry ((model.term sample).eval t)]
  simp only [term, row_affine, row_repeated, classifier, List.foldl_map, layers]
  rfl

end AttnProof.LRT.Checkpoint
