import AttnProof.Foundation.Matrix

/-!
# The random-field Ising model at zero temperature

After each change of the applied field, spins that point against their force flip one at a time,
in any order, until none does. A spin that feels no force stays as it is.
-/
namespace AttnProof.Preisach

/-- `true` is a spin that points up. -/
abbrev Spins (n : Nat) := Fin n → Bool

/-- One sample: its couplings, and the local field at each spin. -/
structure Magnet (R : Type) (n : Nat) where
  coupling : Mat R n n
  field : Vec R n

variable {R : Type} [OrderedField R] {n : Nat}

def Spins.value (s : Spins n) (i : Fin n) : R := if s i then 1 else -1

def Spins.magnetisation (s : Spins n) : R := ∑ i < n, s.value i

def Spins.flip (s : Spins n) (i : Fin n) : Spins n := fun j => if j = i then !s i else s j

namespace Magnet

def Ferromagnetic (magnet : Magnet R n) : Prop := ∀ i j, 0 ≤ magnet.coupling i j

/-- The force on spin `i` under the applied field `H`. -/
def force (magnet : Magnet R n) (H : R) (s : Spins n) (i : Fin n) : R :=
  (∑ j < n, magnet.coupling i j * s.value j) + magnet.field i + H

def Unstable (magnet : Magnet R n) (H : R) (s : Spins n) (i : Fin n) : Prop :=
  if s i then magnet.force H s i < 0 else 0 < magnet.force H s i

/-- Under the field `H`, some order of flips leads from the first state to the second, and stops. -/
inductive Relaxes (magnet : Magnet R n) (H : R) : Spins n → Spins n → Prop
  | stable {s} : (∀ i, ¬ magnet.Unstable H s i) → Relaxes magnet H s s
  | flip {s t} (i) : magnet.Unstable H s i → Relaxes magnet H (s.flip i) t → Relaxes magnet H s t

/-- The history of fields can take the first state to the second. -/
def Drives (magnet : Magnet R n) : List R → Spins n → Spins n → Prop
  | [], s, t => t = s
  | H :: later, s, t => ∃ next, magnet.Relaxes H s next ∧ magnet.Drives later next t

/-- From all spins down, as at H = −∞, the history `u` can end in the state `s`. -/
def Ends (magnet : Magnet R n) (u : List R) (s : Spins n) : Prop :=
  magnet.Drives u (fun _ => false) s

end Magnet

/-- Three spins with all couplings 2, and the local fields 3, 3 and −3. -/
def spinTriangle (R : Type) [OrderedField R] : Magnet R 3 where
  coupling i j := if i = j then 0 else 2
  field i := if i = 2 then -3 else 3

end AttnProof.Preisach
