import AttnProofAudit.Reach

/-! # Declarations that would let `lake build` pass and prove nothing -/
namespace AttnProofAudit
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
def replacementFaults (project : Project) : Array Fault :=
  project.imported.flatMap fun module =>
    (Compiler.CSimp.ext.ext.getModuleEntries project.env module).map fun stored =>
      let entry := match stored with | .global entry | .scoped _ entry => entry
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
def intrusionFault? (project : Project) (name : Name) : Option Fault := do
  let own ← project.namespace?
  guard ((declRangeExt.find? project.env name).isSome && !isPrivateName name)
  guard (!own.isPrefixOf name && name != `main && !name.isInternalDetail)
  return { declaration := name, cause := s!"`{name}` is outside the namespace `{own}`" }

/-- Global instances whose type mentions nothing of the project's. -/
def instanceFaults (project : Project) : Array Fault :=
  if project.namespace?.isNone then #[] else project.imported.flatMap fun module =>
    (Meta.instanceExtension.ext.getModuleEntries project.env module).filterMap fun stored => do
      let .global entry := stored | none
      let info ← project.env.find? (← entry.globalName?)
      guard (!info.type.getUsedConstants.any project.declares)
      return { declaration := info.name
               cause := s!"`{info.name}` is a global instance on a core type" }

/-- The faults of the project's declarations, and of the axioms that they reach. -/
def findFaults (project : Project) (axioms : Array Name) : CoreM (Array Fault) := do
  let mut faults :=
    axioms.filterMap axiomFault? ++ replacementFaults project ++ instanceFaults project
  for name in project.declarations do
    faults := faults ++ compilerFaults project.env name ++
      (hiddenBodyFault? (← getConstInfo name)).toArray ++ (intrusionFault? project name).toArray
  return faults

end AttnProofAudit
