import AttnProof.Foundation.Real.Cauchy

/-! # Limits of Cauchy sequences form an ordered field -/
namespace AttnProof.Real
open Lean.Grind Cauchy

instance Cauchy.setoid : Setoid Cauchy where
  r := Same
  iseqv := ⟨fun f => ⟨.refl f, .refl f⟩, And.symm, fun a b => ⟨a.1.trans b.1, b.2.trans a.2⟩⟩

/-- Cauchy sequences, with those identified that have the same limit. -/
def Limit : Type := Quotient Cauchy.setoid

namespace Limit

def mk (f : Cauchy) : Limit := Quotient.mk _ f

@[induction_eliminator]
theorem ind {motive : Limit → Prop} (mk : ∀ f, motive (mk f)) (x : Limit) : motive x :=
  Quotient.ind mk x

theorem sound {f g : Cauchy} (same : Same f g) : mk f = mk g := Quotient.sound same

theorem termwise {f g : Cauchy} (eq : ∀ n, f.term n = g.term n) : mk f = mk g :=
  sound (.of_eventually (.of_forall eq))

def const (q : Rat) : Limit := mk (.const q)

def add : Limit → Limit → Limit :=
  Quotient.lift₂ (fun f g => mk (f.add g)) fun _ _ _ _ hf hg =>
    sound ⟨hf.1.add hg.1, hf.2.add hg.2⟩

def mul : Limit → Limit → Limit :=
  Quotient.lift₂ (fun f g => mk (f.mul g)) fun _ _ _ _ hf hg => sound (Same.mul hf hg)

def neg : Limit → Limit := Quotient.lift (fun f => mk f.neg) fun _ _ h => sound ⟨h.2.neg, h.1.neg⟩

def pow (x : Limit) : Nat → Limit
  | 0 => const 1
  | n + 1 => (x.pow n).mul x

instance : CommRing Limit where
  add := add
  mul := mul
  neg := neg
  sub x y := x.add y.neg
  natCast := ⟨fun n => const n⟩
  intCast := ⟨fun i => const i⟩
  ofNat n := ⟨const n⟩
  nsmul := ⟨fun n => (const n).mul⟩
  zsmul := ⟨fun i => (const i).mul⟩
  npow := ⟨pow⟩
  add_zero := by rintro ⟨f⟩; exact termwise fun _ => Rat.add_zero _
  add_comm := by rintro ⟨f⟩ ⟨g⟩; exact termwise fun _ => Rat.add_comm ..
  add_assoc := by rintro ⟨f⟩ ⟨g⟩ ⟨h⟩; exact termwise fun _ => Rat.add_assoc ..
  mul_comm := by rintro ⟨f⟩ ⟨g⟩; exact termwise fun _ => Rat.mul_comm ..
  mul_assoc := by rintro ⟨f⟩ ⟨g⟩ ⟨h⟩; exact termwise fun _ => Rat.mul_assoc ..
  mul_one := by rintro ⟨f⟩; exact termwise fun _ => Rat.mul_one _
  one_mul := by rintro ⟨f⟩; exact termwise fun _ => Rat.one_mul _
  left_distrib := by rintro ⟨f⟩ ⟨g⟩ ⟨h⟩; exact termwise fun _ => Rat.mul_add ..
  right_distrib := by rintro ⟨f⟩ ⟨g⟩ ⟨h⟩; exact termwise fun _ => Rat.add_mul ..
  zero_mul := by rintro ⟨f⟩; exact termwise fun _ => Rat.zero_mul _
  mul_zero := by rintro ⟨f⟩; exact termwise fun _ => Rat.mul_zero _
  neg_add_cancel := by rintro ⟨f⟩; exact termwise fun _ => Rat.neg_add_cancel _
  neg_zsmul := by rintro i ⟨f⟩; exact termwise fun _ => Rat.neg_mul i _
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  ofNat_succ n := termwise fun _ => Rat.natCast_add n 1

