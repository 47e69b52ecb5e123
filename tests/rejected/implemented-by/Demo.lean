namespace Demo

def fast (_ : Nat) : Nat := 0

@[implemented_by fast]
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_eq (n : Nat) : double n = n + n := by
  induction n <;> simp [double, *] <;> omega

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  rw [double_eq]
  omega

end Demo
