namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := sorry

end Demo
