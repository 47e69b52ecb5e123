import AttnProofBridge.Core.Read.Node
import AttnProofBridge.Core.Source

/-! # What the executable needs of a kind of certificate -/
namespace AttnProof

/-- A certificate that has been read. Each command runs only the parts that it needs. -/
structure Certificate where
  /-- A reason to refuse that lies outside the theorem. It is heard first. -/
  objection : Option String
  /-- The proved checker. Nothing else leads to acceptance. -/
  check : Unit → Bool
  summary : Unit → String
  fault : Unit → Option String
  /-- Defines `claim`, and returns the arguments of `soundness` that come before the check. -/
  source : Unit → Source String
  /-- Why the kernel cannot be asked to check this certificate, if it cannot. `kernel` then answers
  with the verdict "malformed". -/
  beyondKernel : Option String := none

/-- A reason for `beyondKernel`, if `size` is over `limit`. -/
def overLimit (subject : String) (size : Nat) (units : String) (limit : Nat) : Option String :=
  if size ≤ limit then none else
  s!"{subject} has {size} {units}, and beyond {limit} this kind is checked by the compiled \
    checker only"

structure Kind where
  format : String
  version : Nat
  /-- The theorem that says what acceptance means. -/
  soundness : Lean.Name
  /-- The module that holds it. -/
  module : Lean.Name
  /-- Proves that the checker returns true. -/
  tactic : String := "decide +kernel"
  /-- An error here means that the file is malformed. -/
  read : Read.Node → Except String Certificate

end AttnProof
