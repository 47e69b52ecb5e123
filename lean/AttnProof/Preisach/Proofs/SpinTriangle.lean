import AttnProof.Preisach.Spec.Ising

/-! # The avalanches of three spins, under the fields −2, 0 and 2 -/
namespace AttnProof.Preisach.SpinTriangle
open Magnet

variable {R : Type} [OrderedField R]

def spins (a b c : Bool) : Spins 3 := fun i => if i = 0 then a else if i = 1 then b else c

theorem ferromagnetic : (spinTriangle R).Ferromagnetic := fun i j => by grind [spinTriangle]

theorem magnetisation_eq (s : Spins 3) :
    (s.magnetisation : R) = s.value 0 + s.value 1 + s.value 2 := by
  simp [Spins.magnetisation, List.finRange_succ]; grind

theorem force_eq (H : R) (s : Spins 3) :
    (spinTriangle R).force H s 0 = 2 * s.value 1 + 2 * s.value 2 + 3 + H ∧
    (spinTriangle R).force H s 1 = 2 * s.value 0 + 2 * s.value 2 + 3 + H ∧
    (spinTriangle R).force H s 2 = 2 * s.value 0 + 2 * s.value 1 - 3 + H := by
  simp [force, spinTriangle, List.finRange_succ]; grind

theorem stays {H : R} {s : Spins 3} (stable : ¬ (spinTriangle R).Unstable H s 0 ∧
    ¬ (spinTriangle R).Unstable H s 1 ∧ ¬ (spinTriangle R).Unstable H s 2) :
    (spinTriangle R).Relaxes H s s :=
  .stable fun | 0 => stable.1 | 1 => stable.2.1 | 2 => stable.2.2

theorem flips {H : R} {s next t : Spins 3} (i : Fin 3) (rest : (spinTriangle R).Relaxes H next t)
    (unstable : (spinTriangle R).Unstable H s i) (flipped : ∀ j, s.flip i j = next j := by decide) :
    (spinTriangle R).Relaxes H s t :=
  .flip i unstable (funext flipped ▸ rest)

theorem down_stays {H : R} (weak : H ≤ 0) :
    (spinTriangle R).Relaxes H (fun _ => false) fun _ => false :=
  stays (by simp [Unstable, force_eq, Spins.value]; grind)

theorem up_stays {H : R} (strong : 0 ≤ H) :
    (spinTriangle R).Relaxes H (fun _ => true) fun _ => true :=
  stays (by simp [Unstable, force_eq, Spins.value]; grind)

theorem saturates : (spinTriangle R).Relaxes 2 (fun _ => false) fun _ => true := by
  refine flips 0 (next := spins true false false)
    (flips 1 (next := spins true true false) (flips 2 (up_stays (by grind)) ?_) ?_) ?_
  all_goals simp [Unstable, force_eq, Spins.value, spins]; grind

theorem last_falls : (spinTriangle R).Relaxes (-2) (fun _ => true) (spins true true false) := by
  refine flips 2 (stays ?_) ?_
  all_goals simp [Unstable, force_eq, Spins.value, spins]; grind

theorem last_rises : (spinTriangle R).Relaxes 0 (spins true true false) fun _ => true :=
  flips 2 (up_stays (Std.le_refl _)) (by simp [Unstable, force_eq, Spins.value, spins]; grind)

end AttnProof.Preisach.SpinTriangle
