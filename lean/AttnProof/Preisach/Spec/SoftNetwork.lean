import AttnProof.Attention.Layer

/-!
# Networks of causal softmax attention

They read a stream of letters, and answer with a number at each position, counted from 0.
-/
namespace AttnProof.Preisach

variable {R X : Type} [ExpLogField R] {d k : Nat}

/-- Lipschitz on each bounded set, as MLPs are, gated or not, and layer norm with its ε. -/
def Lipschitz (f : Vec R d → R) : Prop :=
  ∀ radius, ∃ K, ∀ x y δ, (∀ c, abs (x c) ≤ radius ∧ abs (y c) ≤ radius) → 0 ≤ δ →
    (∀ c, abs (x c - y c) ≤ δ) → abs (f x - f y) ≤ K * δ

structure SoftLayer (R : Type) (d k : Nat) where
  heads : List (Head R d k)
  pointwise : Vec R d → Vec R d

/-- Token `t` attends to the tokens up to `t`. -/
def SoftLayer.apply (layer : SoftLayer R d k) (x : Nat → Vec R d) (t : Nat) : Vec R d :=
  layer.pointwise
    (attentionBlock layer.heads (softAttention 1) (fun j : Fin (t + 1) => x j) (Fin.last t))

/-- The embedding also gets the position. -/
structure SoftNetwork (R X : Type) (d k : Nat) where
  embed : Nat → X → Vec R d
  layers : List (SoftLayer R d k)
  readout : Vec R d → R

def SoftNetwork.output (net : SoftNetwork R X d k) (word : Nat → X) (t : Nat) : R :=
  net.readout (net.layers.foldl (fun x layer => layer.apply x) (fun j => net.embed j (word j)) t)

/-- The embeddings are bounded, as with sinusoidal codes or none, and the maps are Lipschitz. -/
structure SoftNetwork.Regular (net : SoftNetwork R X d k) : Prop where
  bounded : ∃ radius, ∀ t x c, abs (net.embed t x c) ≤ radius
  pointwise : ∀ layer ∈ net.layers, ∀ c, Lipschitz (layer.pointwise · c)
  readout : Lipschitz net.readout

/-- The letters at the positions up to `t`. -/
def upTo (word : Nat → X) (t : Nat) : List X := (List.range (t + 1)).map word

def bitValue (bit : Bool) : R := if bit then 1 else 0

/-- The greatest bit less the least. -/
def bitRange (bits : List Bool) : R := if true ∈ bits ∧ false ∈ bits then 1 else 0

def bitMean (bits : List Bool) : R := (∑ bit ∈ bits, bitValue bit) / (bits.length : R)

end AttnProof.Preisach
