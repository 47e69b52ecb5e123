namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

axiom double_eq (n : Nat) : double n = n + n

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  rw [double_eq]
  omega

end Demo
