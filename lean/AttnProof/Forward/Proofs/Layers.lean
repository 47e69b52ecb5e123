import AttnProof.Forward.Checker.Layers
import AttnProof.Forward.Proofs.Activations
import AttnProof.Forward.Proofs.Packed

/-! # Each operation on balls holds the real result -/
namespace AttnProof.Forward.Enclose
open Lean.Grind Ball

variable {bits size : Nat} {a b : Nat → Ball} {x y : Tensor}

theorem contains_unary {ball : Ball} {z : Real} (holds : ball.Contains bits z) :
    ∀ function, (unary bits (roots bits) function ball).Contains bits (function.apply z)
  | .relu => contains_zero.max holds
  | .gelu => holds.mul holds.normalCdf
  | .geluTanh => holds.geluTanh
  | .silu => holds.mul holds.sigmoid
  | .sigmoid => holds.sigmoid
  | .tanh => holds.tanh
  | .erf => holds.erf
  | .exp => holds.exp
  | .log => holds.log
  | .sqrt => holds.sqrt
  | .cos => holds.cos
  | .sin => holds.sin

theorem encloses_binary (ha : Encloses bits a x) (hb : Encloses bits b y) (i : Nat) :
    ∀ function, (binary bits function (a i) (b i)).Contains bits (function.apply (x i) (y i))
  | .add => (ha i).add (hb i)
  | .sub => (ha i).sub (hb i)
  | .mul => (ha i).mul (hb i)
  | .div => (ha i).div (hb i)
  | .max => (ha i).max (hb i)

theorem encloses_embedding (rows width : Nat) (ha : Encloses bits a x) (hb : Encloses bits b y) :
    Encloses bits (ballAt (embedding bits size rows width a b)) (Forward.embedding rows width x y) := by
  refine Encloses.tabulate (fun i => ?_) size
  simp only
  generalize ((b (i / width)).mid >>> bits).toNat = row
  split
  case isFalse => trivial
  rename_i exact
  simp only [Bool.and_eq_true, decide_eq_true_eq] at exact
  have gap := (hb (i / width)).sub (contains_ofInt bits row)
  have same : y (i / width) = row := by
    have above := gap.nonneg exact.1.2
    have below := gap.neg.nonneg exact.2
    simp only [casts] at above below
    clear gap exact ha hb
    grind only
  rw [Forward.embedding, same, sum_eq_single List.nodup_range (List.mem_range.mpr exact.1.1), if_pos rfl]
  · exact ha _
  · exact fun other _ differs => if_neg fun equal => differs <| Nat.le_antisymm
      (natCast_le.mp (Std.le_of_eq equal.symm)) (natCast_le.mp (Std.le_of_eq equal))

theorem encloses_products (rows inner columns : Nat) (ha : Encloses bits a x) (hb : Encloses bits b y) :
    Encloses bits (ballAt (products bits size rows inner columns a b))
      (Forward.products rows inner columns x y) :=
  Encloses.tabulate (fun _ => contains_sum _ fun _ => (ha _).mul (hb _)) size

theorem encloses_rowSum (size width : Nat) (ha : Encloses bits a x) :
    Encloses bits (ballAt (rowSum size width a)) (Forward.rowSum width x) :=
  Encloses.tabulate (fun _ => contains_sum _ fun _ => ha _) size

theorem encloses_rmsNorm (width : Nat) (epsilon : Rat) (ha : Encloses bits a x) :
    Encloses bits (ballAt (rmsNorm bits size width epsilon a))
      (Forward.rmsNorm width (AttnProof.ofRat epsilon) x) :=
  Encloses.tabulate (fun i => (ha i).div <| contains_tabulate fun _ =>
    (((encloses_rowSum _ width (fun j => (ha j).mul (ha j)) _).over width).add
      (contains_ofRat bits epsilon)).sqrt) size

theorem encloses_layerNorm (width : Nat) (epsilon : Rat) (ha : Encloses bits a x) :
    Encloses bits (ballAt (layerNorm bits size width epsilon a))
      (Forward.layerNorm width (AttnProof.ofRat epsilon) x) :=
  encloses_rmsNorm width epsilon <|
    Encloses.tabulate (fun i => (ha i).sub ((encloses_rowSum _ width ha _).over width)) size

