import AttnProofBridge.BP.Inference.Internal.Hints
import AttnProofBridge.BP.Model.Internal.Matching

/-!
# Finding the hints

Nothing here is proved: the checker confirms the hints that it is given.
-/
namespace AttnProof.Check.Internal
open BP Wiring

/-- The growth of every token, if the gates point back. -/
def growthsOf (circuit : Circuit) : Array Nat :=
  circuit.gates.foldl (init := .replicate circuit.leaves.length 1) fun done (operation, a, b) =>
    done.push (operation.grow (done.getD a 0) (done.getD b 0))

def Hints.of (circuit : Circuit) (numbers : List (LogNumber Rat)) (gap : Rat) (total : Nat)
    (plan : Plan) (layout : Layout) : Hints :=
  let growths := growthsOf circuit
  { circuit, numbers, gap, total, plan, layout
    growths := (growths.getD · 0), growth := growths.foldl max 0 }

end AttnProof.Check.Internal
