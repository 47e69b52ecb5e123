import AttnProofAudit.Reach

/-! # The shape of a theorem: what it assumes, and what it settles -/
namespace AttnProofAudit
open Lean Meta

/-- How many arguments it takes to supply every hypothesis and type-class instance. -/
def assumptionArity (type : Expr) : MetaM Nat :=
  forallTelescope type fun arguments _ => do
    let mut arity := 0
    for argument in arguments, position in [1:arguments.size + 1] do
      if (← isProof argument) || (← argument.fvarId!.getBinderInfo).isInstImplicit then
        arity := position
    return arity

/-- Whether `proof` applies the theorem to that many closed arguments. Such a term is itself the
proof that the hypotheses can be met together. -/
def appliesConcretely (name : Name) (arity : Nat) (proof : Expr) : Bool :=
  (proof.find? fun e => e.isAppOfArity name arity && !e.hasLooseBVars).isSome

/-- The named proposition that a theorem with no hypotheses proves (true) or refutes (false). -/
def settles? (type : Expr) : MetaM (Option (Name × Bool)) :=
  forallTelescope type fun arguments conclusion => do
    if ← arguments.anyM isProof then return none
    let holds := conclusion.not?.isNone
    return (conclusion.not?.getD conclusion).getAppFn.constName?.map (·, holds)

end AttnProofAudit
