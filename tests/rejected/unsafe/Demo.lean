namespace Demo

unsafe def peek (n : Nat) : Nat := unsafeCast n

def hidden (n : Nat) : Nat := unsafe peek n

def double (n : Nat) : Nat := n + n + hidden n

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  unfold double
  omega

end Demo
