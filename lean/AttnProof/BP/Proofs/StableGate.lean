import AttnProof.BP.Proofs.SoftGate

/-! # A sum gate passes on the larger of its operands' errors, and the other gates pass on both -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- `log` and `flag` stand for `number` up to these errors, and its logarithm is below `size`. -/
structure LogNumber.Close (number : LogNumber R) (size logError flagError log flag : R) : Prop where
  between : 0 ≤ flag ∧ flag ≤ 1
  flag_close : abs (flag - flagOf number.nonzero) ≤ flagError
  log_close : abs (log - number.log) ≤ logError
  small : abs number.log + 1 ≤ size

theorem abs_weighted_sub_le {s t u w switchError error size : R} (nonneg : 0 ≤ s)
    (switch : abs (s - t) ≤ switchError) (close : abs (u - w) ≤ error) (small : abs w ≤ size) :
    abs (s * u - t * w) ≤ s * error + switchError * size := by
  have first := mul_le_mul_left close nonneg
  have second := mul_le_mul switch small (abs_nonneg _) (abs_nonneg _)
  have triangle := abs_add_le (s * (u - w)) ((s - t) * w)
  rw [abs_mul, abs_mul, show s * (u - w) + (s - t) * w = s * u - t * w by grind,
    show abs s = s from if_pos nonneg] at triangle
  grind

theorem logSum_le_add {x y a b error : R} (left : x ≤ a + error) (right : y ≤ b + error) :
    x + softplus (y - x) ≤ a + softplus (b - a) + error := by
  rw [← exp_le_exp] at left right ⊢
  rw [exp_add _ error] at left right ⊢
  rw [exp_add_softplus, exp_add_softplus]
  grind

theorem abs_relu_sub_le {u w error : R} (close : abs (u - w) ≤ error) :
    abs (relu u - relu w) ≤ error := by
  rw [abs_le] at *
  grind [relu]

namespace LogNumber.Close

