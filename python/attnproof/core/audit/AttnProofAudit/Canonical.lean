import AttnProofAudit.Reach

/-!
# The text that a fingerprint is taken of

Proofs and the names of binders are erased. Auxiliary definitions are inlined, because Lean shares
and renumbers `match_1` and its like when unrelated code changes. A change to this text changes
every fingerprint, and needs a new fingerprint version.
-/
namespace AttnProofAudit
open Lean Meta

/-- A definition that Lean made and named. -/
def isAuxiliary (project : Project) (name : Name) : Bool :=
  project.declares name && (privateToUserName name).isInternalDetail &&
    project.env.find? name matches some (.defnInfo _)

def erasedProof : Expr := .const `proof []

def normalise (project : Project) (e : Expr) : MetaM Expr := do
  let env ← getEnv
  let inlined ← Core.transform e fun
    | .const name levels =>
      if isAuxiliary project name then
        return .visit ((env.find? name).get!.instantiateValueLevelParams! levels)
      else return .continue
    | .mdata _ inner => return .visit inner
    | _ => return .continue
  -- `lcProof` keeps the term well typed while the traversal still needs types.
  let marked ← Meta.transform inlined fun e => do
    if ← isProof e then return .done (.app (.const ``lcProof []) (← inferType e))
    else return .continue
  return marked.replace fun e => if e.isAppOfArity ``lcProof 1 then some erasedProof else none

/-- A numbered list of the distinct subterms, so that the text is as small as the term's DAG. -/
structure Listing where
  numbers : Std.HashMap Expr Nat := {}
  lines : Array String := #[]

def Listing.add (e : Expr) : StateM Listing Nat := do
  if let some number := (← get).numbers[e]? then return number
  let line ← match e with
    | .bvar index => pure s!"#{index}"
    | .sort level => pure s!"Sort {level}"
    | .const name levels => pure s!"{privateToUserName name}{levels}"
    | .lit (.natVal n) => pure s!"{n}"
    | .lit (.strVal text) => pure text.quote
    | .app f a => do pure s!"@ {← add f} {← add a}"
    | .lam _ type body _ => do pure s!"λ {← add type} {← add body}"
    | .forallE _ type body _ => do pure s!"∀ {← add type} {← add body}"
    | .letE _ type value body _ => do pure s!"let {← add type} {← add value} {← add body}"
    | .proj _ field object => do pure s!".{field} {← add object}"
    | .mdata .. | .fvar _ | .mvar _ => pure "?"
  modifyGet fun ⟨numbers, lines⟩ => (lines.size, ⟨numbers.insert e lines.size, lines.push line⟩)

/-- What a declaration means: its type, and its value or its constructors. -/
def meaning (project : Project) (info : ConstantInfo) : MetaM (Array Expr) := do
  let parts : Array Expr := match info with
    | .defnInfo definition => #[info.type, definition.value]
    | .inductInfo type => #[info.type] ++ type.ctors.toArray.map (Expr.const · [])
    | _ => #[info.type]
  let levels := (List.range info.levelParams.length).map fun i => Level.param (.num `u i)
  parts.mapM fun part =>
    if part.isConst && info.isInductive then pure part
    else normalise project (part.instantiateLevelParams info.levelParams levels)

/-- The canonical text of a declaration, and the project's declarations that it mentions. -/
def canonical (project : Project) (name : Name) : MetaM (String × Array Name) := do
  let parts ← meaning project (← getConstInfo name)
  let (roots, listing) := (parts.mapM Listing.add).run {}
  let uses := parts.flatMap Expr.getUsedConstants |>.filter project.declares
  return (s!"{";".intercalate listing.lines.toList} = {roots}", uses)

end AttnProofAudit
