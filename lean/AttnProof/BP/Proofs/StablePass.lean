import AttnProof.BP.Proofs.Growth
import AttnProof.BP.Proofs.SoftPass
import AttnProof.BP.Proofs.StableGate

/-!
# Under softmax, the error of each token stays in proportion to its growth

Leaves never change and a gate overwrites itself, so the bound is the same after every pass.
-/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- No token has a growth above `growth`, no leaf has `|log| + 1` above `unit`, and a head misplaces
a weight of at most `leak`. -/
structure ErrorScales (R : Type) [ExpLogField R] where
  growth : R
  unit : R
  leak : R
  growth_large : 1 ≤ growth
  unit_large : 1 ≤ unit
  leak_nonneg : 0 ≤ leak
  leak_small : 10 * growth * growth * leak ≤ 1

namespace ErrorScales

variable (c : ErrorScales R) {a b : LogNumber R} {g h x p y q : R}

/-- A bound on `|log| + 1` for every token. -/
def scale : R := c.growth * c.unit

/-- The error that one gate adds to a logarithm. -/
def step : R := 10 * (c.growth * c.leak * c.scale)

/-- The error of any flag, and of any logarithm relative to `scale`. -/
def error : R := 10 * c.growth * c.growth * c.leak

/-- How near a token of growth `g` is to its number. -/
abbrev Held (g : R) (a : LogNumber R) (log flag : R) : Prop :=
  a.Close (g * c.unit) ((g - 1) * c.step) ((g - 1) * c.leak) log flag

/-- How near a head comes to it. -/
abbrev Fetched (g : R) (a : LogNumber R) (log flag : R) : Prop :=
  a.Close (g * c.unit) ((g - 1) * c.step + 3 * c.scale * c.leak) (g * c.leak) log flag

theorem basics : 0 ≤ c.unit ∧ 0 ≤ c.scale ∧ 0 ≤ c.scale * c.leak ∧
    10 * (c.scale * c.leak) ≤ c.step ∧ 0 ≤ c.step := by
  have unit : 0 ≤ c.unit := by have := c.unit_large; grind
  have scale : 0 ≤ c.scale := mul_nonneg (by have := c.growth_large; grind) unit
  have leaked := mul_nonneg scale c.leak_nonneg
  have := mul_le_mul_right c.growth_large leaked
  unfold step
  grind

variable {c}

theorem Held.mono (held : c.Held g a x p) (le : g ≤ h) : c.Held h a x p :=
  LogNumber.Close.mono held (mul_le_mul_right le c.basics.1)
    (mul_le_mul_right (by grind) c.basics.2.2.2.2) (mul_le_mul_right (by grind) c.leak_nonneg)

theorem Held.near (held : c.Held c.growth a x p) : a.Near c.scale c.error x p := by
  have := c.basics
  have := c.leak_nonneg
  have leaked := mul_le_mul_right c.growth_large c.leak_nonneg
  have := mul_le_mul_right c.growth_large (show 0 ≤ c.growth * c.leak by grind)
  refine ⟨held.between, Std.le_trans held.flag_close ?_, Std.le_trans held.log_close ?_, held.small⟩
  · unfold error
    grind
  · unfold error step at *
    grind

theorem Fetched.sum (left : c.Fetched g a x p) (right : c.Fetched g b y q) (le : g ≤ c.growth) :
    c.Held (g + 1) (Operation.sum.combine a b) (Operation.sum.softLog x p y q)
      (Operation.sum.softFlag p q) := by
  have basics := c.basics
  have := c.unit_large
  refine (LogNumber.Close.sum (scale := c.scale) left right (mul_le_mul_right le basics.1)
    (mul_le_mul_right le c.leak_nonneg)).mono ?_ ?_ ?_ <;> unfold step at * <;> grind

theorem Fetched.product {operation : Operation} (notSum : operation ≠ .sum)
    (left : c.Fetched g a x p) (right : c.Fetched h b y q) (le : g + h ≤ c.growth) :
    c.Held (g + h + 1) (operation.combine a b) (operation.softLog x p y q)
      (operation.softFlag p q) := by
  have basics := c.basics
  have size := mul_le_mul_right le basics.1
  have flags := mul_le_mul_right le c.leak_nonneg
  refine (LogNumber.Close.product (scale := c.scale) (worst := c.growth * c.leak) notSum left right
    (by unfold scale; grind) (by grind)).mono ?_ ?_ ?_ <;> unfold step at * <;> grind

