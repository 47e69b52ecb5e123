import AttnProofBridge.Check.Internal.Model.Prompt
import Std.Data.HashMap.Basic

/-!
# Finding the compiled gates in a prompt

Nothing here is proved: the checker confirms the order that it is given.
-/
namespace AttnProof.Check.Internal.Wiring
open BP

structure Matching where
  /-- The token of each compiled gate, oldest first. -/
  tokens : Array (Option Nat) := #[]
  /-- The gates that the prompt lacks although it has their operands, as it should hold them. -/
  missing : Array Gate := #[]

/-- Each token serves once. Where a gate is needed several times, its copies serve in turn. -/
def Matching.find (circuit : Circuit) (compiled : Compiled) : Matching := Id.run do
  let leaves := circuit.leaves.length
  let mut unused : Std.HashMap (Nat × Nat × Nat) (List Nat) := ∅
  for ((operation, a, b), token) in (circuit.gates.zipIdx leaves).reverse do
    unused := unused.alter (operation.ctorIdx, a, b) fun later => token :: later.getD []
  let mut tokens : Array (Option Nat) := #[]
  let mut missing : Array Gate := #[]
  for (_, operation, a, b) in compiled.gates.newestFirst.reverse do
    let mut found := none
    let tokenOf node := if node < leaves then some node else tokens.getD (node - leaves) none
    if let (some a, some b) := (tokenOf a, tokenOf b) then
      if let some (token :: later) := unused[(operation.ctorIdx, a, b)]? then
        unused := unused.insert (operation.ctorIdx, a, b) later
        found := some token
      else missing := missing.push (operation, a, b)
    tokens := tokens.push found
  return ⟨tokens, missing⟩

/-- The hint for `Model.check`. -/
def findOrder (graph : FactorGraph Rat) (circuit : Circuit) (plan : Plan) : List Nat :=
  ((compile graph plan).map fun compiled =>
    (Matching.find circuit compiled).tokens.toList.map (·.getD 0)).getD []

end AttnProof.Check.Internal.Wiring
