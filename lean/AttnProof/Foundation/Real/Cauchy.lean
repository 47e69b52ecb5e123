import AttnProof.Foundation.Order

/-! # Cauchy sequences of rationals: arithmetic, and the order of their limits -/
namespace AttnProof.Real

/-- `p n` holds for all large `n`. -/
def Eventually (p : Nat → Prop) : Prop := ∃ N, ∀ n, N ≤ n → p n

namespace Eventually
variable {p q r : Nat → Prop}

theorem of_forall (h : ∀ n, p n) : Eventually p := ⟨0, fun n _ => h n⟩

theorem mono (hp : Eventually p) (h : ∀ n, p n → q n) : Eventually q :=
  hp.imp fun _ all n large => h n (all n large)

theorem and : Eventually p → Eventually q → Eventually fun n => p n ∧ q n
  | ⟨M, hp⟩, ⟨N, hq⟩ => ⟨M + N, fun n _ => ⟨hp n (by omega), hq n (by omega)⟩⟩

theorem witness : Eventually p → ∃ n, p n
  | ⟨N, h⟩ => ⟨N, h N (Nat.le_refl N)⟩

end Eventually

/-- A sequence that, for every `ε`, ends up within `ε` of some rational. -/
structure Cauchy where
  term : Nat → Rat
  settles (ε : Rat) : 0 < ε → ∃ c, Eventually fun n => abs (term n - c) ≤ ε

theorem abs_mul_le {a b A B : Rat} (ha : abs a ≤ A) (hb : abs b ≤ B) : abs (a * b) ≤ A * B :=
  abs_mul a b ▸ mul_le_mul ha hb (abs_nonneg a) (abs_nonneg b)

theorem abs_mul_le_of_small {a b B ε : Rat} (pos : 0 < B) (ha : abs a ≤ ε / B) (hb : abs b ≤ B) :
    abs (a * b) ≤ ε :=
  Rat.div_mul_cancel (a := ε) (Std.ne_of_lt pos).symm ▸ abs_mul_le ha hb

namespace Cauchy

theorem bounded (f : Cauchy) : ∃ B, 0 < B ∧ Eventually fun n => abs (f.term n) ≤ B := by
  obtain ⟨c, near⟩ := f.settles 1 (by decide)
  exact ⟨abs c + 1, by grind [abs], near.mono (by grind [abs])⟩

def const (q : Rat) : Cauchy := ⟨fun _ => q, fun _ _ => ⟨q, .of_forall (by grind [abs])⟩⟩

def neg (f : Cauchy) : Cauchy where
  term n := -f.term n
  settles ε pos := have ⟨c, near⟩ := f.settles ε pos; ⟨-c, near.mono (by grind [abs])⟩

def add (f g : Cauchy) : Cauchy where
  term n := f.term n + g.term n
  settles ε pos := by
    obtain ⟨c, hf⟩ := f.settles (ε / 2) (by grind)
    obtain ⟨d, hg⟩ := g.settles (ε / 2) (by grind)
    exact ⟨c + d, (hf.and hg).mono (by grind [abs_le])⟩

def mul (f g : Cauchy) : Cauchy where
  term n := f.term n * g.term n
  settles ε pos := by
    have half : 0 < ε / 2 := by grind
    obtain ⟨B, posB, bound⟩ := g.bounded
    obtain ⟨c, hf⟩ := f.settles _ (div_pos half posB)
    have posC : 0 < abs c + 1 := by grind [abs]
    obtain ⟨d, hg⟩ := g.settles _ (div_pos half posC)
    refine ⟨c * d, (bound.and (hf.and hg)).mono fun n ⟨bound, hf, hg⟩ => ?_⟩
    have first := abs_mul_le_of_small posB hf bound
    have second := abs_mul_le_of_small (b := c) posC hg (by grind)
    rw [abs_le] at first second ⊢
    clear hf hg
    grind

/-- The limit of `f` is at most that of `g`. -/
def Le (f g : Cauchy) : Prop := ∀ ε, 0 < ε → Eventually fun n => f.term n ≤ g.term n + ε

variable {f g h f' g' : Cauchy}

theorem Le.of_eventually (le : Eventually fun n => f.term n ≤ g.term n) : Le f g :=
  fun _ _ => le.mono (by grind)

theorem Le.refl (f : Cauchy) : Le f f := .of_eventually (.of_forall fun _ => Rat.le_refl)

theorem Le.trans (fg : Le f g) (gh : Le g h) : Le f h := fun ε _ =>
  ((fg (ε / 2) (by grind)).and (gh (ε / 2) (by grind))).mono (by grind)

theorem Le.add (hf : Le f f') (hg : Le g g') : Le (f.add g) (f'.add g') := fun ε _ =>
  ((hf (ε / 2) (by grind)).and (hg (ε / 2) (by grind))).mono (by grind [Cauchy.add])

theorem Le.neg (le : Le f g) : Le g.neg f.neg := fun ε pos =>
  (le ε pos).mono (by grind [Cauchy.neg])