/-- Softmax is the same if each row is shifted. -/
theorem maskedSoftmax_shift (width : Nat) (x visible shift : Tensor) (i : Nat) :
    maskedSoftmax width (fun j => x j - shift (j / width)) visible i =
      maskedSoftmax width x visible i := by
  have scaled (j : Nat) (c : Real) : (if visible j = 0 then 0 else AttnProof.exp (x j - c)) =
      (if visible j = 0 then 0 else AttnProof.exp (x j)) * AttnProof.exp (-c) := by
    split
    · rw [Semiring.zero_mul]
    · rw [← exp_add, Ring.sub_eq_add_neg]
  have row (j : Nat) (inside : j ∈ List.range width) : (i / width * width + j) / width = i / width := by
    rw [List.mem_range] at inside
    rw [Nat.add_comm, Nat.add_mul_div_right _ _ (by omega), Nat.div_eq_of_lt inside, Nat.zero_add]
  simp only [maskedSoftmax, Forward.rowSum, scaled]
  rw [sum_congr fun j inside => by rw [row j inside], ← sum_mul, Field.div_eq_mul_inv,
    Field.div_eq_mul_inv, Field.inv_mul]
  have cancel := Field.mul_inv_cancel (exp_ne_zero (-shift (i / width)))
  clear scaled row
  generalize (AttnProof.exp (-shift (i / width)))⁻¹ = e at *
  generalize (sumOver _ _ : Real)⁻¹ = s, (if visible i = 0 then 0 else AttnProof.exp (x i)) = w
  grind only

theorem encloses_softmax (width : Nat) (ha : Encloses bits a x) (hb : Encloses bits b y) :
    Encloses bits (ballAt (softmax bits size width a b)) (maskedSoftmax width x y) := by
  simp only [softmax]
  generalize tabulate (size / width) (rowPeak width a b) = peaks
  have weights := Encloses.tabulate (fun i => (hb i).unlessZero
    (value := fun _ => ((a i).sub (around (peaks.getD (i / width) 0) 0)).exp bits)
    ((ha i).sub (contains_point bits (peaks.getD (i / width) 0))).exp) size
  refine Encloses.tabulate (fun i => ?_) size
  refine ((hb i).unlessZero ((weights i).div (encloses_rowSum _ width weights _))).of_eq ?_
  rw [← maskedSoftmax_shift width x y fun row => (peaks.getD row 0 : Int) / unit bits, maskedSoftmax]
  split
  next hidden => simp only [if_pos hidden, Field.div_eq_mul_inv, Semiring.zero_mul]
  next seen => simp only [if_neg seen]

/-- Weights that are left in their file are the tensor exactly, and not only to within a radius. -/
def Stands (bits : Nat) : Known → Tensor → Prop
  | .balls entries, x => Encloses bits (ballAt entries) x
  | .stored tensor place, x => x = fun i => AttnProof.ofRat (tensor.value (place i))

theorem Stands.encloses : ∀ {known : Known}, Stands bits known x → Encloses bits (known.get bits) x
  | .balls _, holds => holds
  | .stored tensor _, same => same ▸ fun _ => tensor.contains_ball bits _

theorem stands_operation {known : Nat → Known} {get : Nat → Tensor}
    (stands : ∀ k, Stands bits (known k) (get k)) (op : Operation) :
    Stands bits (operation bits size known op) (op.apply get) := by
  have each (k : Nat) := (stands k).encloses
  cases op with
  | weight tensor => rfl
  | given values => exact Encloses.tabulate (fun _ => contains_ofRat bits _) size
  | view x offset axes =>
    have viewed := stands x
    simp only [operation]
    generalize known x = source at viewed
    cases source with
    | stored => exact funext fun _ => congrFun viewed _
    | balls => exact Encloses.tabulate (fun _ => viewed _) size
  | gather x places => exact Encloses.tabulate (fun _ => each x _) size
  | concat x y count =>
    refine Encloses.tabulate (fun i => ?_) size
    simp only [Operation.apply]
    split <;> exact each _ _
  | unary function x => exact Encloses.tabulate (fun i => contains_unary (each x i) function) size
  | binary function x y =>
    exact Encloses.tabulate (fun i => encloses_binary (each x) (each y) i function) size
  | embedding table ids rows width => exact encloses_embedding rows width (each table) (each ids)
  | linear x weight inputs outputs =>
    have weights := stands weight
    simp only [operation, Operation.apply]
    generalize known weight = source at weights
    cases source with
    | stored => exact weights ▸ encloses_packedLinear _ _ _ _ _ (each x)
    | balls =>
      exact Encloses.tabulate (fun _ => contains_sum _ fun _ => (each x _).mul (weights _)) size
  | products x y rows inner columns => exact encloses_products _ _ _ (each x) (each y)
  | rowSum x width => exact encloses_rowSum size width (each x)
  | rmsNorm x width epsilon => exact encloses_rmsNorm width epsilon (each x)
  | layerNorm x width epsilon => exact encloses_layerNorm width epsilon (each x)
  | softmax x visible width => exact encloses_softmax width (each x) (each visible)
  | attention query key value bias visible heads scale =>
    refine Encloses.tabulate (fun _ => contains_sum _ fun _ => Contains.mul ?_ (each value _)) size
    refine encloses_softmax _ (Encloses.tabulate (fun i => ?_) _) (each visible) _
    exact ((contains_ofRat bits scale).mul (encloses_products _ _ _ (each query) (each key) i)).add
      (each bias i)

end AttnProof.Forward.Enclose