theorem fetched {n : Nat} {weights logs flags : Fin n → R} {numbers : Fin n → LogNumber R}
    {target : Fin n} (focus : Concentrated weights target c.leak)
    (near : ∀ j, (numbers j).Near c.scale c.error (logs j) (flags j))
    (held : c.Held g (numbers target) (logs target) (flags target)) :
    c.Fetched g (numbers target) (∑ j < n, weights j * logs j) (∑ j < n, weights j * flags j) where
  between := (focus.near near).between
  flag_close := by
    refine Std.le_trans (focus.average_close (spread := 1) (by grind) held.flag_close fun j => ?_)
      (by grind)
    have := (near j).between
    have := Std.le_trans (abs_nonneg _) held.flag_close
    rw [abs_le]
    grind [flagOf]
  log_close := focus.average_close (by have := c.basics.2.1; grind) held.log_close fun j => by
    have := abs_le.mp (Std.le_trans (near j).log_close (mul_le_mul_left c.leak_small c.basics.2.1))
    have := (near j).small
    have := (near target).small
    have := Std.le_trans (abs_nonneg _) held.log_close
    rw [abs_le]
    grind [abs]
  small := held.small

end ErrorScales

open Slot in
/-- What a pass under softmax writes in token `i`, in terms of two concentrated averages. -/
theorem Tracks.written {n : Nat} {x : Tokens R n 14} {wires : Nat → Wire}
    {numbers : Nat → LogNumber R} {scale error sharpness : R}
    (tracks : Tracks x wires numbers scale error) (sharp : 0 ≤ sharpness) (i : Fin n)
    (within : (wires i).Within n) :
    let y := gateLayer.apply (softAttention sharpness) x i
    (wires i = .leaf → y Slot.log = x i Slot.log ∧ y flag = x i flag) ∧
    ∀ operation (left right : Fin n), wires i = .gate operation left right → ∃ u w : Fin n → R,
      Concentrated u left ((n : R) * exp (-sharpness)) ∧
      Concentrated w right ((n : R) * exp (-sharpness)) ∧
      y Slot.log = operation.softLog (∑ j < n, u j * x j Slot.log) (∑ j < n, u j * x j flag)
        (∑ j < n, w j * x j Slot.log) (∑ j < n, w j * x j flag) ∧
      y flag = operation.softFlag (∑ j < n, u j * x j flag) (∑ j < n, w j * x j flag) := by
  have kept (slot : Fin 14) (early : slot ≤ flag) :
      attentionBlock gateLayer.heads (softAttention sharpness) x i slot = x i slot := by
    rw [attentionBlock_gateLayer]
    iterate 4 rw [if_neg (by grind)]
    exact Semiring.add_zero _
  have ⟨_, first, second⟩ := tracks.operands sharp within
  have writes := feedForward_soft (wire := wires i)
    (by simp +decide only [kept one (by decide), tracks.wiring, tokens, token_slots])
    (by simp +decide only [kept isSum (by decide), kept isProduct (by decide),
      kept isQuotient (by decide), tracks.wiring, tokens, token_slots])
    (kept flag (by decide) ▸ (tracks.near i).between) first.between second.between
  simp only [Layer.apply, writes]
  clear writes first second
  refine ⟨fun leaf => ?_, fun operation left right wired => ?_⟩
  · simp only [leaf, kept Slot.log (by decide), kept flag (by decide), and_self]
  have held : positionCode.HeldBy x := fun j => by
    simp +decide only [positionCode, tracks.wiring, tokens, token_slots]
  refine ⟨_, _, fetchScore_concentrated (pointer := leftPointer) (i := i) sharp held ?_,
    fetchScore_concentrated (pointer := rightPointer) (i := i) sharp held ?_, ?_⟩
  iterate 2
    simp +decide only [tracks.wiring, tokens, token_slots, wired, Wire.leftTarget, Wire.rightTarget]
  simp +decide only [wired, attentionBlock_gateLayer, tracks.erased, ↓reduceIte,
    AddCommMonoid.zero_add, fetched, and_self]

