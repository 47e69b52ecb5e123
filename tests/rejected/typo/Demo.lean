namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_grows {n : Nat} (_ : 0 < n) (h : n < dobule) : n < dobule := h

end Demo
