import AttnProof.Preisach.Spec.Relay

/-!
# Preisach attention, and networks of it

Everything is causal: a function gives the output at the last token of a history.
-/
namespace AttnProof.Preisach

/-- A head projects each token to one number, and writes its operator's value along `output`. -/
structure PalHead (R : Type) (d : Nat) where
  input : Vec R d
  bias : R
  measure : Measure R R
  output : Vec R d

/-- Heads, added to the residual stream, and then any map of each token on its own. That covers
every feed-forward and normalisation. -/
structure PalLayer (R : Type) (d : Nat) where
  heads : List (PalHead R d)
  pointwise : Vec R d → Vec R d

variable {R X Y : Type} [OrderedField R] {d : Nat}

def PalHead.signal (head : PalHead R d) (x : Vec R d) : R := dot head.input x + head.bias

/-- What the heads write after the tokens `xs`. -/
def multiHead (heads : List (PalHead R d)) (xs : List (Vec R d)) : Vec R d :=
  fun c => ∑ head ∈ heads, head.output c * pal head.measure (xs.map head.signal)

/-- The layer's output at each token. -/
def PalLayer.apply (layer : PalLayer R d) (xs : List (Vec R d)) : List (Vec R d) :=
  xs.mapIdx fun t x => layer.pointwise fun c => x c + multiHead layer.heads (xs.take (t + 1)) c

/-- A network from letters `X` to answers `Y`. The embedding also gets the position, from 0. -/
structure Network (R X Y : Type) (d : Nat) where
  embed : Nat → X → Vec R d
  layers : List (PalLayer R d)
  readout : Vec R d → Y

/-- The network has no position codes. -/
def Network.Positionless (net : Network R X Y d) : Prop := ∀ t x, net.embed t x = net.embed 0 x

def Network.Proper (net : Network R X Y d) : Prop :=
  ∀ layer ∈ net.layers, ∀ head ∈ layer.heads, head.measure.Proper

/-- The answer at the last letter of the word. The empty word has none. -/
def Network.output (net : Network R X Y d) (word : List X) : Option Y :=
  (net.layers.foldl (fun xs layer => layer.apply xs) (word.mapIdx net.embed)).getLast?.map
    net.readout

end AttnProof.Preisach
