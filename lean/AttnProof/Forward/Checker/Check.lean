import AttnProof.Forward.Checker.Layers

/-! # The checker: enclose every tensor of the forward pass, and compare the outputs -/
namespace AttnProof.Forward

/-- Advice on how to check. Bad advice can leave a claim undecided, and can do no more. -/
structure Advice where
  /-- The binary places to work with. -/
  bits : Nat
  /-- How many entries each operation makes. -/
  sizes : Array Nat
  /-- For each operation, the earlier ones whose tensors are not needed after it. -/
  spent : Array (List Nat)

def knownAt (made : Array Known) (k : Nat) : Known := made.getD k (.balls #[])

def step (advice : Advice) (made : Array Known) (operation : Operation) : Array Known :=
  let new := Enclose.operation advice.bits (advice.sizes.getD made.size 0) (knownAt made) operation
  (advice.spent.getD made.size []).foldl (·.setIfInBounds · (.balls #[])) (made.push new)

inductive Verdict | accepted | wrong | undecided
  deriving DecidableEq

namespace Output
variable (bits : Nat) (tolerance : Rat) (output : Output) (real : Nat → Ball)

/-- By how much entry `i` is nearer to its stated value than the tolerance asks. -/
def slack (i : Nat) : Ball :=
  let error := (real i).sub (.ofRat bits (output.values.getD i 0))
  (Ball.ofRat bits tolerance).sub (error.max error.neg)

/-- By how much the entry that is stated to be the largest of its row exceeds that in `column`. -/
def lead (pair : Nat × Nat) (column : Nat) : Ball :=
  (real (pair.1 * output.width + pair.2)).sub (real (pair.1 * output.width + column))

def confirmed : Bool :=
  output.values.size.all (fun i _ => (output.slack bits tolerance real i).nonnegative) &&
    output.largest.all fun pair => output.width.all fun column _ =>
      column = pair.2 || (output.lead real pair column).positive

def refuted : Bool :=
  output.values.size.any (fun i _ => (output.slack bits tolerance real i).neg.positive) ||
    output.largest.any fun pair => output.width.any fun column _ =>
      column ≠ pair.2 && (output.lead real pair column).neg.nonnegative

end Output

def judge (claim : Claim) (bits : Nat) (made : Array Known) : Verdict :=
  let real (output : Output) := (knownAt made output.operation).get bits
  if claim.outputs.all fun output => output.confirmed bits claim.tolerance (real output) then .accepted
  else if claim.outputs.any fun output => output.refuted bits claim.tolerance (real output) then .wrong
  else .undecided

def check (claim : Claim) (advice : Advice) : Verdict :=
  judge claim advice.bits (claim.network.foldl (step advice) #[])

end AttnProof.Forward
