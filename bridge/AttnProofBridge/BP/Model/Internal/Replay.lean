import AttnProofBridge.BP.Model.Internal.Prompt

/-!
# The gates that a plan needs, with the zeros folded away

Nothing here is proved: it serves to find a layout, which is checked, and to explain a refusal. A
node is a leaf or a gate, numbered in the order in which it was made. Node 0 is the leaf `zero`.
-/
namespace AttnProof.Check.Internal.Wiring
open BP

structure Compiled where
  leaves : Array BP.Source := #[.zero]
  gates : Array Gate := #[]
  /-- For each step, its axes and its nodes. -/
  tables : Array (Axes × Array Nat) := #[]

def NodeTable.ofArray (table : Axes × Array Nat) : NodeTable := ⟨table.1, (table.2.getD · 0)⟩

private def addLeaf (source : BP.Source) : StateM Compiled Nat :=
  modifyGet fun done => (done.leaves.size, { done with leaves := done.leaves.push source })

private def addGate (operation : Operation) (a b : Nat) : StateM Compiled Nat :=
  if a = 0 ∨ b = 0 then pure (if operation = .sum then a + b else 0) else
  modifyGet fun done =>
    (done.leaves.size + done.gates.size, { done with gates := done.gates.push (operation, a, b) })

/-- Neighbours are added round by round, and an odd one waits at the end. -/
private def addSum (term : Nat → Nat) (count first : Nat) : (rounds : Nat) → StateM Compiled Nat
  | 0 => pure (if first < count then term first else 0)
  | rounds + 1 => do
    let left ← addSum term count first rounds
    addGate .sum left (← addSum term count (first + 2 ^ rounds) rounds)

private def fill (axes : Axes) (entry : (Nat → Nat) → StateM Compiled Nat) :
    StateM Compiled (Axes × Array Nat) :=
  return (axes, (← (Array.range axes.volume).reverse.mapM (entry <| axes.state ·)).reverse)

private def replayPlan (graph : FactorGraph Rat) (plan : Plan) : StateM Compiled Unit := do
  let sizes := graph.sizes.toArray
  let indicators ← sizes.mapIdxM fun v states =>
    return ([(v, states)], ← (Array.range states).mapM (addLeaf <| .indicator v ·))
  let factors ← graph.factors.toArray.mapIdxM fun f factor =>
    return (factorAxes (sizes.getD · 0) factor.scope,
      ← factor.entries.toArray.mapIdxM fun i entry =>
        if entry = 0 then pure 0 else addLeaf (.entry f i))
  for step in plan.steps do
    let earlier i : StateM Compiled NodeTable := return .ofArray (← get).tables[i]!
    let table ← match step with
      | .factor f => pure factors[f]!
      | .evidence v => pure indicators[v]!
      | .multiply a b => do
        let (a, b) := (← earlier a, ← earlier b)
        fill (a.axes ++ b.axes.filter (· ∉ a.axes)) fun x => addGate .product (a.read x) (b.read x)
      | .sumOut a v => do
        let a ← earlier a
        let states := sizes.getD v 0
        fill (a.axes.filter (·.1 != v)) fun x =>
          addSum (fun state => a.read fun w => if w = v then state else x w) states 0
            (states.log2 + 1)
    modify fun done => { done with tables := done.tables.push table }

/-- The leaves are zero, an indicator for each state, then the entries that are not zero. There is
no result for a bad network or plan. -/
def compile (graph : FactorGraph Rat) (plan : Plan) : Option Compiled :=
  if validInput graph [] && validPlan graph plan then some ((replayPlan graph plan).run {}).2
  else none

end AttnProof.Check.Internal.Wiring
