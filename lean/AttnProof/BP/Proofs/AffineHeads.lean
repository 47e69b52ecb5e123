import AttnProof.BP.Proofs.Perceptron
import AttnProof.BP.Proofs.RoundLayer

/-!
# Two affine functions of the beliefs, whose log-odds add up to the posterior's

As one belief nears 0 or 1, the posterior's log-odds grow without bound, so one of the functions
must near 0 or 1 too. It stays inside (0, 1), so it then depends on no other belief.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

/-- An affine function of the beliefs, by its slopes and its value where all of them are 1/2. -/
structure Affine (R : Type) (n : Nat) where
  centre : R
  slope : Vec R n

def Affine.at (g : Affine R n) (beliefs : Vec R n) : R :=
  g.centre + ∑ j < n, g.slope j * (beliefs j - 1 / 2)

/-- The value where belief `s` is `u`, and the others are 1/2. -/
def Affine.along (g : Affine R n) (s : Fin n) (u : R) : R := g.centre + g.slope s * (u - 1 / 2)

def Affine.Inside (g : Affine R n) : Prop :=
  ∀ beliefs : Vec R n, (∀ j, Uncertain (beliefs j)) → Uncertain (g.at beliefs)

/-- All beliefs are 1/2, but for `u` at `s` and `v` at `t`. -/
def probe (s t : Fin n) (u v : R) : Vec R n :=
  fun j => if j = s then u else if j = t then v else 1 / 2

theorem uncertain_half : Uncertain (1 / 2 : R) := by grind [Uncertain]

theorem probe_uncertain (s t : Fin n) {u v : R} (hu : Uncertain u) (hv : Uncertain v) (j : Fin n) :
    Uncertain (probe s t u v j) := by
  unfold probe
  repeat' split
  all_goals first | assumption | exact uncertain_half

theorem Affine.at_probe (g : Affine R n) {s t : Fin n} (distinct : s ≠ t) (u v : R) :
    g.at (probe s t u v) = g.along s u + g.slope t * (v - 1 / 2) := by
  rw [Affine.at, sum_congr (g := fun j => (if j = s then g.slope s * (u - 1 / 2) else 0) +
    if j = t then g.slope t * (v - 1 / 2) else 0) (fun _ _ => by grind [probe]), sum_add,
    sum_fin_eq_single s (by grind), sum_fin_eq_single t (by grind), along]
  grind

/-- A line that is positive on (0, 1) is not negative at 0. -/
theorem nonneg_at_zero {a c : R} (pos : ∀ u, Uncertain u → 0 < a + c * u) : 0 ≤ a := by
  refine Std.not_lt.mp fun negative => ?_
  have half := pos _ uncertain_half
  have rises : 0 < c := by clear pos; grind
  have root := pos (-a / c)
    ⟨div_pos (by clear pos; grind) rises, (div_lt_iff rises).mpr (by clear pos; grind)⟩
  have nonzero := Std.ne_of_lt rises
  rw [show a + c * (-a / c) = 0 by clear pos half rises root negative; grind] at root
  exact Std.lt_irrefl root

theorem closed_at_ends {a c e : R} (edge : e = 0 ∨ e = 1)
    (inside : ∀ u, Uncertain u → Uncertain (a + c * u)) : 0 ≤ a + c * e ∧ a + c * e ≤ 1 := by
  have := nonneg_at_zero fun u hu => (inside u hu).1
  have := nonneg_at_zero (a := 1 - a) (c := -c) fun u hu => by
    have := (inside u hu).2; clear inside edge; grind
  have := nonneg_at_zero (a := a + c) (c := -c) fun u hu => by
    have := (inside _ hu.flip).1; clear inside edge; grind
  have := nonneg_at_zero (a := 1 - a - c) (c := c) fun u hu => by
    have := (inside _ hu.flip).2; clear inside edge; grind
  clear inside
  rcases edge with rfl | rfl <;> grind

