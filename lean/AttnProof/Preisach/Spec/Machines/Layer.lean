import AttnProof.Foundation.Activation
import AttnProof.Preisach.Spec.Network

/-!
# One layer of Preisach attention that generates its own tokens

Nothing here knows of machines. A head has infinitely many relays, in finite levels. To need no
infinite sum, each definition takes the number `N` of levels that are in use.
-/
namespace AttnProof.Preisach.Machines

variable {R : Type} [OrderedField R] {d hidden : Nat}

/-- A ReLU network with one hidden layer. -/
structure MLP (R : Type) (d hidden : Nat) where
  W₁ : Mat R hidden d
  b₁ : Vec R hidden
  W₂ : Mat R d hidden
  b₂ : Vec R d

def MLP.apply (mlp : MLP R d hidden) (x : Vec R d) : Vec R d :=
  fun c => mulVec mlp.W₂ (fun u => relu (mulVec mlp.W₁ x u + mlp.b₁ u)) c + mlp.b₂ c

def latest (tokens : List (Vec R d)) : Vec R d := tokens.getLastD fun _ => 0

/-- The prompt and `t` more tokens. Each is the MLP of the token before it plus what `attend` makes
of the whole history. -/
def generate (mlp : MLP R d hidden) (attend : List (Vec R d) → Vec R d) (prompt : List (Vec R d)) :
    (t : Nat) → List (Vec R d)
  | 0 => prompt
  | t + 1 =>
    let tokens := generate mlp attend prompt t
    tokens ++ [mlp.apply fun c => latest tokens c + attend tokens c]

/-- A `PalHead` whose relays come in infinitely many levels. -/
structure DeepHead (R : Type) (d : Nat) where
  input : Vec R d
  bias : R
  levels : Nat → Measure R R
  output : Vec R d

def DeepHead.truncate (head : DeepHead R d) (N : Nat) : PalHead R d :=
  ⟨head.input, head.bias, (List.range N).flatMap head.levels, head.output⟩

def DeepHead.signals (head : DeepHead R d) (tokens : List (Vec R d)) : List R :=
  tokens.map fun x => dot head.input x + head.bias

/-- The number that the head writes along `output`. -/
def DeepHead.value (head : DeepHead R d) (N : Nat) (tokens : List (Vec R d)) : R :=
  pal (head.truncate N).measure (head.signals tokens)

/-- Which relays of a level are on. -/
def DeepHead.states (head : DeepHead R d) (tokens : List (Vec R d)) (level : Nat) : List Bool :=
  (head.levels level).map fun entry => entry.1.state (head.signals tokens)

structure Decoder (R : Type) (d hidden : Nat) where
  heads : List (DeepHead R d)
  mlp : MLP R d hidden

def Decoder.run (layer : Decoder R d hidden) (N : Nat) (prompt : List (Vec R d)) (t : Nat) :
    List (Vec R d) :=
  generate layer.mlp (multiHead (layer.heads.map (·.truncate N))) prompt t

end AttnProof.Preisach.Machines
