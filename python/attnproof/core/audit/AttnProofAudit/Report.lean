import AttnProofAudit.Canonical
import AttnProofAudit.Faults
import AttnProofAudit.Statement

/-! # The audit's findings, as JSON. Python turns them into statuses and fingerprints. -/
namespace AttnProofAudit
open Lean Meta

abbrev Graph := Std.HashMap Name (Array Name)

def sortedNames {α : Type} [ToString α] (names : Array α) : Json :=
  toJson ((names.map toString).qsort (· < ·)).toList.eraseReps

/-- Whether a person wrote it, and not Lean. -/
def isWritten (name : Name) : MetaM Bool := do
  return (declRangeExt.find? (← getEnv) name).isSome && !(← isProjectionFn name) &&
    !(← getConstInfo name).isCtor

def holdsExamples (module : Name) : Bool := module.components.any (· ∈ [`Example, `Examples])

/-- An object from each name to the module that declares it. -/
def withModules (project : Project) (names : Array Name) : Json :=
  Json.mkObj (names.toList.map fun name => (toString name, toJson (project.spelledModule? name)))

/-- `dependents` holds, for each axiom and each faulty declaration, all that rest on it. -/
def describeTheorem (project : Project) (info : TheoremVal) (graph users : Graph)
    (faults : Array Fault) (dependents : Array (Name × Graph)) (cited : Array Name) :
    MetaM Json := do
  let env ← getEnv
  let arity ← assumptionArity info.type
  let faulty (name : Name) := dependents.any fun (cause, resting) =>
    resting.contains name && faults.any (·.declaration == cause)
  let witnesses := (users.getD info.name #[]).filter fun user => !faulty user &&
    (project.module? user).any holdsExamples && match env.find? user with
      | some (.thmInfo witness) => appliesConcretely info.name arity witness.value
      | _ => false
  let settles ← settles? info.type
  let reached := explore #[info.name] fun name => (graph.getD name #[]).filter project.declares
  let lemmas ← reached.keysArray.filterM fun name => do
    return name != info.name && env.find? name matches some (.thmInfo _) && (← isWritten name)
  return json% {
    statement: $((← PrettyPrinter.ppSignature info.name).fmt.pretty 96),
    rests_on: $(sortedNames (dependents.filter (·.2.contains info.name) |>.map (·.1))),
    modules: $(sortedNames (reached.keysArray.filterMap project.spelledModule?)),
    builds_on: $(sortedNames (cited.filter fun name => name != info.name && reached.contains name)),
    needs_witness: $(decide (0 < arity)),
    witnesses: $(withModules project witnesses),
    lemmas: $(withModules project lemmas),
    proves: $(settles.filter (·.2) |>.map (·.1)),
    refutes: $(settles.filter (!·.2) |>.map (·.1)) }

/-- Each of `roots` and every project declaration that its meaning reaches. -/
def describeMeanings (project : Project) (roots : Array Name) : MetaM Json := do
  let env ← getEnv
  let mut seen : NameSet := {}
  let mut described := #[]
  let mut pending := roots
  while let some name := pending.back? do
    pending := pending.pop
    unless seen.contains name do
      seen := seen.insert name
      let (text, uses) ← canonical project name
      pending := pending ++ uses
      let written ← isWritten name
      let range := (declRangeExt.find? env name).filter fun _ => written
      described := described.push (toString name, json% {
        name: $(privateToUserName name), module: $(project.spelledModule? name),
        lines: $(range.map fun found => [found.range.pos.line, found.range.endPos.line]),
        canonical: $text, uses: $(sortedNames uses) })
  return Json.mkObj described.toList

def report (project : Project) (cited : Array Name) : MetaM Json := do
  let env ← getEnv
  let graph := explore project.declarations (mentions env)
  let users := reversed graph
  let axioms := graph.keysArray.filter (env.find? · matches some (.axiomInfo _))
  let faults ← findFaults project axioms
  let dependents := (axioms ++ faults.map (·.declaration)).toList.eraseDups.toArray.map fun name =>
    (name, explore #[name] (users.getD · #[]))
  let theorems := cited.filterMap fun name => do
    let .thmInfo info ← env.find? name | none
    (project.module? name).map fun _ => info
  let described ← theorems.mapM fun info => do
    return (toString info.name, ← describeTheorem project info graph users faults dependents cited)
  let describeFault (fault : Fault) : Json :=
    let (own, others) := (users.getD fault.declaration #[]).partition project.declares
    json% { declaration: $(fault.declaration), cause: $(fault.cause), anywhere: $(fault.anywhere),
            users: $(sortedNames ((if own.isEmpty then others else own).map privateToUserName)) }
  let modules := env.header.modules.map (·.module)
  return json% {
    axioms: $(sortedNames axioms),
    imported: $(sortedNames (modules.filterMap project.modules.find?)),
    foreign: $(sortedNames (modules.filter (!project.modules.contains ·))),
    declaring: $(sortedNames (project.declarations.filterMap project.spelledModule?)),
    faults: $(faults.map describeFault),
    theorems: $(Json.mkObj described.toList),
    meanings: $(← describeMeanings project (theorems.map (·.name))) }

structure Request where
  modules : Array String
  theorems : Array String
  /-- Empty if the project keeps to none. -/
  ownNamespace : String
  deriving FromJson

/-- Read a `Request` as JSON from one file, and write the report to another. -/
def run (input output : System.FilePath) : MetaM Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile input) >>= fromJson?)
  let project : Project := {
    env := ← getEnv
    modules := request.modules.foldl (fun known module => known.insert module.toName module) {}
    namespace? := if request.ownNamespace.isEmpty then none else some request.ownNamespace.toName }
  IO.FS.writeFile output (← report project (request.theorems.map String.toName)).compress

end AttnProofAudit
