import AttnProof.Attention.Proofs.Rules
import AttnProof.BP.Spec.Weights
import AttnProofBridge.BP.Shared.Softmax

/-!
# Enclosing a softmax average of rational numbers

Only the tokens that score within 1/2 of the best are weighed. Each of the others has a weight of at
most `exp (-512)`, and one slack covers them all.
-/
namespace AttnProof.Check.Internal.Pass
open BP Enclosure Lean.Grind

variable {n : Nat}

def negligible : Rat := (2 ^ 512)⁻¹

/-- The token of the greatest score, and the others that come near it. -/
structure Contest (n : Nat) where
  best : Fin n
  rivals : List (Fin n)

def rivalsOf (scores : Fin n → Rat) (best : Fin n) : List (Fin n) :=
  let least := scores best - 1 / 2
  (List.finRange n).filter fun j => j ≠ best ∧ least < scores j

def Contest.Of (contest : Contest n) (scores : Fin n → Rat) : Prop :=
  (∀ j, scores j ≤ scores contest.best) ∧ contest.rivals = rivalsOf scores contest.best

def Contest.search (scores : Fin n → Rat) (start : Fin n) : Contest n :=
  let best := (start :: List.finRange n).maxOn scores (List.cons_ne_nil _ _)
  ⟨best, rivalsOf scores best⟩

def widen (I : Interval) (slack : Rat) : Interval := I.add ⟨-slack, slack⟩

/-- The rivals, each with its softmax weight. -/
def Contest.weights (contest : Contest n) (scores : Fin n → Rat) (slack : Rat) :
    List (Fin n × Interval) :=
  if contest.rivals.isEmpty then [] else
  let terms := contest.rivals.map fun j =>
    let exponent := (modelSharpness : Rat) * (scores j - scores contest.best)
    (j, Interval.outward (expDown exponent) (expUp exponent))
  let total := (Interval.point 1).add (widen (.sum terms (·.2)) slack)
  terms.map fun (j, term) => (j, (term.div total).getD ⟨0, 1⟩)

/-- The best token's number, moved towards each rival's. -/
def average (best : Fin n) (weights : List (Fin n × Interval)) (slack : Rat)
    (column : Fin n → Rat) : Interval :=
  (Interval.point (column best)).add <|
    widen (.sum weights fun (j, weight) => weight.mul (.point (column j - column best))) slack

variable {R : Type} [ExpLogField R] {scores : Fin n → Rat} {contest : Contest n} {slack : Rat}

theorem Contest.search_of (start : Fin n) : (search scores start).Of scores :=
  ⟨fun j => List.le_apply_maxOn_of_mem (.tail _ (List.mem_finRange j)), rfl⟩

theorem Contest.of_gap {best : Fin n} (gap : ∀ j, j ≠ best → scores j + 1 ≤ scores best) :
    Of ⟨best, []⟩ scores :=
  ⟨fun j => by have := gap j; grind,
    (List.filter_eq_nil_iff.mpr fun j _ => by have := gap j; grind).symm⟩

theorem exp_le_negligible : exp (ofRat (-512) : R) ≤ ofRat negligible :=
  Std.le_trans (le_expUp (by decide +kernel)) (ofRat_le_ofRat.mpr (by decide +kernel))

