import AttnProof.Forward.Proofs.Digits
import AttnProof.Forward.Proofs.Stored
import AttnProof.Forward.Spec.Layers

/-! # The packed linear layer holds the real one -/
namespace AttnProof.Forward
open Lean.Grind

variable {bits : Nat}

/-- The ball of a sum with whole weights `plus j - minus j`, from the sums of each sign. -/
theorem contains_weighted {plus minus digit radius : Nat → Nat} {bias : Nat} {x : Nat → Real} (n : Nat)
    (each : ∀ j < n, (Ball.around (digit j - bias) (radius j)).Contains bits (x j)) :
    (Ball.around ((weighted plus digit n : Int) - weighted minus digit n -
        ((weighted plus (fun _ => 1) n : Int) - weighted minus (fun _ => 1) n) * bias)
      (weighted plus radius n + weighted minus radius n)).Contains bits
      (∑ j ∈ List.range n, x j * ((plus j : Real) - minus j)) := by
  induction n with
  | zero => simpa [weighted, Ball.zero] using Ball.contains_zero (bits := bits)
  | succ n ih =>
    have last := each n (by omega)
    have total := (ih fun j _ => each j (by omega)).add ((last.times (plus n)).sub (last.times (minus n)))
    rw [sum_range_succ]
    refine Ball.Contains.of_eq (Eq.subst (motive := (Ball.Contains bits · _)) ?_ total)
      (by clear total last ih each; grind only)
    simp only [Ball.times, Ball.sub, Ball.neg, Ball.add, weighted, Ball.around.injEq]
    clear total last ih each
    constructor
    · push_cast; grind only
    · omega

namespace Packing
variable {packing : Packing} {balls : Nat → Nat → Ball}

theorem fits_at (fits : packing.fits balls) {j : Nat} (inside : j < packing.inputs) :
    packing.radii.getD j 0 ≤ packing.bias ∧ ∀ t < packing.tokens, (balls t j).known ∧
      (balls t j).mid.natAbs ≤ packing.bias ∧ (balls t j).rad ≤ packing.radii.getD j 0 := by
  simp only [Packing.fits, Nat.all_eq_finRange_all, List.all_eq_true, List.mem_finRange,
    Bool.and_eq_true, decide_eq_true_eq, true_implies, and_assoc] at fits
  exact ⟨(fits ⟨j, inside⟩).1, fun t lt => (fits ⟨j, inside⟩).2 ⟨t, lt⟩⟩

theorem digit_of_sum (fits : packing.fits balls) {weight : Nat → Nat} {s : Nat}
    (room : weighted weight (fun _ => 1) packing.inputs * (2 * packing.bias) < 2 ^ packing.width)
    (inside : s ≤ packing.tokens) :
    weighted weight (fun j => (tabulate packing.inputs fun j =>
        pack packing.width (packing.digit balls j) (packing.tokens + 1)).getD j 0) packing.inputs
      >>> (packing.width * s) &&& (2 ^ packing.width - 1) =
    weighted weight (packing.digit balls · s) packing.inputs := by
  rw [weighted_congr fun j lt => (getD_tabulate ..).trans (if_pos lt), weighted_pack]
  refine pack_digit (fun s _ => Nat.lt_of_le_of_lt (weighted_le fun j lt => ?_) room) (by omega)
  have ⟨radius, tokens⟩ := fits_at fits lt
  unfold digit
  split
  next token => have := (tokens s token).2.1; omega
  · omega

theorem contains_unpack (fits : packing.fits balls) (format : Format) (low : Nat) (word : Nat → Nat)
    {t : Nat} {x : Nat → Real} (each : Encloses bits (balls t) x) :
    (ballAt (packing.unpack (accumulate format low word (tabulate packing.inputs fun j =>
      pack packing.width (packing.digit balls j) (packing.tokens + 1)) packing.inputs 0 0 0 0)) t).Contains
      bits (∑ j ∈ List.range packing.inputs, x j * format.signed low (word j)) := by
  simp only [unpack, accumulate_eq, Nat.zero_add, twoPow_eq]
  split
  case isFalse => trivial
  rename_i room
  refine contains_tabulate fun token => ?_
  rw [Nat.add_mul] at room
  have := Nat.two_pow_pos packing.width
  rw [digit_of_sum fits (by omega) (Nat.le_of_lt token), digit_of_sum fits (by omega) (Nat.le_of_lt token),
    digit_of_sum fits (by omega) (Nat.le_refl _), digit_of_sum fits (by omega) (Nat.le_refl _)]
  clear room this
  refine (contains_weighted (x := x) _ fun j lt => ?_).of_eq (sum_congr fun j _ => ?_)
  · have ⟨known, small, radius⟩ := (fits_at fits lt).2 t token
    have holds := each j
    simp only [digit, if_pos token, Nat.lt_irrefl, if_false]
    generalize balls t j = ball at *
    cases ball with
    | unknown => contradiction
    | around m r =>
      simp only [Ball.mid, Ball.rad] at small radius ⊢
      rw [show ((m + packing.bias).toNat : Int) - packing.bias = m by omega]
      exact Std.le_trans holds (natCast_le.mpr radius)
  · congr 1
    unfold Format.part Format.signed
    cases format.negative (word j) <;> simp [casts] <;> grind only

end Packing

theorem contains_packedBlock (tensor : Stored) (place : Nat → Nat) (tokens inputs outputs : Nat)
    {balls : Nat → Nat → Ball} {t : Nat} {x : Nat → Real} (each : Encloses bits (balls t) x) (o : Nat) :
    (ballAt ((packedBlock tensor tensor.span place tokens inputs outputs balls).getD o #[]) t).Contains bits
      (∑ j ∈ List.range inputs, x j * ofRat (tensor.value (place (o * inputs + j)))) := by
  simp only [packedBlock]
  split
  case isFalse => trivial
  rename_i fits
  rw [getD_tabulate]
  split
  case isFalse => trivial
  refine contains_tabulate fun _ =>
    (((Packing.contains_unpack fits _ _ _ each).times _).halved _).of_eq ?_
  rw [sum_mul, sum_div]
  refine sum_congr fun j _ => ?_
  simp only [tensor.value_eq, twoPow_cast, Field.div_eq_mul_inv, Semiring.mul_assoc]

theorem encloses_packedLinear (tensor : Stored) (place : Nat → Nat) (size inputs outputs : Nat)
    {balls : Nat → Ball} {x : Tensor} (each : Encloses bits balls x) :
    Encloses bits (ballAt (packedLinear tensor place size inputs outputs balls))
      (linear inputs outputs x fun i => ofRat (tensor.value (place i))) := by
  refine Encloses.tabulate (fun i => ?_) size
  rw [getD_tabulate]
  split
  case isFalse => trivial
  refine contains_packedBlock (x := fun j => x (i / outputs * inputs + j)) _ _ _ _ _ (fun j => ?_) _
  simp only [Nat.div_add_mod]
  exact each _

end AttnProof.Forward
