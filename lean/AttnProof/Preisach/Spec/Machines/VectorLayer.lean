import AttnProof.Preisach.Spec.Machines.Layer

/-! # One head on a signal in the plane. Each relay thresholds its own linear projection. -/
namespace AttnProof.Preisach.Machines

variable {R : Type} [OrderedField R] {d hidden : Nat}

structure VectorRelay (R : Type) where
  direction : Vec R 2
  relay : Relay R
  weight : R

def VectorRelay.state (r : VectorRelay R) (signals : List (Vec R 2)) : Bool :=
  r.relay.state (signals.map (dot r.direction))

structure VectorHead (R : Type) (d : Nat) where
  input : Mat R 2 d
  bias : Vec R 2
  levels : Nat → List (VectorRelay R)
  output : Vec R d

def VectorHead.signals (head : VectorHead R d) (tokens : List (Vec R d)) : List (Vec R 2) :=
  tokens.map fun x i => mulVec head.input x i + head.bias i

/-- The one number that the head writes along `output`. -/
def VectorHead.value (head : VectorHead R d) (N : Nat) (tokens : List (Vec R d)) : R :=
  ∑ r ∈ (List.range N).flatMap head.levels, if r.state (head.signals tokens) then r.weight else 0

/-- Which relays of a level are on. -/
def VectorHead.states (head : VectorHead R d) (tokens : List (Vec R d)) (level : Nat) : List Bool :=
  (head.levels level).map (·.state (head.signals tokens))

structure VectorDecoder (R : Type) (d hidden : Nat) where
  head : VectorHead R d
  mlp : MLP R d hidden

def VectorDecoder.run (layer : VectorDecoder R d hidden) (N : Nat) (prompt : List (Vec R d))
    (t : Nat) : List (Vec R d) :=
  generate layer.mlp (fun tokens c => layer.head.output c * layer.head.value N tokens) prompt t

end AttnProof.Preisach.Machines
