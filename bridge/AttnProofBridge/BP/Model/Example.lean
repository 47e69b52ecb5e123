import AttnProof.BP.Examples.Plan
import AttnProofBridge.BP.Model.Check
import AttnProofBridge.BP.Model.Internal.Matching

/-! # A model that is accepted, and some that are not -/
namespace AttnProof.Check.Examples.Model
open BP

/-- A cause and its effect. The second state of the cause rules out the first of the effect. -/
def graph : FactorGraph Rat := ⟨[2, 2], [⟨[0], [1/4, 3/4]⟩, ⟨[0, 1], [1/3, 2/3, 0, 1]⟩]⟩

def circuit : Circuit where
  leaves := [.zero, .indicator 0 0, .indicator 0 1, .indicator 1 0, .indicator 1 1,
    .entry 0 0, .entry 0 1, .entry 1 0, .entry 1 1, .entry 1 3]
  gates := [(.product, 5, 1), (.product, 6, 2), (.product, 7, 3), (.product, 8, 4),
    (.product, 9, 4), (.sum, 12, 13), (.product, 10, 15), (.product, 11, 14), (.product, 10, 12),
    (.product, 10, 13), (.product, 11, 14), (.sum, 19, 20), (.sum, 16, 17)]
  outputs := [[16, 17], [18, 21]]
  depth := 4

def claim : Check.Model where
  graph := graph
  weights := .constructed
  circuit := circuit
  total := 22
  logs := [0, 0, 0, 0, 0, -1.3863, -0.2877, -1.0986, -0.4055, 0]
  tolerance := 0.0001

open BP.Examples.Plan (plan)

open Internal.Wiring in
/-- Tokens 17 and 20 are the same gate, which two steps need. -/
def layoutOf (circuit : Circuit) : Layout :=
  Found.layout {
    codes := (circuit.leaves.map leafCode ++ circuit.gates.map gateCode).toArray
    depths := depths circuit
    tables := #[([(0, 2)], #[5, 6]), ([(1, 2), (0, 2)], #[7, 8, 0, 9]), ([(0, 2)], #[1, 2]),
      ([(1, 2)], #[3, 4]), ([(0, 2)], #[10, 11]), ([(1, 2), (0, 2)], #[12, 13, 0, 14]),
      ([(0, 2)], #[15, 14]), ([(0, 2)], #[16, 17]), ([(0, 2), (1, 2)], #[18, 0, 19, 20]),
      ([(1, 2)], #[18, 21]), ([], #[22])] }

theorem claim_valid : claim.Valid :=
  Model.check_sound (plan := plan) (layout := layoutOf circuit) (by decide +kernel)

def accepts (circuit : Circuit) : Bool :=
  { claim with circuit : Check.Model }.check plan (layoutOf circuit)

theorem wrong_pointer_refused :
    accepts { circuit with gates := circuit.gates.set 0 (.product, 5, 2) } = false := by
  decide +kernel

theorem wrong_sum_refused :
    accepts { circuit with gates := circuit.gates.set 5 (.sum, 12, 12) } = false := by
  decide +kernel

theorem false_layout_refused :
    { claim with circuit.gates := circuit.gates.set 0 (.product, 5, 2) : Check.Model }.check plan
      (layoutOf circuit) = false := by decide +kernel

theorem too_few_layers_refused : accepts { circuit with depth := 3 } = false := by decide +kernel

theorem rough_logs_refused :
    { claim with tolerance := 0.00001 : Check.Model }.check plan (layoutOf circuit) = false := by
  decide +kernel

end AttnProof.Check.Examples.Model
