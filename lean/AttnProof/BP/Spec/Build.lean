import AttnProof.BP.Spec.Circuit

/-! # Writing gates, and whole tables of them -/
namespace AttnProof.BP

/-- A token, and the number of passes after which it holds its number. -/
structure Ref where
  token : Nat
  depth : Nat
  deriving Inhabited

/-- A program that, given the number of leaves, appends gates and returns something. -/
structure Build (α : Type) where
  run : Nat → Array (Operation × Nat × Nat) → α × Array (Operation × Nat × Nat)
  appends : ∀ leaves gates, gates.toList <+: (run leaves gates).2.toList

instance : Monad Build where
  pure result := ⟨fun _ gates => (result, gates), fun _ _ => List.prefix_rfl⟩
  bind first next :=
    ⟨fun leaves gates =>
      let (result, gates) := first.run leaves gates
      (next result).run leaves gates,
    fun _ _ => (first.appends _ _).trans ((next _).appends _ _)⟩

/-- For each assignment, the token that holds the table's entry. -/
abbrev TokenTable := Assignment → Ref

/-- The assignment that puts every variable in its first state. -/
def firstAssignment (sizes : List Nat) : Assignment := List.replicate sizes.length 0

/-- `x` with the listed variables in each of their joint states. -/
def variations (sizes : List Nat) : List Nat → Assignment → List Assignment
  | [], x => [x]
  | v :: rest, x =>
    (List.range (sizes.getD v 0)).flatMap fun state => variations sizes rest (x.set v state)

namespace Build

def gate (operation : Operation) (left right : Ref) : Build Ref :=
  ⟨fun leaves gates => (⟨leaves + gates.size, max left.depth right.depth + 1⟩,
    gates.push (operation, left.token, right.token)), fun _ _ => by simp⟩

/-- A balanced sum. Token 0 is the leaf that holds zero. -/
def sumAll {α : Type} (term : α → Build Ref) (items : List α) : Build Ref :=
  if items.length ≤ 1 then (items.head?.map term).getD (pure ⟨0, 0⟩)
  else do
    let left ← sumAll term (items.take (items.length / 2))
    let right ← sumAll term (items.drop (items.length / 2))
    gate .sum left right
termination_by items.length
decreasing_by all_goals simp only [List.length_take, List.length_drop]; omega

/-- Run `body` on each number below `count`, and remember what it returned. -/
def forStates {α : Type} [Inhabited α] (body : Nat → Build α) : (count : Nat) → Build (Nat → α)
  | 0 => pure fun _ => default
  | count + 1 => do
    let earlier ← forStates body count
    let last ← body count
    pure fun state => if state = count then last else earlier state

/-- Run `body` once for each joint state of the listed variables. -/
def tabulate (sizes : List Nat) (body : Assignment → Build Ref) :
    List Nat → Assignment → Build TokenTable
  | [], x => do
    let entry ← body x
    pure fun _ => entry
  | v :: rest, x => do
    let rows ← forStates (fun state => tabulate sizes body rest (x.set v state)) (sizes.getD v 0)
    pure fun y => rows (y.getD v 0) y

/-- The table over `keep` of the sums of `term` over `drop`. -/
def sumOut (sizes keep drop : List Nat) (term : Assignment → Build Ref) : Build TokenTable :=
  tabulate sizes (fun x => sumAll term (variations sizes drop x)) keep (firstAssignment sizes)

/-- An entry of the product of two tables, of which the first may be absent. -/
def times (first : Option TokenTable) (second : TokenTable) (x : Assignment) : Build Ref :=
  match first with
  | none => pure (second x)
  | some first => gate .product (first x) (second x)

end Build
end AttnProof.BP
