import AttnProof.Preisach.Spec.SoftNetwork

/-!
# Bounded families of numbers that come together with time

Sums, products, `exp`, Lipschitz maps and averages over the past all keep two such families close.
-/
namespace AttnProof.Preisach
open Lean.Grind

variable {R J A : Type} [ExpLogField R] {d : Nat} {time : J → Nat} {f g f' g' : J → R}

structure Close (time : J → Nat) (f g : J → R) : Prop where
  bounded : ∃ M, ∀ j, abs (f j) ≤ M ∧ abs (g j) ≤ M
  fades : ∀ ε, 0 < ε → ∃ T, ∀ j, T ≤ time j → abs (f j - g j) ≤ ε

namespace Close

theorem const (a : R) : Close time (fun _ => a) fun _ => a :=
  ⟨⟨abs a, by grind⟩, fun _ _ => ⟨0, by grind [abs]⟩⟩

theorem comp {I : Type} {clock : I → Nat} (close : Close time f g) (pick : I → J)
    (later : ∀ i, clock i ≤ time (pick i)) :
    Close clock (fun i => f (pick i)) fun i => g (pick i) :=
  ⟨close.bounded.imp fun _ h _ => h _,
    fun ε pos => (close.fades ε pos).imp fun _ h i late => h _ (Nat.le_trans late (later i))⟩

/-- It is enough that the difference falls under some fixed multiple of each ε. -/
theorem of_multiple (K : R) (bounded : ∃ M, ∀ j, abs (f j) ≤ M ∧ abs (g j) ≤ M)
    (fades : ∀ ε, 0 < ε → ∃ T, ∀ j, T ≤ time j → abs (f j - g j) ≤ K * ε) : Close time f g := by
  refine ⟨bounded, fun ε pos => ?_⟩
  have ⟨large, above⟩ : 0 < abs K + 1 ∧ K ≤ abs K + 1 := by clear fades bounded; grind [abs]
  have small := div_pos pos large
  refine (fades _ small).imp fun T h j late => Std.le_trans (h j late) ?_
  refine Std.le_trans (mul_le_mul_right above (Std.le_of_lt small)) ?_
  rw [CommSemiring.mul_comm, ← le_div_iff large]
  exact Std.le_refl _

