import AttnProof.Forward.Terms.Encoder
import AttnProof.Foundation.Rational

/-! # Row by row, the terms of an encoder layer are its parts on real vectors -/
namespace AttnProof.Forward
open Lean.Grind

noncomputable def rowOf (d : Nat) (t : Tensor) (i : Nat) : Vec Real d := fun c => t (i * d + c)

noncomputable def rowsOf (n d : Nat) (t : Tensor) : Tokens Real n d := fun i => rowOf d t i

variable {n d k : Nat} (t : Tensor) (x y : Term)

theorem index_div (i : Nat) (c : Fin d) : (i * d + c) / d = i := by
  rw [Nat.add_comm, Nat.add_mul_div_right _ _ c.pos, Nat.div_eq_of_lt c.isLt, Nat.zero_add]

theorem index_mod (i : Nat) (c : Fin d) : (i * d + c) % d = c := Nat.mul_add_mod_of_lt c.isLt

theorem sum_range (f : Nat → Real) : sumOver (List.range n) f = ∑ j < n, f j := by
  rw [← sum_map (h := Fin.val)]
  exact congrArg (sumOver · f) (List.ext_getElem (by simp) (by simp))

theorem first_entry : t 0 = rowOf 1 t 0 0 := rfl

namespace Term

theorem eval_input : input.eval t = t := rfl

theorem eval_andThen : (x.andThen y).eval t = y.eval (x.eval t) := rfl

theorem eval_weight (tensor : Stored) : (weight tensor).eval t = tensor.real := rfl

theorem eval_constant (value : Rat) (size : Nat) :
    (constant value size).eval t = fun _ => ofRat value := by
  simp [constant, eval, place]

theorem row_add (i : Nat) :
    rowOf d ((x.add y).eval t) i = fun c => rowOf d (x.eval t) i c + rowOf d (y.eval t) i c := rfl

theorem row_binary (function : Binary) (i : Nat) : rowOf d ((binary function x y).eval t) i =
    fun c => function.apply (rowOf d (x.eval t) i c) (rowOf d (y.eval t) i c) := rfl

theorem row_unary (function : Unary) (i : Nat) :
    rowOf d ((unary function x).eval t) i = fun c => function.apply (rowOf d (x.eval t) i c) := rfl

theorem row_strided (offset rows down across i : Nat) :
    rowOf d ((x.strided offset rows down d across).eval t) i =
      fun c : Fin d => x.eval t (offset + i % rows * down + c * across) := by
  funext c
  simp only [rowOf, strided, eval, place, index_div, index_mod]
  exact congrArg _ (by omega)

theorem row_repeated (offset i : Nat) :
    rowOf d ((x.repeated offset n d).eval t) i = fun c : Fin d => x.eval t (offset + c) := by
  simp only [repeated, row_strided, Nat.mul_zero, Nat.add_zero, Nat.mul_one]

theorem row_concat (i : Nat) : rowOf d ((concat x y (n * d)).eval t) i =
    if i < n then rowOf d (x.eval t) i else rowOf d (y.eval t) (i - n) := by
  funext c
  have before : i * d + c < n * d ↔ i < n := by rw [← Nat.div_lt_iff_lt_mul c.pos, index_div]
  by_cases early : i < n <;> simp only [rowOf, eval, before, early, if_true, if_false]
  have := Nat.mul_le_mul_right d (Nat.le_of_not_lt early)
  rw [Nat.sub_mul]
  exact congrArg _ (by omega)

theorem row_linear (i : Nat) : rowOf k ((x.linear y d k).eval t) i =
    mulVec (fun r : Fin k => rowOf d (y.eval t) r) (rowOf d (x.eval t) i) := by
  funext r
  simp only [rowOf, eval, Forward.linear, index_div, index_mod, sum_range, mulVec, dot]
  exact sum_congr fun _ _ => CommSemiring.mul_comm ..

theorem fin_mod (i : Fin n) : i.val % n = i := Nat.mod_eq_of_lt i.isLt

theorem row_affine (map : Parameters) (first i : Nat) :
    rowOf k ((x.affine map n d k first).eval t) i = map.linear (rowOf d (x.eval t) i) first := by
  funext r
  simp only [affine, row_add, row_linear, row_strided, row_repeated, eval_weight, fin_mod, mulVec,
    Parameters.linear, Nat.add_mul, Nat.mul_one]

theorem row_norm (norm : Parameters) (i : Nat) :
    rowOf d ((x.norm norm n d).eval t) i = norm.norm (rowOf d (x.eval t) i) := by
  funext c
  simp only [Term.norm, row_add, row_binary, row_repeated, eval_weight, Nat.zero_add, Binary.apply]
  simp only [rowOf, eval, Forward.layerNorm, rmsNorm, Forward.rowSum, sum_range, index_div,
    Parameters.norm]

theorem row_feedForward (layer : EncoderWeights) (activation : Unary) (i : Nat) :
    rowOf d ((x.feedForward layer activation n d).eval t) i =
      layer.feedForward activation.apply (rowOf d (x.eval t) i) := by
  simp only [feedForward, row_affine, row_unary, EncoderWeights.feedForward]

theorem row_unmasked (query key value : Term) (i : Fin n) :
    rowOf k ((unmasked query key value n k).eval t) i = fun c =>
      ∑ j < n, softmax (fun j : Fin n => dot (rowOf k (query.eval t) i) (rowOf k (key.eval t) j)) j *
        rowOf k (value.eval t) j c := by
  funext c
  have visible : ¬(1 : Real) = 0 := by grind only
  simp only [unmasked, rowOf, eval, eval_constant, Forward.attention, maskedSoftmax, Forward.rowSum,
    products, sum_range, index_div, index_mod, Nat.div_eq_of_lt i.isLt, Nat.zero_mul, Nat.zero_add,
    ofRat_zero, ofRat_one, visible, if_false, Semiring.one_mul, Semiring.add_zero, softmax, dot]

theorem row_head (layer : EncoderWeights) (kept h : Nat) (i : Fin n) :
    rowOf d ((head layer kept n d k h).eval t) i = layer.head k h (rowsOf n d t) i := by
  have root : (unary .sqrt (given #[(k : Rat)])).eval t 0 = sqrt (k : Real) :=
    congrArg sqrt (ofRat_natCast k)
  have scaled (q key : Vec Real k) (s : Real) : dot (fun c => q c / s) key = 1 / s * dot q key := by
    simp only [dot, mul_sum, Field.div_eq_mul_inv]
    exact sum_congr fun _ _ => by grind only
  simp only [head, row_linear, row_unmasked, row_binary, row_affine, row_strided, eval_input,
    eval_weight, fin_mod, Nat.mul_one, Nat.mul_zero, Nat.add_zero, root, Binary.apply, scaled,
    EncoderWeights.head, softAttention, rowsOf]

theorem row_selfAttention (layer : EncoderWeights) (heads kept : Nat) (i : Fin n) :
    rowOf d ((selfAttention layer heads kept n d).eval t) i =
      layer.attention heads (rowsOf n d t) i := by
  funext c
  simp only [selfAttention, EncoderWeights.attention]
  induction List.range heads with
  | nil => simp only [List.foldr_nil, row_repeated, eval_weight, sum_nil, AddCommMonoid.zero_add]
  | cons h rest ih => simp only [List.foldr_cons, row_add, row_head, ih, sum_cons, Semiring.add_assoc]

end Term
end AttnProof.Forward
