import AttnProofBridge.Audit.Canonical
import AttnProofBridge.Audit.Faults
import AttnProofBridge.Audit.Statement

/-! # The audit's findings, as JSON. Python turns them into statuses and fingerprints. -/
namespace AttnProof.Audit
open Lean Meta

abbrev Graph := Std.HashMap Name (Array Name)

def sortedNames (names : Array Name) : Json :=
  toJson ((names.map toString).qsort (· < ·)).toList.eraseReps

/-- `dependents` holds, for each axiom and each faulty declaration, all that rest on it. -/
def describeTheorem (info : TheoremVal) (graph users : Graph) (faults : Array Fault)
    (dependents : Array (Name × Graph)) (cited : Array Name) : MetaM Json := do
  let env ← getEnv
  let arity ← assumptionArity info.type
  let faulty (name : Name) := dependents.any fun (cause, resting) =>
    resting.contains name && faults.any (·.declaration == cause)
  let witnesses := (users.getD info.name #[]).filter fun user => !faulty user &&
    (projectModule? env user).any (`Examples ∈ ·.components) && match env.find? user with
      | some (.thmInfo witness) => appliesConcretely info.name arity witness.value
      | _ => false
  let settles ← settles? info.type
  let reached := explore #[info.name] fun name =>
    (graph.getD name #[]).filter (projectModule? env · |>.isSome)
  return json% {
    statement: $((← PrettyPrinter.ppSignature info.name).fmt.pretty 96),
    rests_on: $(sortedNames (dependents.filter (·.2.contains info.name) |>.map (·.1))),
    modules: $(sortedNames (reached.keysArray.filterMap (projectModule? env))),
    builds_on: $(sortedNames (cited.filter fun name => name != info.name && reached.contains name)),
    needs_witness: $(decide (0 < arity)),
    witnesses: $(sortedNames witnesses),
    proves: $(settles.filter (·.2) |>.map (·.1)),
    refutes: $(settles.filter (!·.2) |>.map (·.1)) }

/-- Each of `roots` and every project declaration that its meaning reaches. -/
def describeMeanings (roots : Array Name) : MetaM Json := do
  let env ← getEnv
  let mut seen : NameSet := {}
  let mut described := #[]
  let mut pending := roots
  while let some name := pending.back? do
    pending := pending.pop
    unless seen.contains name do
      seen := seen.insert name
      let (text, uses) ← canonical name
      pending := pending ++ uses
      let written := !(← isProjectionFn name) && !(← getConstInfo name).isCtor
      let range := (declRangeExt.find? env name).filter fun _ => written
      described := described.push (toString name, json% {
        name: $(privateToUserName name), module: $(projectModule? env name),
        lines: $(range.map fun found => [found.range.pos.line, found.range.endPos.line]),
        canonical: $text, uses: $(sortedNames uses) })
  return Json.mkObj described.toList

def report (cited : Array Name) : MetaM Json := do
  let env ← getEnv
  let project := projectDeclarations env
  let graph := explore project (mentions env)
  let users := reversed graph
  let axioms := graph.keysArray.filter (env.find? · matches some (.axiomInfo _))
  let faults ← findFaults project axioms
  let dependents := (axioms ++ faults.map (·.declaration)).toList.eraseDups.toArray.map fun name =>
    (name, explore #[name] (users.getD · #[]))
  let theorems := cited.filterMap fun name => do
    let .thmInfo info ← env.find? name | none
    (projectModule? env name).map fun _ => info
  let described ← theorems.mapM fun info => do
    return (toString info.name, ← describeTheorem info graph users faults dependents cited)
  let describeFault (fault : Fault) : Json :=
    let direct := (users.getD fault.declaration #[]).filter (projectModule? env · |>.isSome)
    json% { declaration: $(fault.declaration), cause: $(fault.cause), anywhere: $(fault.anywhere),
            users: $(sortedNames direct) }
  return json% {
    axioms: $(sortedNames axioms),
    declaring: $(sortedNames (project.filterMap (projectModule? env))),
    faults: $(faults.map describeFault),
    theorems: $(Json.mkObj described.toList),
    meanings: $(← describeMeanings (theorems.map (·.name))) }

/-- Read a JSON list of theorem names from one file, and write the report to another. -/
def run (request output : System.FilePath) : MetaM Unit := do
  let names : Array String ← IO.ofExcept (Json.parse (← IO.FS.readFile request) >>= fromJson?)
  let found ← report (names.map String.toName)
  IO.FS.writeFile output found.compress

end AttnProof.Audit
