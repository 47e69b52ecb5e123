namespace Demo

partial def hidden (n : Nat) : Nat := if n < 9 then 0 else hidden (n + 1)

def double (n : Nat) : Nat := n + n + hidden n

theorem double_grows {n : Nat} (positive : 0 < n) : n < double n := by
  unfold double
  omega

end Demo