/-- Where `Le` fails, two rationals end up between the sequences. -/
theorem exists_gap (not_le : ¬Le g f) :
    ∃ p q, p < q ∧ Eventually fun n => f.term n ≤ p ∧ q ≤ g.term n := by
  refine Classical.byContradiction fun no_gap => not_le fun ε pos => ?_
  obtain ⟨c, hf⟩ := f.settles (ε / 4) (by grind)
  obtain ⟨d, hg⟩ := g.settles (ε / 4) (by grind)
  by_cases apart : c + ε / 4 < d - ε / 4
  · exact absurd ⟨_, _, apart, (hf.and hg).mono (by grind [abs_le])⟩ no_gap
  · exact (hf.and hg).mono (by clear no_gap; grind [abs_le])

theorem not_le_of_gap {δ : Rat} (pos : 0 < δ) (gap : Eventually fun n => f.term n + δ ≤ g.term n) :
    ¬Le g f := fun le => by
  obtain ⟨n, _⟩ := (gap.and (le (δ / 2) (by grind))).witness
  grind

theorem le_total (f g : Cauchy) : Le f g ∨ Le g f := by
  refine Classical.or_iff_not_imp_right.mpr fun not_le => ?_
  obtain ⟨p, q, _, gap⟩ := exists_gap not_le
  exact .of_eventually (gap.mono (by grind))

/-- The two sequences have the same limit. -/
def Same (f g : Cauchy) : Prop := Le f g ∧ Le g f

theorem same_iff : Same f g ↔ ∀ ε, 0 < ε → Eventually fun n => abs (f.term n - g.term n) ≤ ε where
  mp same ε pos := ((same.1 ε pos).and (same.2 ε pos)).mono (by grind [abs_le])
  mpr near := ⟨fun ε pos => (near ε pos).mono (by grind [abs_le]),
    fun ε pos => (near ε pos).mono (by grind [abs_le])⟩

theorem Same.of_eventually (eq : Eventually fun n => f.term n = g.term n) : Same f g :=
  ⟨.of_eventually (eq.mono (by grind)), .of_eventually (eq.mono (by grind))⟩

theorem Same.mul (hf : Same f f') (hg : Same g g') : Same (f.mul g) (f'.mul g') := by
  rw [same_iff] at *
  intro ε pos
  have half : 0 < ε / 2 := by grind
  obtain ⟨A, posA, boundA⟩ := f'.bounded
  obtain ⟨B, posB, boundB⟩ := g.bounded
  refine (((hf _ (div_pos half posB)).and boundB).and ((hg _ (div_pos half posA)).and boundA)).mono
    fun n ⟨⟨nearF, boundB⟩, nearG, boundA⟩ => ?_
  have first := abs_mul_le_of_small posB nearF boundB
  have second := abs_mul_le_of_small posA nearG boundA
  simp only [abs_le, Cauchy.mul] at first second ⊢
  clear hf hg nearF nearG
  grind

theorem exists_away_from_zero (nonzero : ¬Same f (const 0)) :
    ∃ δ, 0 < δ ∧ Eventually fun n => δ ≤ abs (f.term n) := by
  obtain not_le | not_le := Classical.not_and_iff_not_or_not.mp nonzero
  all_goals
    obtain ⟨p, q, _, gap⟩ := exists_gap not_le
    exact ⟨q - p, by grind, gap.mono (by grind [abs, const])⟩

theorem exists_inverse (nonzero : ¬Same f (const 0)) : ∃ g, Same (f.mul g) (const 1) := by
  obtain ⟨δ, posδ, away⟩ := exists_away_from_zero nonzero
  refine ⟨⟨fun n => (f.term n)⁻¹, fun ε pos => ?_⟩,
    .of_eventually (away.mono fun n _ => Rat.mul_inv_cancel _ (by grind [abs]))⟩
  have small := mul_pos pos (mul_pos posδ posδ)
  obtain ⟨c, near⟩ := f.settles (ε * (δ * δ) / 2) (by grind)
  obtain ⟨m, awayM, nearM⟩ := (away.and near).witness
  refine ⟨(f.term m)⁻¹, (away.and near).mono fun n ⟨awayN, nearN⟩ => ?_⟩
  clear away near
  generalize f.term m = a, f.term n = b at *
  have close : abs (a - b) ≤ ε * (δ * δ) := by grind [abs_le]
  have : a ≠ 0 ∧ b ≠ 0 := by grind [abs]
  rw [show a - b = (b⁻¹ - a⁻¹) * (a * b) by clear nearM nearN close; grind,
    abs_mul, abs_mul] at close
  have large := mul_le_mul awayM awayN (Std.le_of_lt posδ) (Std.le_of_lt posδ)
  exact Rat.le_of_mul_le_mul_right (Std.le_trans (mul_le_mul_left large (abs_nonneg _)) close)
    (mul_pos posδ posδ)

theorem mul_lt_mul_left (lt : ¬Le g f) (pos : ¬Le h (const 0)) : ¬Le (h.mul g) (h.mul f) := by
  obtain ⟨p, q, pq, gap⟩ := exists_gap lt
  obtain ⟨r, s, rs, above⟩ := exists_gap pos
  refine not_le_of_gap (δ := (s - r) * (q - p)) (mul_pos (by grind) (by grind))
    ((gap.and above).mono fun n ⟨_, _⟩ => ?_)
  have : (s - r) * (q - p) ≤ h.term n * (g.term n - f.term n) :=
    mul_le_mul (by grind [const]) (by grind) (by grind) (by grind)
  grind [mul]

end Cauchy
end AttnProof.Real