theorem no_room {a c : R} (low : 0 ≤ a + -c ∧ a + -c ≤ 1) (high : 0 ≤ a + c ∧ a + c ≤ 1)
    (leaves : ¬ Uncertain a) : c = 0 ∧ (a = 0 ∨ a = 1) := by
  have outside : a ≤ 0 ∨ 1 ≤ a := by grind [Uncertain]
  clear leaves
  rcases outside with below | above
  · exact ⟨Std.le_antisymm (by grind) (by grind), .inl (Std.le_antisymm below (by grind))⟩
  · exact ⟨Std.le_antisymm (by grind) (by grind), .inr (Std.le_antisymm (by grind) above)⟩

/-- A function that leaves (0, 1) at an end of belief `s` is 0 or 1 there, and ignores `t`. -/
theorem Affine.Inside.of_leaves {g : Affine R n} (inside : g.Inside) {s t : Fin n} {e : R}
    (edge : e = 0 ∨ e = 1) (leaves : ¬ Uncertain (g.along s e)) (distinct : s ≠ t) :
    g.slope t = 0 ∧ g.slope s ≠ 0 ∧ Uncertain g.centre ∧ (g.along s e = 0 ∨ g.along s e = 1) := by
  have closed (v : R) (hv : Uncertain v) :
      0 ≤ g.along s e + g.slope t * (v - 1 / 2) ∧ g.along s e + g.slope t * (v - 1 / 2) ≤ 1 := by
    have line (u : R) : g.along s u + g.slope t * (v - 1 / 2) =
        g.along s 0 + g.slope t * (v - 1 / 2) + g.slope s * u := by
      clear inside leaves edge hv; grind [along]
    rw [line]
    exact closed_at_ends edge fun u hu => by
      rw [← line, ← g.at_probe distinct]
      exact inside _ (probe_uncertain s t hu hv)
  have low := closed (1 / 4) (by clear closed inside leaves edge; grind [Uncertain])
  have high := closed (3 / 4) (by clear low closed inside leaves edge; grind [Uncertain])
  have centre := inside _ (probe_uncertain s t uncertain_half uncertain_half)
  rw [g.at_probe distinct, show g.along s (1 / 2) + g.slope t * (1 / 2 - 1 / 2) = g.centre by
    clear low high closed inside leaves edge centre; grind [along]] at centre
  have moves : g.slope s ≠ 0 := fun flat => leaves (by
    rwa [along, flat, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero])
  have quarters (c : R) : c * (1 / 4 - 1 / 2) = -(c / 4) ∧ c * (3 / 4 - 1 / 2) = c / 4 := by
    clear low high closed inside leaves edge centre moves; grind
  rw [(quarters _).1] at low
  rw [(quarters _).2] at high
  have ⟨flat, ends⟩ := no_room low high leaves
  exact ⟨by clear low high closed inside leaves edge centre moves quarters ends; grind,
    moves, centre, ends⟩

theorem logit_le_logit {a b : R} (ha : Uncertain a) (hb : Uncertain b) (le : a ≤ b) :
    logit a ≤ logit b := by
  have := (log_le_log ha.1 hb.1).mpr le
  have := (log_le_log hb.flip.1 ha.flip.1).mpr (by grind)
  rw [ha.logit_eq, hb.logit_eq]
  grind

/-- Between two points of (0, 1), any multiple of the log-odds is bounded. -/
theorem logit_bounded {a b : R} (ha : Uncertain a) (hb : Uncertain b) (w : R) :
    ∃ bound, ∀ p, (a ≤ p ∧ p ≤ b) ∨ (b ≤ p ∧ p ≤ a) → abs (w * logit p) ≤ bound := by
  refine ⟨abs w * (abs (logit a) + abs (logit b)), fun p between => ?_⟩
  have hp : Uncertain p := by grind [Uncertain]
  rw [abs_mul]
  refine mul_le_mul_left ?_ (abs_nonneg w)
  have order := between.imp (And.imp (logit_le_logit ha hp) (logit_le_logit hp hb))
    (And.imp (logit_le_logit hb hp) (logit_le_logit hp ha))
  clear ha hb hp between
  grind [abs]

