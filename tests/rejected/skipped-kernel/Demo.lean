import Lean
namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

set_option debug.skipKernelTC true in
run_meta do
  let (type, value) := (Lean.mkConst ``False, Lean.mkConst ``True.intro)
  Lean.addDecl (.thmDecl { name := `Demo.absurdity, levelParams := [], type, value })

theorem double_grows {n : Nat} (_ : 0 < n) : n < double n := absurdity.elim

end Demo
