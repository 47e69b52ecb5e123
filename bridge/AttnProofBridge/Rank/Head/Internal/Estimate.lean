import AttnProof.Foundation.Enclosure

/-! # Interval arithmetic that gives up, instead of branching, where a step is undefined -/
namespace AttnProof.Check.Internal
open Interval

structure Estimate where
  interval : Option Interval

namespace Estimate

def exact (q : Rat) : Estimate := ⟨some (point q)⟩

def combine (operation : Interval → Interval → Option Interval) (e f : Estimate) : Estimate :=
  ⟨e.interval.bind fun I => f.interval.bind (operation I)⟩

instance : Add Estimate := ⟨combine fun I J => some (I.add J)⟩
instance : Mul Estimate := ⟨combine fun I J => some (I.mul J)⟩
instance : Div Estimate := ⟨combine Interval.div⟩

protected def exp (e : Estimate) : Estimate := ⟨e.interval.bind Interval.exp⟩

protected def log (e : Estimate) : Estimate := ⟨e.interval.bind Interval.log⟩

def sum {α : Type} (xs : List α) (f : α → Estimate) : Estimate :=
  xs.foldr (fun x total => f x + total) (exact 0)

def within (e : Estimate) (tolerance q : Rat) : Bool := e.interval.any (·.within tolerance q)

variable {R : Type} [ExpLogField R] {e f : Estimate} {x y : R}

structure Encloses (e : Estimate) (x : R) : Prop where
  contains : ∀ I, e.interval = some I → I.Contains x

theorem encloses_exact (q : Rat) : (exact q).Encloses (ofRat q : R) :=
  ⟨fun _ same => Option.some.inj same ▸ contains_point q⟩

theorem encloses_ofNat (n : Nat) : (exact (OfNat.ofNat n)).Encloses (OfNat.ofNat n : R) :=
  ofRat_ofNat (R := R) n ▸ encloses_exact _

theorem encloses_natCast (n : Nat) : (exact n).Encloses (n : R) :=
  ofRat_natCast (R := R) n ▸ encloses_exact _

theorem encloses_intCast (n : Int) : (exact n).Encloses (n : R) :=
  ofRat_intCast (R := R) n ▸ encloses_exact _

theorem encloses_ite {P : Prop} [Decidable P] (yes : e.Encloses x) (no : f.Encloses y) :
    (if P then e else f).Encloses (if P then x else y) := by
  split <;> assumption

namespace Encloses

private theorem combine {operation : Interval → Interval → Option Interval} {z : R}
    (hx : e.Encloses x) (hy : f.Encloses y)
    (sound : ∀ I J K, I.Contains x → J.Contains y → operation I J = some K → K.Contains z) :
    (Estimate.combine operation e f).Encloses z := by
  refine ⟨fun K found => ?_⟩
  simp only [Estimate.combine, Option.bind_eq_some_iff] at found
  obtain ⟨I, isI, J, isJ, found⟩ := found
  exact sound I J K (hx.contains I isI) (hy.contains J isJ) found

theorem add (hx : e.Encloses x) (hy : f.Encloses y) : (e + f).Encloses (x + y) :=
  combine hx hy fun _ _ _ hx hy same => Option.some.inj same ▸ hx.add hy

theorem mul (hx : e.Encloses x) (hy : f.Encloses y) : (e * f).Encloses (x * y) :=
  combine hx hy fun _ _ _ hx hy same => Option.some.inj same ▸ hx.mul hy

theorem div (hx : e.Encloses x) (hy : f.Encloses y) : (e / f).Encloses (x / y) :=
  combine hx hy fun _ _ _ hx hy => hx.div hy

protected theorem exp (hx : e.Encloses x) : e.exp.Encloses (exp x) :=
  ⟨fun _ found => have ⟨I, isI, found⟩ := Option.bind_eq_some_iff.mp found
    (hx.contains I isI).exp found⟩

protected theorem log (hx : e.Encloses x) : e.log.Encloses (log x) :=
  ⟨fun _ found => have ⟨I, isI, found⟩ := Option.bind_eq_some_iff.mp found
    (hx.contains I isI).log found⟩

theorem abs_sub_le {tolerance q : Rat} (hx : e.Encloses x) (near : e.within tolerance q) :
    abs (x - ofRat q) ≤ ofRat tolerance :=
  have ⟨I, isI, near⟩ := (Option.any_eq_true ..).mp near
  (hx.contains I isI).abs_sub_le near

end Encloses

theorem sum_map_eq {α β : Type} (xs : List α) (row : α → β) (F : β → Estimate) :
    sum (xs.map row) F = sum xs fun a => F (row a) := List.foldr_map ..

theorem encloses_sum {α : Type} {xs : List α} {F : α → Estimate} {f : α → R}
    (each : ∀ a, (F a).Encloses (f a)) : (sum xs F).Encloses (sumOver xs f) := by
  induction xs with
  | nil => exact encloses_ofNat 0
  | cons a xs ih => exact (each a).add ih

end Estimate
end AttnProof.Check.Internal
