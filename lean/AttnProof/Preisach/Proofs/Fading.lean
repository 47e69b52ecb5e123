import AttnProof.Preisach.Proofs.Close

/-! # Softmax attention is a ratio of two averages, and an average forgets its first terms -/
namespace AttnProof.Preisach.Fading
open Lean.Grind

variable {R I X : Type} [ExpLogField R] {d k : Nat}

def average (t : Nat) (f : Nat → R) : R := sumOver (List.range (t + 1)) f / ((t + 1 : Nat) : R)

theorem count_pos (t : Nat) : (0 : R) < ((t + 1 : Nat) : R) :=
  OrderedRing.pos_natCast_of_pos _ t.succ_pos

theorem sum_fin (m : Nat) (f : Nat → R) : ∑ i < m, f i = sumOver (List.range m) f := by
  rw [← sum_map (h := Fin.val) (f := f)]
  exact congrArg (sumOver · f) (List.ext_getElem (by simp) (by simp))

theorem le_average {f : Nat → R} {least : R} (t : Nat) (above : ∀ s, least ≤ f s) :
    least ≤ average t f := by
  rw [average, le_div_iff (count_pos t)]
  have := sum_le_sum (xs := List.range (t + 1)) fun s _ => above s
  rwa [sum_const, List.length_range, CommSemiring.mul_comm] at this

theorem abs_average_le {f : Nat → R} {M : R} (t : Nat)
    (total : ∑ s ∈ List.range (t + 1), abs (f s) ≤ ((t + 1 : Nat) : R) * M) :
    abs (average t f) ≤ M := by
  have := abs_le.mp (Std.le_trans abs_sum_le total)
  rw [abs_le, average, le_div_iff (count_pos t), div_le_iff (count_pos t)]
  generalize ((t + 1 : Nat) : R) = n at this ⊢
  clear total
  grind

theorem sum_early (T m : Nat) (M : R) :
    ∑ s ∈ List.range m, (if s < T then M else 0) = ((min m T : Nat) : R) * M := by
  induction m with
  | zero => rw [Nat.zero_min, Semiring.natCast_zero, Semiring.zero_mul]; rfl
  | succ m ih =>
    rw [List.range_succ, sum_append, ih, sum_cons, sum_nil, Semiring.add_zero]
    split
    · rw [show min (m + 1) T = min m T + 1 by omega, Semiring.natCast_succ, Semiring.right_distrib,
        Semiring.one_mul]
    · rw [show min (m + 1) T = min m T by omega, Semiring.add_zero]

/-- Each number is under some whole number. -/
def Archimedean (R : Type) [OrderedField R] : Prop := ∀ x : R, ∃ n : Nat, x ≤ (n : R)

/-- An index is an input, the position that asks, and the position that is asked. -/
def earlier (j : (I × Nat) × Nat) : Nat := min j.1.2 j.2

theorem close_average (archimedean : Archimedean R) {f g : (I × Nat) × Nat → R}
    (close : Close earlier f g) : Close Prod.snd (fun j => average j.2 fun s => f (j, s))
      fun j => average j.2 fun s => g (j, s) := by
  have ⟨M, hM⟩ := close.bounded
  have size {h : Nat → R} (t : Nat) (each : ∀ s, abs (h s) ≤ M) : abs (average t h) ≤ M :=
    abs_average_le t (by
      simpa only [sum_const, List.length_range] using
        sum_le_sum (xs := List.range (t + 1)) fun s _ => each s)
  refine .of_multiple 2 ⟨M, fun j => ⟨size _ fun _ => (hM _).1, size _ fun _ => (hM _).2⟩⟩
    fun ε pos => ?_
  have ⟨T, hT⟩ := close.fades ε pos
  have ⟨N, large⟩ := archimedean ((T : R) * (2 * M) / ε)
  refine ⟨T + N, fun j late => ?_⟩
  have each (s : Nat) : abs (f (j, s) - g (j, s)) ≤ ε + if s < T then 2 * M else 0 := by
    have bounds := hM (j, s)
    split
    · clear hM hT size large; simp only [abs_le] at *; grind
    · rw [Semiring.add_zero]
      exact hT _ (Nat.le_min.mpr ⟨by dsimp only; omega, by dsimp only; omega⟩)
  rw [show (average j.2 fun s => f (j, s)) - (average j.2 fun s => g (j, s)) =
      average j.2 fun s => f (j, s) - g (j, s) by
    simp only [average, sum_div, ← sum_sub]
    exact sum_congr fun _ _ => by
      simp only [Field.div_eq_mul_inv, Ring.sub_eq_add_neg, Semiring.right_distrib, Ring.neg_mul]]
  refine abs_average_le _ (Std.le_trans (sum_le_sum fun s _ => each s) ?_)
  rw [sum_add, sum_const, List.length_range, sum_early, Nat.min_eq_right (by omega)]
  have := (div_le_iff pos).mp
    (Std.le_trans large (OrderedRing.natCast_le_natCast_of_le N (j.2 + 1) (by omega)))
  generalize ((j.2 + 1 : Nat) : R) = n, (T : R) = early at this ⊢
  clear hM hT size large each late
  grind

