import AttnProof.Forward.Checker.Packed

/-! # A weighted sum of packed numbers is the packed weighted sums -/
namespace AttnProof.Forward

/-- `Σ_{j < n} weight j · f j`. -/
def weighted (weight f : Nat → Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => weighted weight f n + f n * weight n

variable {weight f g : Nat → Nat} {width : Nat}

theorem weighted_congr {n : Nat} (same : ∀ j < n, f j = g j) :
    weighted weight f n = weighted weight g n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [weighted, weighted, ih fun j _ => same j (by omega), same n (by omega)]

theorem weighted_le {n bound : Nat} (small : ∀ j < n, f j ≤ bound) :
    weighted weight f n ≤ weighted weight (fun _ => 1) n * bound := by
  induction n with
  | zero => exact Nat.zero_le _
  | succ n ih =>
    rw [weighted, weighted, Nat.add_mul, Nat.one_mul, Nat.mul_comm (weight n)]
    exact Nat.add_le_add (ih fun j _ => small j (by omega))
      (Nat.mul_le_mul_right _ (small n (by omega)))

theorem pack_add_mul (k count : Nat) (f g : Nat → Nat) :
    pack width f count + pack width g count * k = pack width (fun s => f s + g s * k) count := by
  induction count generalizing f g with
  | zero => simp [pack]
  | succ count ih =>
    simp only [pack, ← ih, Nat.shiftLeft_eq]
    generalize 2 ^ width = base
    grind only

theorem weighted_pack (digit : Nat → Nat → Nat) (count n : Nat) :
    weighted weight (fun j => pack width (digit j) count) n =
      pack width (fun s => weighted weight (digit · s) n) count := by
  induction n with
  | zero =>
    simp only [weighted]
    induction count with
    | zero => rfl
    | succ count ih => simp [pack, ← ih]
  | succ n ih => simp only [weighted, ih, pack_add_mul]

theorem pack_digit {count s : Nat} (small : ∀ s < count, f s < 2 ^ width) (inside : s < count) :
    pack width f count >>> (width * s) &&& (2 ^ width - 1) = f s := by
  induction count generalizing f s with
  | zero => omega
  | succ count ih =>
    have first := small 0 (by omega)
    rw [pack, Nat.shiftLeft_eq]
    cases s with
    | zero =>
      rw [Nat.mul_zero, Nat.shiftRight_zero, Nat.and_two_pow_sub_one_eq_mod,
        Nat.add_mul_mod_self_right, Nat.mod_eq_of_lt first]
    | succ s =>
      rw [Nat.mul_succ, Nat.add_comm (width * s), Nat.shiftRight_add, Nat.shiftRight_eq_div_pow _ width,
        Nat.add_mul_div_right _ _ (Nat.two_pow_pos width), Nat.div_eq_of_lt first, Nat.zero_add]
      exact ih (fun s _ => small (s + 1) (by omega)) (by omega)

/-- The size of a weight if its sign is the given one, and otherwise 0. -/
def Format.part (format : Format) (low : Nat) (word : Nat → Nat) (negative : Bool) (j : Nat) : Nat :=
  if format.negative (word j) = negative then format.multiple low (word j) else 0

theorem accumulate_eq (format : Format) (low : Nat) (word : Nat → Nat) (packed : Array Nat)
    (n a b c d : Nat) :
    accumulate format low word packed n a b c d =
      ⟨a + weighted (format.part low word false) (packed.getD · 0) n,
        b + weighted (format.part low word true) (packed.getD · 0) n,
        c + weighted (format.part low word false) (fun _ => 1) n,
        d + weighted (format.part low word true) (fun _ => 1) n⟩ := by
  induction n generalizing a b c d with
  | zero => rfl
  | succ n ih =>
    simp only [accumulate, ih, weighted]
    rw [Format.part, Format.part]
    cases format.negative (word n) <;> simp <;> omega

end AttnProof.Forward