/-- Terms that are left out of a sum, each at most `bound` in size, fit in the slack. -/
theorem contains_widen_sum {keep : Fin n → Bool} {f : Fin n → R} {I : Interval} {bound : Rat}
    (kept : I.Contains (sumOver ((List.finRange n).filter keep) f)) (nonneg : 0 ≤ bound)
    (small : ∀ j, keep j = false → abs (f j) ≤ ofRat bound) (room : n * bound ≤ slack) :
    (widen I slack).Contains (∑ j < n, f j) := by
  have parts (js : List (Fin n)) :
      sumOver js f = sumOver (js.filter keep) f + ∑ j ∈ js, if keep j then 0 else f j := by
    clear kept small
    induction js <;> grind [sumOver]
  have rest : abs (∑ j < n, if keep j then 0 else f j) ≤ ofRat slack := by
    refine Std.le_trans abs_sum_le (Std.le_trans (sum_le_sum (g := fun _ => ofRat bound) ?_) ?_)
    · intro j _
      cases dropped : keep j
      · exact small j dropped
      · simpa [abs] using (ofRat_nonneg (R := R)).mpr nonneg
    · rwa [sum_const, List.length_finRange, ← ofRat_natCast, ← ofRat_mul, ofRat_le_ofRat]
  rw [parts]
  exact kept.add (by simpa only [Interval.Contains, ofRat_neg] using abs_le.mp rest)

theorem interval_sum_map {α β : Type} (xs : List α) (g : α → β) (F : β → Interval) :
    Interval.sum (xs.map g) F = Interval.sum xs fun x => F (g x) := List.foldr_map

/-- Token `j`'s softmax weight, relative to that of token `best`. -/
def ratio (R : Type) [ExpLogField R] (scores : Fin n → Rat) (best j : Fin n) : R :=
  exp (ofRat ((modelSharpness : Rat) * (scores j - scores best)))

theorem ratio_eq (best j : Fin n) : ratio R scores best j =
    exp ((modelSharpness : R) * ofRat (scores j) - (modelSharpness : R) * ofRat (scores best)) := by
  rw [ratio, ofRat_mul, ofRat_sub, ofRat_natCast]
  exact congrArg exp (by grind)

theorem softAttention_eq_ratio (best j : Fin n) :
    softAttention (modelSharpness : R) (fun j => ofRat (scores j)) j =
      ratio R scores best j / (1 + ∑ k < n, if k = best then 0 else ratio R scores best k) := by
  have total : 1 + ∑ k < n, (if k = best then 0 else ratio R scores best k) =
      ∑ k < n, ratio R scores best k := by
    have one : ratio R scores best best = 1 := by rw [ratio_eq, AddCommGroup.sub_self, exp_zero]
    rw [← show ∑ k < n, (if k = best then 1 else 0) = (1 : R) from
      (sum_fin_eq_single best fun _ other => if_neg other).trans (if_pos rfl), ← sum_add]
    exact sum_congr fun k _ => by grind
  simp only [total]
  simp only [ratio_eq]
  exact softmax_eq_shifted (fun k => (modelSharpness : R) * ofRat (scores k)) _ j

theorem ratio_le_negligible {best j : Fin n} (other : j ≠ best)
    (far : decide (j ≠ best ∧ scores best - 1 / 2 < scores j) = false) :
    ratio R scores best j ≤ ofRat negligible :=
  Std.le_trans (exp_le_exp.mpr (ofRat_le_ofRat.mpr (by simp [modelSharpness] at *; grind)))
    exp_le_negligible

theorem negligible_nonneg : 0 ≤ negligible := by decide +kernel

