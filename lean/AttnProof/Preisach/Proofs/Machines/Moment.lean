import AttnProof.Preisach.Spec.Machines.Weights

/-! # The run of a two-stack machine in half steps, one for each token -/
namespace AttnProof.Preisach.Machines

variable {R : Type} [OrderedField R] {n k : Nat}

/-- At rest in `stacks`, or halfway through the step from them. -/
structure Moment (n k : Nat) where
  stacks : Stacks n k
  halfway : Bool

namespace StackMachine
variable (M : StackMachine n k)

def tick : Moment n k → Moment n k
  | ⟨c, false⟩ => ⟨c, true⟩
  | ⟨c, true⟩ => ⟨M.step c, false⟩

/-- The stacks in the relays. A step changes them in its first half. -/
def stored : Moment n k → Stacks n k
  | ⟨c, false⟩ => c
  | ⟨c, true⟩ => M.step c

def slots (R : Type) [OrderedField R] : Moment n k → Slots R
  | ⟨c, false⟩ => resting c.state (scale k c.left.length) (scale k c.right.length)
  | ⟨c, true⟩ =>
    M.act c.state c.left.head? c.right.head? (scale k c.left.length) (scale k c.right.length)

def moment (start : Fin n) (word : List (Fin k)) (t : Nat) : Moment n k :=
  ⟨M.run start word (t / 2), t % 2 = 1⟩

variable (start : Fin n) (word : List (Fin k)) (t : Nat)

theorem moment_even : M.moment start word (2 * t) = ⟨M.run start word t, false⟩ := by
  simp [moment]

theorem moment_odd : M.moment start word (2 * t + 1) = ⟨M.run start word t, true⟩ := by
  simp [moment, Nat.mul_add_div]

private theorem even_or_odd : ∃ s, t = 2 * s ∨ t = 2 * s + 1 := ⟨t / 2, by omega⟩

theorem moment_succ : M.moment start word (t + 1) = M.tick (M.moment start word t) := by
  obtain ⟨s, rfl | rfl⟩ := even_or_odd t
  · rw [moment_odd, moment_even, tick]
  · rw [moment_odd]
    exact M.moment_even start word (s + 1)

theorem stored_moment : M.stored (M.moment start word t) = M.run start word ((t + 1) / 2) := by
  obtain ⟨s, rfl | rfl⟩ := even_or_odd t
  · rw [moment_even, show (2 * s + 1) / 2 = s by omega, stored]
  · rw [moment_odd, show (2 * s + 1 + 1) / 2 = s + 1 by omega, stored, run]

theorem step_eq (c : Stacks n k) :
    M.step c =
      let action := (M.rule c.state c.left.head? c.right.head?).getD (c.state, .keep, .keep)
      ⟨action.1, action.2.1.apply c.left, action.2.2.apply c.right⟩ := by
  rw [step]
  cases M.rule c.state c.left.head? c.right.head? <;> rfl

theorem depth_le : (M.run start word t).left.length ≤ word.length + t ∧
    (M.run start word t).right.length ≤ word.length + t := by
  have grows (op : Op k) (σ : List (Fin k)) : (op.apply σ).length ≤ σ.length + 1 := by
    cases op <;> simp [Op.apply]; omega
  induction t with
  | zero => exact ⟨Nat.zero_le _, Nat.le_refl _⟩
  | succ t ih =>
    rw [run, step_eq]
    exact ⟨Nat.le_trans (grows ..) (Nat.succ_le_succ ih.1),
      Nat.le_trans (grows ..) (Nat.succ_le_succ ih.2)⟩

end StackMachine
end AttnProof.Preisach.Machines
