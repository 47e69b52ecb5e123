import AttnProof.Foundation.Enclosure

/-! # Enclosing a softmax of rational scores, and a logit -/
namespace AttnProof.Check.Internal
open Interval Enclosure

variable {R : Type} [ExpLogField R] {n : Nat}

/-- The exponential of a number that is not positive. -/
def decay (q : Rat) : Interval := outward (expDown q) (expUp q)

/-- The greatest score is subtracted first, so that `exp` neither overflows nor loses the sum. -/
def encloseSoftmax (scores : Vector Rat n) : Vector Interval n :=
  let top := scores.toList.foldl max (scores.toList.headD 0)
  let powers := scores.map fun score => decay (score - top)
  let total := Interval.sum (List.finRange n) (powers[·])
  powers.map fun power => (power.div total).getD ⟨0, 1⟩

private theorem le_foldl_max {qs : List Rat} {q start : Rat} (among : q ∈ qs ∨ q ≤ start) :
    q ≤ qs.foldl max start := by
  induction qs generalizing start with
  | nil => simpa using among
  | cons _ _ ih => exact ih (by grind)

theorem softmax_eq_shifted (scores : Fin n → R) (shift : R) (j : Fin n) :
    softmax scores j = exp (scores j - shift) / (∑ l < n, exp (scores l - shift)) := by
  have := exp_ne_zero shift
  have := Std.ne_of_lt (sum_exp_pos scores j)
  simp only [softmax, exp_sub, ← sum_div]
  grind

private theorem contains_share {I J : Interval} {a b : R} (part : I.Contains a)
    (whole : J.Contains b) (share : 0 ≤ a / b ∧ a / b ≤ 1) :
    ((I.div J).getD ⟨0, 1⟩).Contains (a / b) := by
  cases quotient : I.div J with
  | some _ => exact part.div whole quotient
  | none => rwa [Option.getD_none, Contains, ofRat_zero, ofRat_one]

private theorem contains_decay {score top : Rat} (below : score ≤ top) :
    (decay (score - top)).Contains (exp (ofRat score - ofRat top : R)) := by
  rw [← ofRat_sub]
  exact contains_outward (expDown_le _) (le_expUp (by grind [limit]))

theorem encloseSoftmax_sound {scores : Vector Rat n} {exact : Fin n → R}
    (same : ∀ l, exact l = ofRat scores[l]) (j : Fin n) :
    (encloseSoftmax scores)[j].Contains (softmax exact j) := by
  obtain rfl := funext same
  have power (l : Fin n) := contains_decay (R := R) (score := scores[l.val])
    (le_foldl_max (qs := scores.toList) (start := scores.toList.headD 0) (.inl (by simp)))
  have share (scores : Fin n → R) : 0 ≤ softmax scores j ∧ softmax scores j ≤ 1 :=
    ⟨Std.le_of_lt (softmax_pos _ j), sum_softmax scores j.pos ▸
      le_sum (fun l _ => Std.le_of_lt (softmax_pos _ l)) (List.mem_finRange j)⟩
  rw [softmax_eq_shifted _ (ofRat (scores.toList.foldl max (scores.toList.headD 0)))]
  simp only [encloseSoftmax, Fin.getElem_fin, Vector.getElem_map]
  exact contains_share (power j) (contains_sum fun l _ => power l)
    (share fun l => ofRat scores[l.val] - _)

/-- `none` unless the whole interval lies strictly between 0 and 1. -/
def encloseLogit (I : Interval) : Option Interval :=
  if 0 < I.lo ∧ I.hi < 1 then (I.div ((point 1).sub I)).bind Interval.log else none

theorem encloseLogit_sound {I K : Interval} {p : R} (contains : I.Contains p)
    (found : encloseLogit I = some K) : (0 < p ∧ p < 1) ∧ K.Contains (logit p) := by
  obtain ⟨⟨above, below⟩, found⟩ := Option.ite_none_right_eq_some.mp found
  obtain ⟨odds, isOdds, isLog⟩ := Option.bind_eq_some_iff.mp found
  exact ⟨⟨Std.lt_of_lt_of_le (ofRat_pos.mpr above) contains.1,
    Std.lt_of_le_of_lt contains.2 (ofRat_one (R := R) ▸ ofRat_lt_ofRat.mpr below)⟩,
    (contains.div ((contains_ofNat 1).sub contains) isOdds).log isLog⟩

end AttnProof.Check.Internal
