namespace Demo

opaque hidden : Nat → Nat

def double (n : Nat) : Nat := n + n + hidden n

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  unfold double
  omega

end Demo
