import AttnProof.BP.Spec.Circuit
import AttnProof.BP.Spec.Width

/-!
# The compiler, first half: bucket elimination as a tree of tables

Nothing here has to be trusted: `compiled_prompt_is_exact` says what comes out.
-/
namespace AttnProof.BP

/-- `first` and `second` together. It has no repeats if `second` has none. -/
def mergeScopes (first second : List Nat) : List Nat := first.foldr List.insert second

/-- A table that the prompt holds in its leaves. -/
inductive Piece
  | indicator (v : Nat)
  | factor (index : Nat) (scope : List Nat)

def Piece.scope : Piece → List Nat
  | .indicator v => [v]
  | .factor _ scope => mergeScopes scope []

/-- The leaf that holds the table's entry for `x`. -/
def Piece.source (sizes : List Nat) (x : Assignment) : Piece → Source
  | .indicator v => .indicator v (x.getD v 0)
  | .factor index scope => .entry index (entryIndex sizes scope x)

def allPieces (shape : GraphShape) : List Piece :=
  (List.range shape.1.length).map .indicator ++
    (List.range shape.2.length).map fun index => .factor index (shape.2.getD index [])

inductive TableTree
  | leaf (piece : Piece)
  | join (left right : TableTree)
  | sum (v : Nat) (tree : TableTree)

namespace TableTree

def scope : TableTree → List Nat
  | leaf piece => piece.scope
  | join left right => mergeScopes left.scope right.scope
  | sum v tree => tree.scope.filter (· ≠ v)

/-- The product of one or more tables, as a balanced tree. -/
def joinAll (trees : List TableTree) : TableTree :=
  if trees.length ≤ 1 then trees.headD (leaf (.indicator 0))
  else join (joinAll (trees.take (trees.length / 2))) (joinAll (trees.drop (trees.length / 2)))
termination_by trees.length
decreasing_by all_goals simp only [List.length_take, List.length_drop]; omega

/-- Multiply the tables that mention `v`, and sum it out. -/
def eliminate (pool : List TableTree) (v : Nat) : List TableTree :=
  sum v (joinAll (pool.filter (v ∈ ·.scope))) :: pool.filter (v ∉ ·.scope)

def ofOrder (shape : GraphShape) (order : List Nat) : TableTree :=
  joinAll (order.foldl eliminate ((allPieces shape).map leaf))

end TableTree
end AttnProof.BP
