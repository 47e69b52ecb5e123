import AttnProof.Forward.Proofs.Casts
import AttnProof.Forward.Proofs.Encoder
import AttnProof.Rank.Spec.Traces
import AttnProof.Rank.Spec.Transformer

/-! # The transformer's network on a list of traces, and that its value is the logit -/
namespace AttnProof.Rank.Transformer
open Forward Forward.Term Lean.Grind

variable (model : Transformer) (traces : List Int) (t : Tensor)

def normalisedTerm : Term :=
  let roots := unary .sqrt (given ((Array.range model.bound).map fun i => ((i + 1 : Nat) : Rat)))
  binary .div (given (traces.toArray.map Int.cast)) (binary .mul (constant 2 model.bound) roots)

def embedTerm : Term :=
  let spread := (model.normalisedTerm traces).strided 0 model.bound 1 model.width 0
  let tokens := binary .mul spread (weight model.directions)
  (concat (constant 0 model.width) tokens (1 * model.width)).add (weight model.positions)

def layerTerm (layer : EncoderWeights) (heads kept n d : Nat) : Term :=
  (input.add ((input.norm layer.attentionNorm n d).andThen (selfAttention layer heads kept n d))).andThen
    (input.add ((input.norm layer.feedNorm n d).feedForward layer .relu n d))

/-- The last layer is worked out for CLS alone. -/
def layersTerm : List EncoderWeights → Term
  | [] => input
  | layer :: rest =>
    let n := model.bound + 1
    (layerTerm layer model.heads (if rest.isEmpty then 1 else n) n model.width).andThen (layersTerm rest)

def term : Term :=
  let final := (model.embedTerm traces).andThen (model.layersTerm model.layers)
  (final.norm model.norm 1 model.width).affine model.readout 1 model.width 1

private theorem eval_normalisedTerm {i : Nat} (within : i < model.bound) :
    (model.normalisedTerm traces).eval t i = normalised (fun n => (fromOne traces n : Real)) (i + 1) := by
  have trace : (traces.toArray.map (Int.cast (R := Rat))).getD i 0 = (fromOne traces (i + 1) : Rat) := by
    cases found : traces[i]? <;> simp [fromOne, found]
  have index : ((Array.range model.bound).map fun i => ((i + 1 : Nat) : Rat)).getD i 0 = (i + 1 : Nat) := by
    simp [within]
  simp only [normalisedTerm, eval, eval_constant, Binary.apply, Unary.apply, trace, index,
    ofRat_intCast, ofRat_natCast, ofRat_ofNat, normalised, root, Forward.sqrt,
    if_pos (Forward.natCast_pos (Nat.add_one_pos i))]

private theorem rows_embedTerm :
    rowsOf (model.bound + 1) model.width ((model.embedTerm traces).eval t) =
      model.embed (fromOne traces) := by
  funext n c
  simp only [rowsOf, embedTerm, row_add, row_concat, row_binary, row_strided, eval_constant, embed,
    eval_weight, Nat.lt_one_iff]
  cases n using Fin.cases with
  | zero => exact congrArg (· + _) ofRat_zero
  | succ j =>
    simp only [Fin.val_succ, Nat.add_one_ne_zero, if_false, Nat.add_sub_cancel, fin_mod, Nat.mul_one,
      Nat.mul_zero, Nat.add_zero, Nat.zero_add, eval_normalisedTerm model traces t j.isLt,
      Binary.apply, rowOf]

private theorem rows_layerTerm (layer : EncoderWeights) (heads kept n d : Nat) :
    rowsOf n d ((layerTerm layer heads kept n d).eval t) = preNorm heads (rowsOf n d t) layer := by
  funext i
  have normed : rowsOf n d ((input.norm layer.attentionNorm n d).eval t) =
      fun j => layer.attentionNorm.norm (rowsOf n d t j) := funext fun _ => row_norm ..
  rw [rowsOf]
  simp only [layerTerm, eval_andThen, row_norm, row_add, row_feedForward, eval_input,
    row_selfAttention, normed]
  rfl

private theorem rows_layersTerm (layers : List EncoderWeights) :
    rowsOf (model.bound + 1) model.width ((model.layersTerm layers).eval t) =
      layers.foldl (preNorm model.heads) (rowsOf (model.bound + 1) model.width t) := by
  induction layers generalizing t with
  | nil => rfl
  | cons layer rest ih => simp only [layersTerm, eval_andThen, ih, rows_layerTerm, List.foldl_cons]

theorem eval_term : (model.term traces).eval t 0 = model.logit (fromOne traces) := by
  rw [logit, ← rows_embedTerm model traces t, ← rows_layersTerm, first_entry ((model.term traces).eval t)]
  simp only [term, row_affine, row_norm]
  rfl

end AttnProof.Rank.Transformer
