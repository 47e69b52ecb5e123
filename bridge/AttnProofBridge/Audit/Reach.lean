import Lean

/-! # What a declaration depends on, found by walking its terms -/
namespace AttnProof.Audit
open Lean

/-- The module of a declaration, unless it came with the toolchain. -/
def projectModule? (env : Environment) (name : Name) : Option Name := do
  let module := env.header.modules[(← env.getModuleIdxFor? name).toNat]!.module
  guard (module.getRoot ∉ [`Init, `Std, `Lean])
  return module

/-- Every declaration of the project. -/
def projectDeclarations (env : Environment) : Array Name :=
  env.header.moduleData.flatMap fun data =>
    if data.constNames[0]?.any (projectModule? env · |>.isSome) then data.constNames else #[]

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

end AttnProof.Audit