theorem Contest.weights_contain (of : contest.Of scores) (room : n * negligible ≤ slack) :
    ∃ W : Fin n → Interval, contest.weights scores slack = contest.rivals.map (fun j => (j, W j)) ∧
      ∀ j, (W j).Contains (softAttention (modelSharpness : R) (fun j => ofRat (scores j)) j) := by
  let exponent j := (modelSharpness : Rat) * (scores j - scores contest.best)
  let term j := Interval.outward (expDown (exponent j)) (expUp (exponent j))
  have terms j : (term j).Contains (ratio R scores contest.best j) :=
    Interval.contains_outward (expDown_le _) (le_expUp (by
      have := of.1 j
      simp only [modelSharpness, limit]
      grind))
  let total := (Interval.point 1).add (widen (.sum contest.rivals term) slack)
  have sum : total.Contains
      (1 + ∑ k < n, if k = contest.best then 0 else ratio R scores contest.best k) := by
    refine (Interval.contains_ofNat 1).add (contains_widen_sum
      (keep := fun j => j ≠ contest.best ∧ scores contest.best - 1 / 2 < scores j) ?_
      negligible_nonneg (fun j far => ?_) room)
    · rw [of.2]
      refine Interval.contains_sum fun j mem => ?_
      rw [if_neg (_root_.of_decide_eq_true (List.mem_filter.mp mem).2).1]
      exact terms j
    · split
      · simpa [abs] using (ofRat_nonneg (R := R)).mpr negligible_nonneg
      next other =>
        rw [abs, if_pos (show 0 ≤ ratio R scores _ j from Std.le_of_lt (exp_pos _))]
        exact ratio_le_negligible other far
  refine ⟨fun j => ((term j).div total).getD ⟨0, 1⟩, ?_, fun j => ?_⟩
  · rw [weights]
    split
    next none => rw [List.isEmpty_iff.mp none]; rfl
    · simp only [interval_sum_map, List.map_map]; rfl
  · cases quotient : (term j).div total with
    | some _ =>
      simp only [quotient, softAttention_eq_ratio contest.best]
      exact (terms j).div sum quotient
    | none =>
      simp only [quotient, Option.getD, Interval.Contains, ofRat_zero, ofRat_one]
      have nonneg k := Std.le_of_lt (softAttention_pos (modelSharpness : R) (ofRat <| scores ·) k)
      exact ⟨nonneg j, sum_softAttention (modelSharpness : R) _ j.pos ▸
        le_sum (fun k _ => nonneg k) (List.mem_finRange j)⟩

theorem average_contains {column : Fin n → Rat} {spread weightSlack : Rat} (of : contest.Of scores)
    (weightRoom : n * negligible ≤ weightSlack) (close : ∀ j k, abs (column j - column k) ≤ spread)
    (room : n * (negligible * spread) ≤ slack) :
    (average contest.best (contest.weights scores weightSlack) slack column).Contains
      (∑ j < n, softAttention (modelSharpness : R) (fun j => ofRat (scores j)) j *
        ofRat (column j)) := by
  have nonneg : 0 ≤ negligible * spread :=
    mul_nonneg negligible_nonneg (Rat.le_trans (abs_nonneg _) (close contest.best contest.best))
  obtain ⟨W, listed, weights⟩ := contest.weights_contain (R := R) of weightRoom
  have centred {w : Fin n → R} (one : ∑ j < n, w j = 1) : ∑ j < n, w j * ofRat (column j) =
      ofRat (column contest.best) + ∑ j < n, w j * ofRat (column j - column contest.best) := by
    have distrib (a b c : R) : a * (b - c) = a * b - a * c := by clear weights close; grind
    simp only [ofRat_sub, distrib, sum_sub, ← sum_mul, one]
    clear weights close distrib
    grind
  rw [centred (sum_softAttention _ _ contest.best.pos), average, listed, interval_sum_map, of.2]
  refine (Interval.contains_point _).add (contains_widen_sum
    (Interval.contains_sum fun j _ => (weights j).mul (Interval.contains_point _))
    nonneg (fun j far => ?_) room)
  by_cases same : j = contest.best
  · simpa [same, Rat.sub_self, ofRat_zero, Semiring.mul_zero, abs]
      using (ofRat_nonneg (R := R)).mpr nonneg
  rw [abs_mul, ofRat_mul, ← ofRat_abs]
  refine mul_le_mul ?_ (ofRat_le_ofRat.mpr (close _ _)) (abs_nonneg _)
    (ofRat_nonneg.mpr (abs_nonneg _))
  rw [abs, if_pos (Std.le_of_lt (softAttention_pos _ _ _))]
  exact Std.le_trans (softmax_le_exp_sub _ j contest.best)
    (ratio_eq (R := R) .. ▸ ratio_le_negligible same far)

end AttnProof.Check.Internal.Pass