instance : LE Limit where
  le := Quotient.lift₂ Le fun _ _ _ _ hf hg =>
    propext ⟨fun le => (hf.2.trans le).trans hg.1, fun le => (hf.1.trans le).trans hg.2⟩

instance : LT Limit := ⟨fun x y => ¬y ≤ x⟩

instance : Std.IsLinearOrder Limit where
  le_refl := by rintro ⟨f⟩; exact Le.refl f
  le_trans := by rintro ⟨f⟩ ⟨g⟩ ⟨h⟩; exact Le.trans
  le_antisymm := by rintro ⟨f⟩ ⟨g⟩ fg gf; exact sound ⟨fg, gf⟩
  le_total := by rintro ⟨f⟩ ⟨g⟩; exact le_total f g

instance : Std.LawfulOrderLT Limit where
  lt_iff _ _ := ⟨fun lt => ⟨Std.le_total.resolve_right lt, lt⟩, And.right⟩

theorem const_lt_const {p q : Rat} (lt : p < q) : const p < const q :=
  not_le_of_gap (δ := q - p) (by grind) (.of_forall (by grind [Cauchy.const]))

theorem add_le_add_right : ∀ {x y : Limit} (z : Limit), x ≤ y → x + z ≤ y + z := by
  rintro ⟨f⟩ ⟨g⟩ ⟨h⟩ le
  exact Le.add le (.refl h)

theorem mul_lt_mul_left : ∀ {x y z : Limit}, x < y → 0 < z → z * x < z * y := by
  rintro ⟨f⟩ ⟨g⟩ ⟨h⟩
  exact Cauchy.mul_lt_mul_left

instance : OrderedRing Limit where
  add_le_left_iff z := ⟨add_le_add_right z, fun le => by
    simpa only [Semiring.add_assoc, AddCommGroup.add_neg_cancel, Semiring.add_zero]
      using add_le_add_right (-z) le⟩
  zero_lt_one := const_lt_const (by decide)
  mul_lt_mul_of_pos_left := mul_lt_mul_left
  mul_lt_mul_of_pos_right {x y z} := by
    rw [CommSemiring.mul_comm x, CommSemiring.mul_comm y]
    exact mul_lt_mul_left

theorem exists_inverse {x : Limit} (nonzero : x ≠ 0) : ∃ y, x * y = 1 := by
  induction x with | mk f =>
  obtain ⟨g, same⟩ := Cauchy.exists_inverse fun same => nonzero (sound same)
  exact ⟨mk g, sound same⟩

open Classical in
noncomputable def inv (x : Limit) : Limit :=
  if nonzero : x ≠ 0 then (exists_inverse nonzero).choose else 0

theorem mul_inv {x : Limit} (nonzero : x ≠ 0) : x * inv x = 1 := by
  rw [inv, dif_pos nonzero]
  exact (exists_inverse nonzero).choose_spec

theorem inv_zero : inv 0 = 0 := dif_neg fun nonzero => nonzero rfl

theorem zero_ne_one : (0 : Limit) ≠ 1 := Std.ne_of_lt OrderedRing.zero_lt_one

theorem inv_inv (x : Limit) : inv (inv x) = x := by
  by_cases zero : x = 0
  · rw [zero, inv_zero, inv_zero]
  · have := mul_inv zero
    have := @mul_inv (inv x)
    have := zero_ne_one
    grind

noncomputable instance : Field Limit where
  inv := inv
  div x y := x * inv y
  zpow := ⟨fun x i => if 0 ≤ i then x ^ i.natAbs else inv (x ^ i.natAbs)⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := zero_ne_one
  inv_zero := inv_zero
  mul_inv_cancel := mul_inv
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg _
    | 0 => ((Semiring.one_mul _).symm.trans (mul_inv zero_ne_one.symm)).symm
    | (_ + 1 : Nat) => rfl
    | .negSucc _ => (inv_inv _).symm

open Classical in
noncomputable instance : OrderedField Limit := {}

end Limit
end AttnProof.Real
