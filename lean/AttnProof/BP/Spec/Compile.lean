import AttnProof.BP.Spec.Build
import AttnProof.BP.Spec.TableTree

/-!
# The compiler, second half: a pass up the tree of tables and a pass down

On the way up each node gets the table of its subtree. On the way down it gets the table of all
that lies outside it. At the indicator of a variable, the product of the two is its marginal.
-/
namespace AttnProof.BP
open Build

/-- From the table outside a subtree, or none at the root, to the outputs of its variables. -/
abbrev Descent := Option TokenTable → Build (List (Nat × (Nat → Ref)))

def Piece.descent (sizes : List Nat) (table : TokenTable) : Piece → Descent
  | .factor .., _ => pure []
  | .indicator v, outside => do
    let outputs ← forStates (fun state => times outside table ((firstAssignment sizes).set v state))
      (sizes.getD v 0)
    pure [(v, outputs)]

/-- Outside a child lie its sibling and all that is outside their parent. -/
def descendInto (sizes parent child : List Nat) (sibling : TokenTable) (descent : Descent) :
    Descent := fun outside => do
  let table ← sumOut sizes child (parent.filter (· ∉ child)) (times outside sibling)
  descent (some table)

/-- The pass up. It returns the tree's table, and the pass down, which has yet to run. -/
def TableTree.ascend (sizes : List Nat) (leaves : List Source) :
    TableTree → Build (TokenTable × Descent)
  | leaf piece => do
    let table ← tabulate sizes (fun x => pure ⟨leaves.idxOf (piece.source sizes x), 0⟩) piece.scope
      (firstAssignment sizes)
    pure (table, piece.descent sizes table)
  | sum v tree => do
    let below ← tree.ascend sizes leaves
    let table ← sumOut sizes (sum v tree).scope [v] fun x => pure (below.1 x)
    pure (table, below.2)
  | join left right => do
    let first ← left.ascend sizes leaves
    let second ← right.ascend sizes leaves
    let scope := (join left right).scope
    let table ← tabulate sizes (times (some first.1) second.1) scope (firstAssignment sizes)
    pure (table, fun outside => do
      let ofLeft ← descendInto sizes scope left.scope second.1 first.2 outside
      let ofRight ← descendInto sizes scope right.scope first.1 second.2 outside
      pure (ofLeft ++ ofRight))

/-- Both passes. They return the total, and for each variable the output of each state. -/
def TableTree.passes (sizes : List Nat) (leaves : List Source) (tree : TableTree) :
    Build (Ref × List (List Ref)) := do
  let root ← tree.ascend sizes leaves
  let outputs ← root.2 none
  pure (root.1 (firstAssignment sizes), (List.range sizes.length).map fun v =>
    (List.range (sizes.getD v 0)).map ((outputs.lookup v).getD default))

/-- Zero, an indicator for each state, and each table entry that some assignment reaches. -/
def allLeaves (shape : GraphShape) : List Source :=
  .zero :: (allPieces shape).flatMap fun piece =>
    (variations shape.1 piece.scope (firstAssignment shape.1)).map (piece.source shape.1)

structure Compiled where
  circuit : Circuit
  /-- The token that holds the mass of the evidence. -/
  total : Nat

/-- The circuit for all the marginals of any graph of this shape, eliminating in this order. -/
def compile (shape : GraphShape) (order : List Nat) : Compiled :=
  let leaves := allLeaves shape
  let ((total, outputs), gates) :=
    ((TableTree.ofOrder shape order).passes shape.1 leaves).run leaves.length #[]
  { circuit :=
      { leaves, gates := gates.toList, outputs := outputs.map (·.map (·.token))
        depth := ((total :: outputs.flatten).map (·.depth)).max?.getD 0 }
    total := total.token }

end AttnProof.BP