theorem softmax_sum (t : Nat) (score value : Nat → R) :
    ∑ s < t + 1, softAttention 1 (fun s : Fin (t + 1) => score s) s * value s =
      (average t fun s => exp (score s) * value s) * (1 / average t fun s => exp (score s)) := by
  have total := (Std.ne_of_lt (sum_exp_pos (fun s : Fin (t + 1) => score s) 0)).symm
  have count := (Std.ne_of_lt (count_pos (R := R) t)).symm
  simp only [softAttention, softmax, Semiring.one_mul, average, ← sum_fin]
  generalize ∑ s < t + 1, exp (score s) = Z, ((t + 1 : Nat) : R) = n at total count ⊢
  rw [sum_div, sum_mul]
  exact sum_congr fun s _ => by grind

variable (archimedean : Archimedean R) {x y : I → Nat → Vec R d}
include archimedean

theorem close_attend (head : Head R d k)
    (close : ∀ c, Close Prod.snd (fun j => x j.1 j.2 c) fun j => y j.1 j.2 c) (c : Fin d) :
    Close Prod.snd
      (fun j => head.attend (softAttention 1) (fun s : Fin (j.2 + 1) => x j.1 s) (Fin.last _) c)
      fun j => head.attend (softAttention 1) (fun s : Fin (j.2 + 1) => y j.1 s) (Fin.last _) c := by
  let score (x : I → Nat → Vec R d) (j : (I × Nat) × Nat) : R :=
    dot (mulVec head.query (x j.1.1 j.1.2)) (mulVec head.key (x j.1.1 j.2))
  have asks (c : Fin d) := (close c).comp (clock := earlier) (·.1) fun _ => Nat.min_le_left ..
  have asked (c : Fin d) :=
    (close c).comp (clock := earlier) (fun j => (j.1.1, j.2)) fun _ => Nat.min_le_right ..
  have scores : Close earlier (score x) (score y) :=
    .sum _ fun e => (Close.dot (head.query e) asks).mul (Close.dot (head.key e) asked)
  have ⟨M, hM⟩ := scores.bounded
  have norm := (close_average archimedean scores.exp).inv (exp_pos (-M)) fun j =>
    ⟨le_average _ fun _ => exp_le_exp.mpr (abs_le.mp (hM _).1).1,
      le_average _ fun _ => exp_le_exp.mpr (abs_le.mp (hM _).2).1⟩
  refine Close.dot (head.output c) fun e => ?_
  have ratio (x : I → Nat → Vec R d) := funext fun j : I × Nat =>
    softmax_sum j.2 (fun s => score x (j, s)) fun s => dot (head.value e) (x j.1 s)
  have mixed := (close_average archimedean (scores.exp.mul (.dot (head.value e) asked))).mul norm
  rw [← ratio x, ← ratio y] at mixed
  exact mixed

theorem close_layers (layers : List (SoftLayer R d k))
    (smooth : ∀ layer ∈ layers, ∀ c, Lipschitz (layer.pointwise · c))
    (close : ∀ c, Close Prod.snd (fun j => x j.1 j.2 c) fun j => y j.1 j.2 c) (c : Fin d) :
    Close Prod.snd (fun j => layers.foldl (fun x layer => layer.apply x) (x j.1) j.2 c)
      fun j => layers.foldl (fun x layer => layer.apply x) (y j.1) j.2 c := by
  induction layers generalizing x y with
  | nil => exact close c
  | cons layer rest ih =>
    exact ih (x := fun i => layer.apply (x i)) (y := fun i => layer.apply (y i))
      (fun l mem => smooth l (.tail _ mem)) fun c => .lipschitz (smooth layer (.head _) c) fun c =>
        (close c).add (.sum _ fun head => close_attend archimedean head close c)

theorem forgets {net : SoftNetwork R X d k} (regular : net.Regular) (early : Nat) {ε : R}
    (pos : 0 < ε) : ∃ T, ∀ u v t, (∀ s, early ≤ s → u s = v s) → T ≤ t →
      abs (net.output u t - net.output v t) ≤ ε := by
  let Pair := {p : (Nat → X) × (Nat → X) // ∀ s, early ≤ s → p.1 s = p.2 s}
  have ⟨M, hM⟩ := regular.bounded
  have layers := close_layers archimedean (x := fun (p : Pair) s => net.embed s (p.1.1 s))
    (y := fun p s => net.embed s (p.1.2 s)) net.layers regular.pointwise fun c =>
      ⟨⟨M, fun _ => ⟨hM .., hM ..⟩⟩, fun δ pos => ⟨early, fun j late => by
        rw [j.1.2 _ late]; clear hM; grind [abs]⟩⟩
  exact ((Close.lipschitz regular.readout layers).fades ε pos).imp
    fun T h u v t same late => h (⟨(u, v), same⟩, t) late

end AttnProof.Preisach.Fading