theorem Affine.along_between (g : Affine R n) (s : Fin n) {e u : R}
    (between : (e ≤ u ∧ u ≤ 1 / 2) ∨ (1 / 2 ≤ u ∧ u ≤ e)) :
    (g.along s e ≤ g.along s u ∧ g.along s u ≤ g.along s (1 / 2)) ∨
      (g.along s (1 / 2) ≤ g.along s u ∧ g.along s u ≤ g.along s e) := by
  have monotone : (∀ a b, a ≤ b → g.along s a ≤ g.along s b) ∨
      ∀ a b, a ≤ b → g.along s b ≤ g.along s a := by
    clear between
    by_cases sign : 0 ≤ g.slope s
    · exact .inl fun a b le => by have := mul_le_mul_left le sign; grind [along]
    · exact .inr fun a b le => by
        have := mul_le_mul_left (c := -g.slope s) le (by grind); grind [along]
  rcases monotone with up | down <;> rcases between with ⟨low, high⟩ | ⟨low, high⟩
  · exact .inl ⟨up _ _ low, up _ _ high⟩
  · exact .inr ⟨up _ _ low, up _ _ high⟩
  · exact .inr ⟨down _ _ high, down _ _ low⟩
  · exact .inl ⟨down _ _ high, down _ _ low⟩

/-- At each end of belief `s`, one of the two functions leaves (0, 1). -/
theorem some_head_leaves {g : Fin 2 → Affine R n} {w : Fin 2 → R} {bias e : R} {s : Fin n}
    (centres : ∀ h, Uncertain ((g h).along s (1 / 2))) (edge : e = 0 ∨ e = 1)
    (adds : ∀ u, Uncertain u →
      w 0 * logit ((g 0).along s u) + w 1 * logit ((g 1).along s u) + bias = logit u) :
    ∃ h, ¬ Uncertain ((g h).along s e) := by
  refine Classical.not_forall.mp fun stays => ?_
  have ⟨first, bounds₀⟩ := logit_bounded (stays 0) (centres 0) (w 0)
  have ⟨second, bounds₁⟩ := logit_bounded (stays 1) (centres 1) (w 1)
  have small (z : R) (between : (e ≤ sigmoid z ∧ sigmoid z ≤ 1 / 2) ∨
      (1 / 2 ≤ sigmoid z ∧ sigmoid z ≤ e)) :
      -(first + second) ≤ z - bias ∧ z - bias ≤ first + second := by
    have := abs_le.mp (bounds₀ _ ((g 0).along_between s between))
    have := abs_le.mp (bounds₁ _ ((g 1).along_between s between))
    have := (adds _ (uncertain_sigmoid z)).trans (logit_sigmoid z)
    clear bounds₀ bounds₁ adds stays centres between edge
    grind
  clear bounds₀ bounds₁ adds stays centres
  have half : sigmoid (0 : R) = 1 / 2 := by rw [← logit_one_half, uncertain_half.sigmoid_logit]
  obtain ⟨far, pos, above, below⟩ : ∃ far, 0 ≤ far ∧ first + second + bias < far ∧
      first + second - bias < far :=
    ⟨abs (first + second) + abs bias + 1, by clear small half edge; grind [abs]⟩
  rcases edge with rfl | rfl
  · have := small (-far) (.inl ⟨Std.le_of_lt (sigmoid_pos _),
      half ▸ sigmoid_le_sigmoid (by clear small half; grind)⟩)
    clear small half; grind
  · have := small far (.inr ⟨half ▸ sigmoid_le_sigmoid pos, Std.le_of_lt (sigmoid_lt_one _)⟩)
    clear small half; grind

end AttnProof.BP