theorem add (a : Close time f g) (b : Close time f' g') :
    Close time (fun j => f j + f' j) fun j => g j + g' j := by
  have ⟨M, hM⟩ := a.bounded
  have ⟨N, hN⟩ := b.bounded
  refine of_multiple 2 ⟨M + N, fun j => ?_⟩ fun ε pos => ?_
  · have := hM j; have := hN j; clear hM hN; simp only [abs_le] at *; grind
  have ⟨S, hS⟩ := a.fades ε pos
  have ⟨T, hT⟩ := b.fades ε pos
  refine ⟨S + T, fun j _ => ?_⟩
  have := hS j (by omega); have := hT j (by omega)
  clear hS hT hM hN; simp only [abs_le] at *; grind

theorem abs_mul_le {a b M N : R} (ha : abs a ≤ M) (hb : abs b ≤ N) : abs (a * b) ≤ M * N :=
  abs_mul a b ▸ mul_le_mul ha hb (abs_nonneg a) (abs_nonneg b)

theorem mul (a : Close time f g) (b : Close time f' g') :
    Close time (fun j => f j * f' j) fun j => g j * g' j := by
  have ⟨M, hM⟩ := a.bounded
  have ⟨N, hN⟩ := b.bounded
  refine of_multiple (M + N)
    ⟨M * N, fun j => ⟨abs_mul_le (hM j).1 (hN j).1, abs_mul_le (hM j).2 (hN j).2⟩⟩ fun ε pos => ?_
  have ⟨S, hS⟩ := a.fades ε pos
  have ⟨T, hT⟩ := b.fades ε pos
  refine ⟨S + T, fun j _ => ?_⟩
  have := abs_mul_le (hM j).1 (hT j (by omega))
  have := abs_mul_le (hN j).2 (hS j (by omega))
  clear hS hT hM hN; simp only [abs_le] at *; grind

theorem sum {f g : A → J → R} (items : List A) (each : ∀ a, Close time (f a) (g a)) :
    Close time (fun j => ∑ a ∈ items, f a j) fun j => ∑ a ∈ items, g a j := by
  induction items with
  | nil => exact const 0
  | cons a _ ih => exact (each a).add ih

theorem dot {x y : J → Vec R d} (w : Vec R d) (each : ∀ c, Close time (x · c) (y · c)) :
    Close time (fun j => dot w (x j)) fun j => dot w (y j) :=
  sum _ fun c => (const (w c)).mul (each c)

theorem exp_sub_le {a b M ε : R} (ha : abs a ≤ M) (near : a - b ≤ ε) (pos : 0 < ε) :
    exp a - exp b ≤ exp M * ε := by
  have tangent := mul_le_mul_left (add_one_le_exp (b - a)) (Std.le_of_lt (exp_pos a))
  rw [← exp_add, show a + (b - a) = b by grind] at tangent
  have := mul_le_mul_left near (Std.le_of_lt (exp_pos a))
  have := mul_le_mul_right (exp_le_exp.mpr (abs_le.mp ha).2) (Std.le_of_lt pos)
  grind

theorem exp (a : Close time f g) : Close time (fun j => exp (f j)) fun j => exp (g j) := by
  have ⟨M, hM⟩ := a.bounded
  have under {x : R} (h : abs x ≤ M) : abs (AttnProof.exp x) ≤ AttnProof.exp M := by
    rw [abs, if_pos (Std.le_of_lt (exp_pos x)), exp_le_exp]; exact (abs_le.mp h).2
  refine of_multiple (AttnProof.exp M) ⟨_, fun j => ⟨under (hM j).1, under (hM j).2⟩⟩ fun ε pos =>
    (a.fades ε pos).imp fun T h j late => ?_
  have near := abs_le.mp (h j late)
  have := exp_sub_le (hM j).1 near.2 pos
  have := exp_sub_le (b := f j) (hM j).2 (by clear h hM under; grind) pos
  clear h hM under; rw [abs_le]; grind

theorem inv {least : R} (a : Close time f g) (pos : 0 < least)
    (above : ∀ j, least ≤ f j ∧ least ≤ g j) : Close time (fun j => 1 / f j) fun j => 1 / g j := by
  have under {x : R} (h : least ≤ x) : abs (1 / x) ≤ 1 / least := by
    have positive := Std.lt_of_lt_of_le pos h
    rw [abs, if_pos (div_nonneg OrderedRing.zero_le_one (Std.le_of_lt positive)),
      div_le_iff positive, Field.div_eq_mul_inv, Semiring.one_mul, CommSemiring.mul_comm,
      ← Field.div_eq_mul_inv, le_div_iff pos, Semiring.one_mul]
    exact h
  refine of_multiple (1 / least * (1 / least))
    ⟨_, fun j => ⟨under (above j).1, under (above j).2⟩⟩ fun ε pos' =>
      (a.fades ε pos').imp fun T h j late => ?_
  have hf := (Std.ne_of_lt (Std.lt_of_lt_of_le pos (above j).1)).symm
  have hg := (Std.ne_of_lt (Std.lt_of_lt_of_le pos (above j).2)).symm
  rw [show 1 / f j - 1 / g j = 1 / f j * (1 / g j) * -(f j - g j) by
    clear h under above pos pos'; grind]
  exact abs_mul_le (abs_mul_le (under (above j).1) (under (above j).2))
    (by have := h j late; clear h under above hf hg; rw [abs_le] at *; grind)

theorem lipschitz {F : Vec R d → R} {x y : J → Vec R d} (smooth : Lipschitz F)
    (each : ∀ c, Close time (x · c) (y · c)) : Close time (fun j => F (x j)) fun j => F (y j) := by
  have ⟨M, hM⟩ := Classical.skolem.mp fun c => (each c).bounded
  have le_total (c : Fin d) : M c ≤ ∑ c < d, abs (M c) :=
    Std.le_trans (abs_le.mp (Std.le_refl (abs (M c)))).2
      (le_sum (f := fun c => abs (M c)) (fun _ _ => abs_nonneg _) (List.mem_finRange c))
  have nonneg : 0 ≤ ∑ c < d, abs (M c) := sum_nonneg fun _ _ => abs_nonneg _
  generalize ∑ c < d, abs (M c) = radius at le_total nonneg
  have inside (j c) : abs (x j c) ≤ radius ∧ abs (y j c) ≤ radius :=
    ⟨Std.le_trans (hM c j).1 (le_total c), Std.le_trans (hM c j).2 (le_total c)⟩
  have ⟨K, hK⟩ := smooth radius
  clear hM le_total
  have size {v : Vec R d} (h : ∀ c, abs (v c) ≤ radius) :
      abs (F v) ≤ abs (F fun _ => 0) + K * radius := by
    have := hK v (fun _ => 0) radius (fun c => ⟨h c, by clear hK inside h; grind [abs]⟩) nonneg
      fun c => by have := h c; clear hK inside h; grind [abs]
    clear hK inside h; grind [abs]
  refine of_multiple K ⟨_, fun j => ⟨size (inside j · |>.1), size (inside j · |>.2)⟩⟩
    fun ε pos => ?_
  have together (cs : List (Fin d)) : ∃ T, ∀ j, T ≤ time j → ∀ c ∈ cs, abs (x j c - y j c) ≤ ε := by
    induction cs with
    | nil => exact ⟨0, fun _ _ => nofun⟩
    | cons c cs ih =>
      have ⟨S, hS⟩ := (each c).fades ε pos
      have ⟨T, hT⟩ := ih
      exact ⟨S + T, fun j _ => List.forall_mem_cons.mpr ⟨hS j (by omega), hT j (by omega)⟩⟩
  exact (together (List.finRange d)).imp fun T h j late =>
    hK _ _ ε (inside j) (Std.le_of_lt pos) fun c => h j late c (List.mem_finRange c)

end Close
end AttnProof.Preisach
