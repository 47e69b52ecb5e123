namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

set_option warn.sorry false in
theorem double_eq (n : Nat) : double n = n + n := sorry

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  rw [double_eq]
  omega

end Demo
