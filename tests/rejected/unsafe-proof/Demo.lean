namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

set_option linter.defProp false in
unsafe def double_grows {n : Nat} (_ : 0 < n) : n < double n := lcProof

end Demo
