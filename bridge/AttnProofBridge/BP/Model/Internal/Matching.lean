import AttnProofBridge.BP.Model.Internal.Replay
import Std.Data.HashMap.Basic

/-!
# Finding the compiled gates in a prompt

Nothing here is proved: the checker confirms the layout that it is given.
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
  for (operation, a, b) in compiled.gates do
    let mut found := none
    let tokenOf node := if node < leaves then some node else tokens.getD (node - leaves) none
    if let (some a, some b) := (tokenOf a, tokenOf b) then
      if let some (token :: later) := unused[(operation.ctorIdx, a, b)]? then
        unused := unused.insert (operation.ctorIdx, a, b) later
        found := some token
      else missing := missing.push (operation, a, b)
    tokens := tokens.push found
  return ⟨tokens, missing⟩

/-- The data of a `Layout`. -/
structure Found where
  codes : Array (Nat × Nat × Nat) := #[]
  depths : Array Nat := #[]
  tables : Array (Axes × Array Nat) := #[]
  /-- The prompt has the leaves and the gates that the plan needs, and no others. -/
  exact : Bool := false

def Found.layout (found : Found) : Layout where
  size := found.codes.size
  kind i := (found.codes.getD i default).1
  left i := (found.codes.getD i default).2.1
  right i := (found.codes.getD i default).2.2
  depth i := found.depths.getD i 0
  table i := .ofArray (found.tables.getD i default)

/-- The depth of every token, if the gates point back. -/
def depths (circuit : Circuit) : Array Nat :=
  circuit.gates.foldl (init := .replicate circuit.leaves.length 0) fun done (_, a, b) =>
    done.push (max (done.getD a 0) (done.getD b 0) + 1)

def findLayout (graph : FactorGraph Rat) (circuit : Circuit) (plan : Plan) : Found :=
  (compile graph plan).elim {} fun compiled =>
    let tokens := (Matching.find circuit compiled).tokens
    let leaves := compiled.leaves.size
    let tokenOf node := if node < leaves then node else (tokens.getD (node - leaves) none).getD 0
    { codes := (circuit.leaves.map leafCode ++ circuit.gates.map gateCode).toArray
      depths := depths circuit
      tables := compiled.tables.map fun (axes, nodes) => (axes, nodes.map tokenOf)
      exact := circuit.leaves == compiled.leaves.toList && tokens.all Option.isSome &&
        tokens.size == circuit.gates.length }

end AttnProof.Check.Internal.Wiring
