import AttnProof.Foundation.Matrix

/-!
# Relays and the Preisach operator

A history is a list of samples, oldest first. Every relay starts off.
-/
namespace AttnProof.Preisach

/-- A switch that turns on at inputs of at least `α`, and off at inputs of at most `β`. -/
structure Relay (T : Type) where
  α : T
  β : T

variable {T R : Type} [LE T] [DecidableLE T] [OrderedField R] {L : Nat}

def Relay.step (relay : Relay T) (on : Bool) (x : T) : Bool :=
  if relay.α ≤ x then true else if x ≤ relay.β then false else on

/-- Whether the relay is on after the history `u`. -/
def Relay.state (relay : Relay T) (u : List T) : Bool := u.foldl relay.step false

/-- Finitely many relays, each with its weight. -/
abbrev Measure (T R : Type) := List (Relay T × R)

/-- Every relay turns on above where it turns off. -/
def Measure.Proper [LT T] (μ : Measure T R) : Prop := ∀ entry ∈ μ, entry.1.β < entry.1.α

/-- The Preisach operator: the total weight of the relays that are on. -/
def pal (μ : Measure T R) (u : List T) : R :=
  ∑ entry ∈ μ, if entry.1.state u then entry.2 else 0

/-- The relays of a grid. For `j < i`, `weights i j` weighs the one from `levels j` to
`levels i`. -/
def gridMeasure (levels : Fin L → T) (weights : Mat R L L) : Measure T R :=
  (List.finRange L).flatMap fun i =>
    ((List.finRange L).filter (· < i)).map fun j => (⟨levels i, levels j⟩, weights i j)

end AttnProof.Preisach
