import Lean

/-! # What a declaration depends on, found by walking its terms -/
namespace AttnProofAudit
open Lean

/-- What is audited. All else that it imports is a dependency, which is only walked for axioms. -/
structure Project where
  env : Environment
  /-- Each with its name as the request spells it, which Lean might print with other quotes. -/
  modules : NameMap String
  /-- If there is one, the project must keep to it, so that others can import it safely. -/
  namespace? : Option Name

/-- The module of a declaration, if it is one of the project's. -/
def Project.module? (project : Project) (name : Name) : Option Name := do
  let module := project.env.header.modules[(← project.env.getModuleIdxFor? name).toNat]!.module
  guard (project.modules.contains module)
  return module

def Project.spelledModule? (project : Project) (name : Name) : Option String :=
  project.module? name >>= project.modules.find?

def Project.declares (project : Project) (name : Name) : Bool := (project.module? name).isSome

/-- The places of the project's modules among those that are imported. -/
def Project.imported (project : Project) : Array Nat :=
  (Array.range project.env.header.modules.size).filter fun index =>
    project.modules.contains project.env.header.modules[index]!.module

def Project.declarations (project : Project) : Array Name :=
  project.imported.flatMap (project.env.header.moduleData[·]!.constNames)

/-- The constants that the type or the value of `name` mentions. `collectAxioms` will not do,
because it trusts what imported modules say of themselves. -/
def mentions (env : Environment) (name : Name) : Array Name :=
  match env.find? name with
  | none => #[]
  | some info =>
    let inValue := (info.value? (allowOpaque := true)).elim #[] Expr.getUsedConstants
    let constructors := if let .inductInfo type := info then type.ctors.toArray else #[]
    info.type.getUsedConstants ++ inValue ++ constructors

/-- All that can be reached from `roots`, with the neighbours of each. -/
def explore (roots : Array Name) (neighbours : Name → Array Name) :
    Std.HashMap Name (Array Name) := Id.run do
  let mut graph := {}
  let mut pending := roots
  while let some name := pending.back? do
    pending := pending.pop
    unless graph.contains name do
      let next := neighbours name
      graph := graph.insert name next
      pending := pending ++ next
  return graph

/-- For each constant, those that mention it. -/
def reversed (graph : Std.HashMap Name (Array Name)) : Std.HashMap Name (Array Name) :=
  graph.fold (init := {}) fun users user used =>
    used.foldl (init := users) fun users name =>
      users.alter name fun old => (old.getD #[]).push user

end AttnProofAudit
