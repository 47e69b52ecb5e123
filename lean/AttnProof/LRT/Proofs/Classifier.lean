import AttnProof.LRT.Spec.Classifier

/-! # Every stage of the classifier commutes with reordering the tokens -/
namespace AttnProof.LRT
open Function

variable {R : Type} [ExpLogField R] {n features d k : Nat} {order : Fin n → Fin n}

theorem sum_reorder (injective : Injective order) (surjective : Surjective order) (f : Fin n → R) :
    ∑ j < n, f (order j) = ∑ j < n, f j := by
  have nodup : ((List.finRange n).map order).Nodup :=
    List.Pairwise.map order (fun _ _ differ same => differ (injective same)) (List.nodup_finRange n)
  rw [← sum_map]
  exact sum_perm ((List.perm_ext_iff_of_nodup nodup (List.nodup_finRange n)).mpr fun j => by
    simpa using surjective j)

theorem EncoderHead.attend_reorder (injective : Injective order) (surjective : Surjective order)
    (head : EncoderHead R d k) (x : Tokens R n d) (i : Fin n) :
    head.attend (fun j => x (order j)) i = head.attend x (order i) := by
  let weight (j : Fin n) :=
    exp (head.scale * dot (head.query.apply (x (order i))) (head.key.apply (x j)))
  refine congrArg (mulVec head.output) (funext fun c => ?_)
  show ∑ j < n, weight (order j) / (∑ l < n, weight (order l)) *
    head.value.apply (x (order j)) c = _
  rw [sum_reorder injective surjective weight]
  exact sum_reorder injective surjective fun j => weight j / _ * head.value.apply (x j) c

theorem layers_reorder (injective : Injective order) (surjective : Surjective order)
    (layers : List (EncoderLayer R d k)) (x : Tokens R n d) :
    layers.foldl (fun x layer => layer.apply x) (fun j => x (order j)) =
      fun j => layers.foldl (fun x layer => layer.apply x) x (order j) :=
  List.foldl_hom (fun (x : Tokens R n d) j => x (order j)) fun x layer => funext fun i => by
    simp only [EncoderLayer.apply, EncoderHead.attend_reorder injective surjective]

/-- Reorders the context, and keeps the query last. -/
def keepLast (order : Fin n → Fin n) : Fin (n + 1) → Fin (n + 1) :=
  Fin.lastCases (Fin.last n) fun j => (order j).castSucc

theorem keepLast_last : keepLast order (Fin.last n) = Fin.last n := Fin.lastCases_last

theorem keepLast_injective (injective : Injective order) : Injective (keepLast order) := by
  intro i j
  have (j : Fin n) : j.castSucc ≠ Fin.last n := Fin.ne_of_lt j.castSucc_lt_last
  cases i using Fin.lastCases <;> cases j using Fin.lastCases <;>
    simp [keepLast, this, (this _).symm, Fin.castSucc_inj, injective.eq_iff]

theorem keepLast_surjective (surjective : Surjective order) : Surjective (keepLast order) :=
  Fin.lastCases ⟨_, keepLast_last⟩ fun j =>
    have ⟨i, hit⟩ := surjective j
    ⟨i.castSucc, by simp [keepLast, hit]⟩

theorem Classifier.embed_reorder (injective : Injective order) (surjective : Surjective order)
    {model : Classifier R features d k} (plain : model.positions = none)
    (context : Context R n features) (query : Vec R features) :
    model.embed (context ∘ order) query =
      fun i => model.embed context query (keepLast order i) := by
  funext i
  have total (c : Fin features) := sum_reorder injective surjective fun j => (context j).1 c
  cases i using Fin.lastCases <;> simp [embed, plain, keepLast, total]

/-! ## A classifier that sees the order -/

/-- One head on one coordinate. It averages the tokens, with weights that grow with them. -/
def leaningHead : EncoderHead R 1 1 where
  query := ⟨fun _ _ => 0, fun _ => 1⟩
  key := ⟨fun _ _ => 1, fun _ => 0⟩
  value := ⟨fun _ _ => 1, fun _ => 0⟩
  output _ _ := 1
  scale := 1

/-- Its position codes add 1 to every point but the first. -/
def placeReader : Classifier R 1 1 1 where
  centred := false
  embedPoint x := x
  embedLabel _ _ := 0
  embedQuery x := x
  positions := some ⟨fun place _ => if place = 0 then 0 else 1, fun _ => 0⟩
  layers := [⟨[leaningHead], fun _ => 0, id, fun _ _ => 0, id⟩]
  readout x := x 0

theorem leaningHead_attend (x : Tokens R n 1) (i : Fin n) (c : Fin 1) :
    leaningHead.attend x i c = (∑ j < n, exp (x j 0) * x j 0) / (∑ j < n, exp (x j 0)) := by
  simp [EncoderHead.attend, leaningHead, Affine.apply, mulVec, dot, List.finRange_succ,
    softAttention, softmax, Lean.Grind.Semiring.add_zero, Lean.Grind.AddCommMonoid.zero_add,
    Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.one_mul, sum_div, Lean.Grind.Field.div_mul]

theorem placeReader_output (context : Context R 2 1) :
    let a := (context 0).1 0
    let b := (context 1).1 0 + 1
    placeReader.output context (fun _ => 0) = (exp a * a + exp b * b) / (exp a + exp b + 1) := by
  intro a b
  have first : placeReader.embed context (fun _ => 0) 0 0 = a :=
    (by grind : a + 0 + 0 = a)
  have second : placeReader.embed context (fun _ => 0) 1 0 = b :=
    (by grind : (context 1).1 0 + 0 + 1 = b)
  have last : placeReader.embed context (fun _ => 0) 2 0 = 0 := (by grind : (0 : R) + 0 = 0)
  rw [Classifier.output]
  generalize placeReader.embed context _ = x at *
  simp [placeReader, EncoderLayer.apply, leaningHead_attend, List.finRange_succ, first, second,
    last, exp_zero, Lean.Grind.Semiring.add_zero, Lean.Grind.AddCommMonoid.zero_add,
    Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_assoc]

/-- The point 0 with label 0, and the point 1 with label 1. -/
def twoPoints : Context R 2 1 := fun j => if j = 0 then (fun _ => 0, false) else (fun _ => 1, true)

/-- With e = exp 1 the outputs are 2e / (2e + 1), which is below 1, and 2e² / (e² + 2). -/
theorem placeReader_sees_order :
    placeReader.output (twoPoints ∘ Fin.rev) (fun _ => (0 : R)) <
      placeReader.output twoPoints fun _ => 0 := by
  have big := add_one_le_exp (1 + 1 : R)
  have := exp_pos (1 : R)
  rw [placeReader_output, placeReader_output]
  simp [twoPoints, exp_zero, Lean.Grind.AddCommMonoid.zero_add, Fin.rev]
  exact Std.lt_trans (b := 1) ((div_lt_iff (by grind)).mpr (by grind))
    ((lt_div_iff (by grind)).mpr (by grind))

end AttnProof.LRT