variable {a b : LogNumber R} {s s' e e' f f' x p y q scale worst : R}

theorem mono (close : a.Close s e f x p) (size : s ≤ s') (logs : e ≤ e') (flags : f ≤ f') :
    a.Close s' e' f' x p :=
  ⟨close.between, Std.le_trans close.flag_close flags, Std.le_trans close.log_close logs,
    Std.le_trans close.small size⟩

private theorem sumLog_close (left : a.Close scale e worst x p)
    (right : b.Close scale e worst y q) :
    abs (Operation.sum.softLog x p y q - (Operation.sum.combine a b).log) ≤
      e + 7 * (worst * scale) := by
  rw [(Operation.sum.combine_eq_soft a b).2]
  obtain ⟨leftBetween, leftFlag, leftLog, leftSmall⟩ := left
  obtain ⟨rightBetween, rightFlag, rightLog, rightSmall⟩ := right
  generalize (flagOf a.nonzero : R) = p', (flagOf b.nonzero : R) = q', a.log = a, b.log = b at *
  have weights : 0 ≤ relu (p + q - 1) ∧ 0 ≤ p - relu (p + q - 1) ∧ 0 ≤ relu (q - p) ∧
    p + relu (q - p) ≤ 1 := by
    clear leftFlag rightFlag leftLog rightLog leftSmall rightSmall
    grind [relu]
  have sumClose : abs (x + softplus (y - x) - (a + softplus (b - a))) ≤ e := by
    rw [abs_le] at leftLog rightLog ⊢
    have := logSum_le_add (x := x) (y := y) (a := a) (b := b) (error := e) (by grind) (by grind)
    have := logSum_le_add (x := a) (y := b) (a := x) (b := y) (error := e) (by grind) (by grind)
    grind
  have sumSmall : abs (a + softplus (b - a)) ≤ scale := by
    have := softplus_between (b - a)
    clear weights sumClose leftFlag rightFlag leftLog rightLog
    grind [abs, relu]
  rw [abs_le] at leftFlag rightFlag
  have both := abs_relu_sub_le (u := p + q - 1) (w := p' + q' - 1) (error := 2 * worst)
    (abs_le.mpr (by grind))
  have alone := abs_relu_sub_le (u := q - p) (w := q' - p') (error := 2 * worst)
    (abs_le.mpr (by grind))
  have first := abs_weighted_sub_le weights.1 both sumClose sumSmall
  have second := abs_weighted_sub_le (t := p' - relu (p' + q' - 1)) (switchError := 3 * worst)
    (size := scale) weights.2.1 (by rw [abs_le] at both ⊢; grind) leftLog (by grind)
  have third := abs_weighted_sub_le (size := scale) weights.2.2.1 alone rightLog (by grind)
  have total := mul_le_mul_right weights.2.2.2 (Std.le_trans (abs_nonneg _) leftLog)
  clear weights sumClose sumSmall both alone leftFlag rightFlag leftLog rightLog
  simp only [Operation.softLog, abs_le] at first second third ⊢
  grind

theorem sum (left : a.Close s e f x p) (right : b.Close s e f y q) (size : s ≤ scale)
    (flags : f ≤ worst) :
    (Operation.sum.combine a b).Close (s + 1) (e + 7 * (worst * scale)) f
      (Operation.sum.softLog x p y q) (Operation.sum.softFlag p q) where
  between := by
    have := left.between
    have := right.between
    grind [Operation.softFlag, relu]
  flag_close := by
    have := abs_le.mp left.flag_close
    have := abs_le.mp right.flag_close
    rw [(Operation.sum.combine_eq_soft a b).1, abs_le]
    grind [Operation.softFlag, relu]
  log_close := sumLog_close (left.mono size (Std.le_refl _) flags)
    (right.mono size (Std.le_refl _) flags)
  small := by
    have first := left.small
    have second := right.small
    have := softplus_between (b.log - a.log)
    clear left right
    obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;> simp only [Operation.combine] at * <;>
      grind [relu, abs]

/-- A product or a quotient. -/
theorem product {operation : Operation} (notSum : operation ≠ .sum) (left : a.Close s e f x p)
    (right : b.Close s' e' f' y q) (size : s + s' ≤ scale) (flags : f + f' ≤ worst) :
    (operation.combine a b).Close (s + s') (e + e' + worst * scale) (f + f')
      (operation.softLog x p y q) (operation.softFlag p q) := by
  have on : 0 ≤ relu (p + q - 1) ∧ relu (p + q - 1) ≤ 1 := by
    have := left.between
    have := right.between
    grind [relu]
  have switch := abs_relu_sub_le (u := p + q - 1) (w := flagOf a.nonzero + flagOf b.nonzero - 1)
    (error := f + f') (abs_le.mpr (by
      have := abs_le.mp left.flag_close
      have := abs_le.mp right.flag_close
      grind))
  have leftClose := abs_le.mp left.log_close
  have rightClose := abs_le.mp right.log_close
  have leftSmall := abs_le.mp (show abs a.log ≤ s - 1 by have := left.small; grind)
  have rightSmall := abs_le.mp (show abs b.log ≤ s' - 1 by have := right.small; grind)
  have flag (p q : R) : operation.softFlag p q = relu (p + q - 1) := by
    cases operation <;> first | rfl | contradiction
  refine ⟨flag p q ▸ on, by rwa [(operation.combine_eq_soft a b).1, flag, flag], ?_, ?_⟩
  · rw [(operation.combine_eq_soft a b).2]
    cases operation <;> first
      | contradiction
      | exact abs_switched_sub_le on (Std.le_trans switch flags) (abs_le.mpr (by grind))
          (abs_le.mpr (by grind))
  · clear on switch leftClose rightClose flag left right
    obtain ⟨a, _ | _⟩ := a <;> obtain ⟨b, _ | _⟩ := b <;> cases operation <;> first
      | contradiction
      | simp only [Operation.combine] at * <;> grind [abs]

end LogNumber.Close
end AttnProof.BP
