import AttnProof.Preisach.Proofs.Swings

/-!
# Lowering each entry of a stack by at most ε lowers a smooth relay by at most 2ε

The stack may have any depth. Summed by parts, each entry's shift counts with the amount by which
the swings shrink there, and those amounts add up to at most 2.
-/
namespace AttnProof.Preisach.Swings
open Lean.Grind

variable {R : Type} [OrderedField R] {f g : R → R} {ε x y a b w : R}

/-- `y` is under `x`, by at most ε. -/
def Near (ε x y : R) : Prop := 0 ≤ x - y ∧ x - y ≤ ε

theorem ramp_bounds (j : Nat) (x : R) : 0 ≤ ramp j x ∧ ramp j x ≤ 1 := by
  unfold ramp; generalize (j : R) = a; grind

theorem ramp_mono (j : Nat) : KeepsOrder (ramp (R := R) j) := fun x y h => by
  unfold ramp; generalize (j : R) = a; grind

theorem Near.ramp (near : Near ε x y) (j : Nat) : Near ε (ramp j x) (ramp j y) := by
  unfold Near Preisach.ramp at *; generalize (j : R) = a; grind

theorem Near.times (near : Near ε x y) (nonneg : 0 ≤ w) : 0 ≤ (x - y) * w ∧ (x - y) * w ≤ ε * w :=
  ⟨mul_nonneg near.1 nonneg, mul_le_mul_right near.2 nonneg⟩

theorem sub_nonneg (h : x ≤ y) : 0 ≤ y - x := by grind

def square (i j : Nat) (high low : R) : R := ramp i high * (1 - ramp j low)

def triangle (j : Nat) (high low : R) : R := (ramp j high - ramp j low) * (ramp j high - ramp j low)

theorem shift_square (i j : Nat) {a b c : R} : ∀ {s : List R}, Shrinks true a (s.map f) →
    Shrinks true b (s.map g) → Near ε a b → (∀ y ∈ s, Near ε (f y) (g y)) → 0 ≤ c →
    (∀ y ∈ s, ramp i (f y) ≤ c) →
      Near (ε * (1 - ramp j b) + ε * c)
        (swings (square i j) true a (s.map f) + c * ramp j a)
        (swings (square i j) true b (s.map g) + c * ramp j b)
  | [], _, _, start, _, nonneg, _ => by
    have h₁ := (start.ramp j).times nonneg
    have h₂ := mul_nonneg (Std.le_trans start.1 start.2) (sub_nonneg (ramp_bounds j b).2)
    simp only [Near, List.map, swings]
    grind only
  | [high], _, _, start, near, _, cap => by
    have h₁ := (start.ramp j).times (sub_nonneg (cap high (.head _)))
    have h₂ := ((near high (.head _)).ramp i).times (sub_nonneg (ramp_bounds j b).2)
    have h₃ := mul_nonneg (Std.le_trans start.1 start.2) (ramp_bounds i (f high)).1
    simp only [Near, List.map, swings, square, if_true]
    clear near cap
    grind only
  | high :: low :: rest, ⟨_, under, first⟩, ⟨over, _, second⟩, start, near, _, cap => by
    have ih := shift_square i j (s := rest) first second (near low (by simp))
      (fun y mem => near y (by simp [mem])) (ramp_bounds i (f high)).1
      fun y mem => ramp_mono i _ _ (Std.not_lt.mp (under _ (.tail _ (List.mem_map_of_mem mem))))
    have h₁ := (start.ramp j).times (sub_nonneg (cap high (.head _)))
    have h₂ := ((near high (.head _)).ramp i).times
      (sub_nonneg (ramp_mono j b _ (Std.not_lt.mp (over (g low) (by simp)))))
    simp only [Near, List.map, swings, square, if_true, Bool.not_true, Bool.not_false,
      Bool.false_eq_true, if_false] at ih ⊢
    clear near cap under over first second
    grind only

/-- How far the two stacks together swing within the cell of level `j`. -/
def breadth (j : Nat) (up : Bool) (a b x y : R) : R :=
  if up then ramp j x - ramp j a + (ramp j y - ramp j b)
  else ramp j a - ramp j x + (ramp j b - ramp j y)

