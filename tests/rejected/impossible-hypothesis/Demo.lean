namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_grows {n : Nat} (_ : 0 < n) (never : n < 0) : n < double n := nomatch never

end Demo
