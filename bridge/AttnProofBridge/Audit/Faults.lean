import AttnProofBridge.Audit.Reach

/-! # Declarations that would let `lake build` pass and prove nothing -/
namespace AttnProof.Audit
open Lean

structure Fault where
  declaration : Name
  cause : String
  /-- Whether it is refused wherever it stands, and not only under a claim or a checker. -/
  anywhere : Bool := true

def allowedAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

def axiomFault? (name : Name) : Option Fault :=
  if name ∈ allowedAxioms then none
  else if name == ``sorryAx then some { declaration := name, cause := "uses `sorry`" }
  else some { declaration := name, cause := s!"rests on the axiom `{name}`" }

/-- These make compiled code differ from the proved definition while the axioms stay clean. -/
def compilerFaults (env : Environment) (name : Name) : Array Fault :=
  let attributes := #[("implemented_by", (Compiler.getImplementedBy? env name).isSome),
    ("extern", isExtern env name)]
  -- Lean itself implements a `partial` definition so, and that has a fault of its own.
  if env.find? name matches some (.opaqueInfo _) && !isExtern env name then #[]
  else attributes.filter (·.2) |>.map fun (kind, _) =>
    { declaration := name, cause := s!"`{name}` is compiled from other code, by `{kind}`" }

/-- A `csimp` lemma of the project, charged to the function that it replaces. -/
def replacementFaults (env : Environment) : Array Fault :=
  (Array.range env.header.modules.size).flatMap fun module =>
    (Compiler.CSimp.ext.ext.getModuleEntries env module).filterMap fun stored =>
      let entry := match stored with | .global entry | .scoped _ entry => entry
      (projectModule? env entry.thmName).map fun _ =>
        { declaration := entry.fromDeclName
          cause := s!"`{entry.fromDeclName}` is compiled from other code, by the `csimp` lemma \
            `{entry.thmName}`" }

def hiddenBodyFault? (info : ConstantInfo) : Option Fault :=
  let fault kind := some { declaration := info.name, cause := s!"`{info.name}` is {kind}",
                           anywhere := false }
  if info.isUnsafe then fault "`unsafe`"
  else if info.isPartial || info matches .opaqueInfo _ then fault "`partial` or `opaque`"
  else none

/-- What would collide with another library that imports this one. -/
def intrusionFault? (info : ConstantInfo) : CoreM (Option Fault) := do
  let env ← getEnv
  let name := info.name
  let written := (declRangeExt.find? env name).isSome && !isPrivateName name
  if written && name.getRoot != `AttnProof && name != `main && !name.isInternalDetail then
    return some { declaration := name, cause := s!"`{name}` is outside the namespace `AttnProof`" }
  return none

/-- Global instances whose type mentions nothing of ours. -/
def instanceFaults (env : Environment) : Array Fault :=
  (Array.range env.header.modules.size).flatMap fun module =>
    if env.header.modules[module]!.module.getRoot ∈ [`Init, `Std, `Lean] then #[]
    else (Meta.instanceExtension.ext.getModuleEntries env module).filterMap fun stored => do
      let .global entry := stored | none
      let info ← env.find? (← entry.globalName?)
      guard (info.type.getUsedConstants.all (projectModule? env · |>.isNone))
      return { declaration := info.name
               cause := s!"`{info.name}` is a global instance on a core type" }

/-- The faults of the project's declarations, and of the axioms that they reach. -/
def findFaults (project axioms : Array Name) : CoreM (Array Fault) := do
  let env ← getEnv
  let mut faults := axioms.filterMap axiomFault? ++ replacementFaults env ++ instanceFaults env
  for name in project do
    let info ← getConstInfo name
    faults := faults ++ compilerFaults env name ++ (hiddenBodyFault? info).toArray ++
      (← intrusionFault? info).toArray
  return faults

end AttnProof.Audit