/-- Each token is as near to its number as its growth allows. -/
structure Circuit.Steady (circuit : Circuit) (c : ErrorScales R) (x : Tokens R circuit.size 14)
    (numbers : Nat → LogNumber R) : Prop where
  tracks : Tracks x circuit.wire numbers c.scale c.error
  held : ∀ (i : Fin circuit.size) (g : Nat), (g : R) ≤ c.growth → circuit.Grows i g →
    c.Held (g : R) (numbers i) (x i Slot.log) (x i Slot.flag)

theorem natCast_le {a b : Nat} (le : a ≤ b) : (a : R) ≤ (b : R) :=
  OrderedRing.natCast_le_natCast_of_le a b le

theorem Circuit.Steady.pass {circuit : Circuit} {c : ErrorScales R} {x : Tokens R circuit.size 14}
    {numbers : Nat → LogNumber R} {growth : Nat} {sharpness : R}
    (steady : circuit.Steady c x numbers)
    (bounded : circuit.GrowthAtMost growth) (sharp : 0 ≤ sharpness)
    (largest : c.growth = (growth : R)) (leak : c.leak = (circuit.size : R) * exp (-sharpness)) :
    circuit.Steady c (gateLayer.apply (softAttention sharpness) x)
      (nextNumber circuit.wire numbers) := by
  have held (i : Fin circuit.size) (g : Nat) (le : (g : R) ≤ c.growth) (grows : circuit.Grows i g) :
      c.Held (g : R) (nextNumber circuit.wire numbers i)
        (gateLayer.apply (softAttention sharpness) x i Slot.log)
        (gateLayer.apply (softAttention sharpness) x i Slot.flag) := by
    have ⟨atLeaf, atGate⟩ := steady.tracks.written sharp i (bounded.within i i.isLt)
    have own := steady.held i g le grows
    cases grows with
    | leaf isLeaf =>
      have leaf := (wire_eq_leaf i.isLt).mpr isLeaf
      rwa [(atLeaf leaf).1, (atLeaf leaf).2, nextNumber_leaf leaf]
    | @gate _ left right a b _ operation wired first second enough =>
      obtain ⟨u, w, toLeft, toRight, logs, flags⟩ :=
        atGate operation ⟨left, first.lt_size⟩ ⟨right, second.lt_size⟩ wired
      rw [logs, flags, nextNumber_gate wired]
      have below {k : Nat} (less : k ≤ g) : (k : R) ≤ c.growth := Std.le_trans (natCast_le less) le
      have fetch {weights : Fin circuit.size → R} {target : Fin circuit.size} {k : Nat}
          (focus : Concentrated weights target ((circuit.size : R) * exp (-sharpness)))
          (grows : circuit.Grows target k) (less : k ≤ g) :=
        c.fetched (numbers := fun j => numbers j) (leak ▸ focus) steady.tracks.near
          (steady.held target k (below less) grows)
      have cast := natCast_le (R := R) enough
      by_cases isSum : operation = .sum
      · subst isSum
        have less : max a b ≤ g := Nat.le_of_succ_le enough
        exact ((fetch toLeft (first.mono (Nat.le_max_left a b)) less).sum
          (fetch toRight (second.mono (Nat.le_max_right a b)) less) (below less)).mono
          (by rwa [Operation.grow, Semiring.natCast_succ] at cast)
      · rw [Operation.grow.eq_2 _ _ _ isSum] at enough cast
        exact ((fetch toLeft first (by omega)).product isSum (fetch toRight second (by omega))
          (Semiring.natCast_add (α := R) a b ▸ below (by omega))).mono
          (by rwa [Semiring.natCast_succ, Semiring.natCast_add] at cast)
  have next := steady.tracks.pass sharp bounded.within
  exact ⟨⟨next.wiring, next.erased, fun i => ErrorScales.Held.near
    (largest ▸ held i growth (Std.le_of_eq largest.symm) (bounded i i.isLt))⟩, held⟩

end AttnProof.BP
