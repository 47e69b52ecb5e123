import AttnProof.Preisach.Spec.Ising
import AttnProof.Preisach.Spec.Stack

/-! # No passing: an avalanche stops at the nearest stable state, in whatever order it runs -/
namespace AttnProof.Preisach.Magnet

variable {R : Type} [OrderedField R] {n : Nat} {magnet : Magnet R n} {H H' : R} {up : Bool}
  {s t wall : Spins n}

/-- Each spin that points the way `up` in `s` does so in `t`. -/
def Within (up : Bool) (s t : Spins n) : Prop := ∀ i, s i = up → t i = up

/-- No spin that points the way `up` is unstable. -/
def Holds (magnet : Magnet R n) (H : R) (up : Bool) (s : Spins n) : Prop :=
  ∀ i, s i = up → ¬ magnet.Unstable H s i

theorem Within.refl : Within up s s := fun _ h => h

theorem Within.reverse (within : Within up s t) : Within (!up) t s := fun i => by
  have := within i; cases up <;> grind

theorem Within.antisymm (forth : Within up s t) (back : Within up t s) : s = t :=
  funext fun i => by have := forth i; have := back i; cases up <;> cases h : s i <;> grind

theorem Holds.mono (holds : magnet.Holds H up s) (further : ¬ Beyond up H H') :
    magnet.Holds H' up s := fun i points => by
  have := holds i points
  clear holds
  cases up <;> simp [Unstable, force, points, Beyond] at this further ⊢ <;> grind

theorem Relaxes.holds (relaxes : magnet.Relaxes H s t) (up : Bool) : magnet.Holds H up t := by
  induction relaxes with
  | stable stable => exact fun i _ => stable i
  | flip _ _ _ ih => exact ih

variable (ferro : magnet.Ferromagnetic)
include ferro

theorem force_mono (within : Within up s t) (i : Fin n) :
    ¬ Beyond up (magnet.force H s i) (magnet.force H t i) := by
  have mono {s t : Spins n} (within : Within true s t) :=
    sum_le_sum (xs := List.finRange n) fun j _ => mul_le_mul_left
      (show (s.value j : R) ≤ t.value j by have := within j; grind [Spins.value]) (ferro i j)
  cases up
  · have := mono within.reverse; clear mono; grind [Beyond, force]
  · have := mono within; clear mono; grind [Beyond, force]

theorem Holds.of_within (holds : magnet.Holds H up s) (within : Within up s t) {i : Fin n}
    (points : s i = up) : ¬ magnet.Unstable H t i := by
  have before := holds i points
  have mono := force_mono ferro (H := H) within i
  rw [Unstable] at before ⊢
  rw [within i points]
  clear holds within
  cases up <;> grind [Beyond]

/-- An avalanche never passes a state that holds against it. -/
theorem Relaxes.no_passing (relaxes : magnet.Relaxes H s t) (holds : magnet.Holds H up wall)
    (within : Within up wall s) : Within up wall t := by
  induction relaxes with
  | stable => exact within
  | flip i unstable _ ih =>
    refine ih fun j points => ?_
    rw [Spins.flip, if_neg, within j points]
    rintro rfl
    exact holds.of_within ferro within points unstable

theorem Relaxes.unique {t' : Spins n} (holds : magnet.Holds H up s) (first : magnet.Relaxes H s t)
    (second : magnet.Relaxes H s t') : t = t' :=
  .symm <| Within.antisymm
    (first.no_passing ferro (second.holds _) (second.no_passing ferro holds .refl).reverse)
    (second.no_passing ferro (first.holds _) (first.no_passing ferro holds .refl).reverse)

/-- Each spin flips at most once. `pending` lists those that still may. -/
theorem Holds.relaxes (holds : magnet.Holds H up s) : ∃ t, magnet.Relaxes H s t := by
  suffices ∀ (k : Nat) (pending : List (Fin n)) (s : Spins n), pending.length < k →
      (∀ i, s i ≠ up → i ∈ pending) → magnet.Holds H up s → ∃ t, magnet.Relaxes H s t from
    this _ (List.finRange n) s (Nat.lt_succ_self _) (fun i _ => List.mem_finRange i) holds
  clear holds
  intro k
  induction k with
  | zero => nofun
  | succ k ih =>
    intro pending s short listed holds
    by_cases stable : ∀ i, ¬ magnet.Unstable H s i
    · exact ⟨s, .stable stable⟩
    have ⟨i, unstable⟩ : ∃ i, magnet.Unstable H s i := by simpa using stable
    have against : s i ≠ up := fun points => holds i points unstable
    have within : Within up s (s.flip i) := fun j _ => by grind [Spins.flip]
    have flipped : s.flip i i = up := by grind [Spins.flip]
    have ⟨t, rest⟩ := ih (pending.erase i) (s.flip i)
      (by have := List.length_pos_of_mem (listed i against)
          rw [List.length_erase_of_mem (listed i against)]; omega)
      (fun j h => (List.mem_erase_of_ne (by rintro rfl; exact h flipped)).mpr
        (listed j (mt (within j) h)))
      fun j points => by
        by_cases same : j = i
        · have mono := force_mono ferro (H := H) within i
          rw [same, Unstable, flipped]
          rw [Unstable] at unstable
          clear ih listed stable holds within points
          cases up <;> grind [Beyond]
        · exact holds.of_within ferro within (by simpa [Spins.flip, same] using points)
    exact ⟨t, .flip i unstable rest⟩

end AttnProof.Preisach.Magnet