theorem shift_triangle (j : Nat) {up : Bool} {s : List R} (first : Shrinks up a (s.map f))
    (second : Shrinks up b (s.map g)) (start : Near ε a b) (near : ∀ y ∈ s, Near ε (f y) (g y))
    (nonneg : 0 ≤ w) (cap : ∀ y ∈ s, breadth j up a b (f y) (g y) ≤ w) :
    Near (ε * w) (swings (triangle j) up a (s.map f) + w * ramp j a)
      (swings (triangle j) up b (s.map g) + w * ramp j b) := by
  induction s generalizing up a b w with
  | nil =>
    have := (start.ramp j).times nonneg
    simp only [Near, List.map, swings]
    clear near cap first second
    grind only
  | cons x s ih =>
    have inside (y : R) (mem : y ∈ x :: s) :=
      And.intro (not_beyond_map (ramp_mono j) (first.1 (f y) (List.mem_map_of_mem mem)))
        (not_beyond_map (ramp_mono j) (second.1 (g y) (List.mem_map_of_mem mem)))
    have rest := ih (w := breadth j up a b (f x) (g x)) first.2 second.2 (near x (.head _))
      (fun y mem => near y (.tail _ mem))
      (by have := inside x (.head _)
          clear ih inside near cap first second
          cases up <;> grind only [breadth, Beyond])
      fun y mem => by
        have := inside y (.tail _ mem)
        clear ih inside near cap first second
        cases up <;> grind only [breadth, Beyond]
    have h₁ := (start.ramp j).times (sub_nonneg (cap x (.head _)))
    clear ih inside near cap first second
    cases up <;> simp only [Near, List.map, swings, triangle, breadth, if_true, Bool.not_true,
      Bool.not_false, Bool.false_eq_true, if_false] at rest h₁ ⊢ <;> grind only

theorem shift (i j : Nat) {s : List R} (first : Shrinks true 0 (s.map f))
    (second : Shrinks true 0 (s.map g)) (nonneg : 0 ≤ ε) (near : ∀ y ∈ s, Near ε (f y) (g y)) :
    Near (2 * ε) (swings (enclosed i j) true 0 (s.map f))
      (swings (enclosed i j) true 0 (s.map g)) := by
  have start : Near ε 0 0 := by clear near first second; grind only [Near]
  have zero : ramp j (0 : R) = 0 := if_pos OrderedRing.natCast_nonneg
  by_cases adjacent : i = j + 1
  · have := shift_triangle (w := 2) j first second start near
      (by clear near first second; grind only)
      fun y _ => by
        have := (ramp_bounds j (f y)).2
        have := (ramp_bounds j (g y)).2
        clear near first second
        grind only [breadth]
    rw [show enclosed (R := R) i j = triangle j from funext fun _ => funext fun _ =>
      if_pos adjacent]
    rwa [zero, Semiring.mul_zero, Semiring.add_zero, Semiring.add_zero,
      CommSemiring.mul_comm] at this
  · have := shift_square (i - 1) j first second start near OrderedRing.zero_le_one
      fun _ _ => (ramp_bounds ..).2
    rw [show enclosed (R := R) i j = square (i - 1) j from
      funext fun _ => funext fun _ => if_neg adjacent]
    rwa [zero, Semiring.mul_zero, Semiring.add_zero, Semiring.add_zero,
      show ε * (1 - 0) + ε * 1 = 2 * ε by clear this near first second; grind only] at this

theorem swings_mono (i j : Nat) {s : List R} (first : Shrinks true 0 (s.map f))
    (second : Shrinks true 0 (s.map g)) (under : ∀ y ∈ s, g y ≤ f y) :
    swings (enclosed i j) true 0 (s.map g) ≤ swings (enclosed i j) true 0 (s.map f) := by
  have gaps (y : R) (mem : y ∈ s) := sub_nonneg (under y mem)
  have := (shift i j first second (sum_nonneg gaps) fun y mem => ⟨gaps y mem, le_sum gaps mem⟩).1
  clear gaps under first second
  grind only

end AttnProof.Preisach.Swings
