import AttnProof.BP.Spec.FactorGraph

/-!
# Inference plans

A plan is a straight-line program on tables. Belief propagation on a junction tree is one, and so
is variable elimination. `Plan.check` sees only the number of variables and the factors' scopes, so
one checked plan serves all entries and all evidence.
-/
namespace AttnProof.BP

/-- One table. The operands `a` and `b` are the indices of earlier steps. -/
inductive Step
  | factor (i : Nat)
  | evidence (v : Nat)
  | multiply (a b : Nat)
  | sumOut (a v : Nat)
  deriving DecidableEq, Repr

/-- Step `outputs[v]` is to give the unnormalised marginal of `v`, and step `total` the mass of the
evidence. -/
structure Plan where
  steps : List Step
  outputs : List Nat
  total : Nat

/-! ## What the steps compute -/

variable {R : Type} [OrderedField R]

/-- One if `x` agrees with every observation of `v`, so always one if `v` is not observed. -/
def indicator (evidence : Evidence) (v : Nat) (x : Assignment) : R :=
  if ∀ seen ∈ evidence, seen.1 = v → x[v]? = some seen.2 then 1 else 0

/-- The entry of a step's table at `x`, given the tables of the other steps. -/
def Step.value (graph : FactorGraph R) (evidence : Evidence) (tables : Nat → Assignment → R)
    (x : Assignment) : Step → R
  | .factor i => (graph.factors[i]?.map (·.value graph.sizes x)).getD 0
  | .evidence v => indicator evidence v x
  | .multiply a b => tables a x * tables b x
  | .sumOut a v => ∑ state ∈ List.range (graph.sizes.getD v 0), tables a (x.set v state)

/-- `tables i` is the table of step `i`. Nothing is said of how the tables are stored. -/
def Plan.Computes (plan : Plan) (graph : FactorGraph R) (evidence : Evidence)
    (tables : Nat → Assignment → R) : Prop :=
  ∀ i (_ : i < plan.steps.length), ∀ x ∈ assignments graph.sizes,
    tables i x = plan.steps[i].value graph evidence tables x

/-! ## The structural check -/

/-- A finite set of numbers: `i` is a member if bit `i` is set. -/
abbrev Mask := Nat

def Mask.ofList (members : List Nat) : Mask := members.foldr (fun i mask => 2 ^ i ||| mask) 0

/-- A table over `scope` that is the product of some factors and of some variables' indicators,
summed over the variables `summed`. -/
structure Shape where
  scope : Mask
  factors : Mask
  indicators : Mask
  summed : Mask

/-- No factor or indicator would count twice, and neither side mentions or has summed a variable
that the other has summed. -/
def Shape.compatible (a b : Shape) : Bool :=
  a.factors &&& b.factors == 0 && a.indicators &&& b.indicators == 0 &&
    a.summed &&& (b.scope ||| b.summed) == 0 && b.summed &&& a.scope == 0

/-- The shape of a step's table, or `none` if the step breaks a rule. -/
def Step.shape (variables : Nat) (scopes : Nat → Option (List Nat))
    (earlier : Nat → Option Shape) : Step → Option Shape
  | .factor i => (scopes i).map fun scope => ⟨.ofList scope, 2 ^ i, 0, 0⟩
  | .evidence v => if v < variables then some ⟨2 ^ v, 0, 2 ^ v, 0⟩ else none
  | .multiply a b => (earlier a).bind fun a => (earlier b).bind fun b =>
    if a.compatible b then
      some ⟨a.scope ||| b.scope, a.factors ||| b.factors, a.indicators ||| b.indicators,
        a.summed ||| b.summed⟩
    else none
  | .sumOut a v => (earlier a).bind fun a =>
    if a.scope.testBit v then
      some { a with scope := a.scope ^^^ 2 ^ v, summed := a.summed ||| 2 ^ v }
    else none

/-- Extend `done` by the result of `rule` on each step in turn. It sees the earlier results. -/
def replay {T : Type} (rule : (Nat → Option T) → Step → Option T) (done : List T) :
    List Step → Option (List T)
  | [] => some done
  | step :: rest => (rule (done[·]?) step).bind fun result => replay rule (done ++ [result]) rest

/-- The table uses every factor and every indicator, and has summed all variables but `kept`. -/
def Shape.complete (variables factors : Nat) (kept : Mask) (shape : Shape) : Bool :=
  shape.factors == 2 ^ factors - 1 && shape.indicators == 2 ^ variables - 1 &&
    shape.summed == (2 ^ variables - 1) ^^^ kept

/-- Each variable has an output that keeps only it, and the total keeps nothing. -/
def Plan.finishes (plan : Plan) (variables factors : Nat) (shapes : Nat → Option Shape) : Bool :=
  plan.outputs.length == variables &&
    plan.outputs.zipIdx.all (fun (i, v) => (shapes i).any (·.complete variables factors (2 ^ v))) &&
    (shapes plan.total).any (·.complete variables factors 0)

/-- The plan is right for every network with this many variables and factors over `scopes`. -/
def Plan.check (plan : Plan) (variables : Nat) (scopes : List (List Nat)) : Bool :=
  (replay (Step.shape variables (scopes[·]?)) [] plan.steps).any fun shapes =>
    plan.finishes variables scopes.length (shapes[·]?)

end AttnProof.BP
