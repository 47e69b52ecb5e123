import AttnProof.Attention.Head

/-!
# The paper's in-context classifier

It follows `attnproof.lrt.model` and `attnproof.nn.encoder`. Whatever acts on one token alone is an
arbitrary function, which covers the linear embeddings, LayerNorm and the GELU feed-forward.
-/
namespace AttnProof.LRT

variable {R : Type} [ExpLogField R] {n features d k : Nat}

/-- The map `x ↦ weight x + bias`. -/
structure Affine (R : Type) (rows cols : Nat) where
  weight : Mat R rows cols
  bias : Vec R rows

def Affine.apply (map : Affine R k d) (x : Vec R d) : Vec R k :=
  fun c => mulVec map.weight x c + map.bias c

/-- A softmax head with biases and no mask. In the paper, `scale` is 1 / √k. -/
structure EncoderHead (R : Type) (d k : Nat) where
  query : Affine R k d
  key : Affine R k d
  value : Affine R k d
  output : Mat R d k
  scale : R

/-- What the head adds to each token. -/
def EncoderHead.attend (head : EncoderHead R d k) (x : Tokens R n d) : Tokens R n d := fun i =>
  let scores (j : Fin n) := dot (head.query.apply (x i)) (head.key.apply (x j))
  mulVec head.output fun c => ∑ j < n, softAttention head.scale scores j * head.value.apply (x j) c

/-- A post-norm layer: attention, then a feed-forward, each added to its input and then normed. -/
structure EncoderLayer (R : Type) (d k : Nat) where
  heads : List (EncoderHead R d k)
  outputBias : Vec R d
  attentionNorm : Vec R d → Vec R d
  feedForward : Vec R d → Vec R d
  feedNorm : Vec R d → Vec R d

def EncoderLayer.apply (layer : EncoderLayer R d k) (x : Tokens R n d) : Tokens R n d := fun i =>
  let attended := layer.attentionNorm fun c =>
    x i c + (∑ head ∈ layer.heads, head.attend x i c) + layer.outputBias c
  layer.feedNorm fun c => attended c + layer.feedForward attended c

/-- A code for each place in the context, and one for the query. -/
structure PositionCodes (R : Type) (d : Nat) where
  context : Nat → Vec R d
  query : Vec R d

structure Classifier (R : Type) (features d k : Nat) where
  /-- Whether the mean of the context is first subtracted from every point. Not in the paper. -/
  centred : Bool
  embedPoint : Vec R features → Vec R d
  embedLabel : Bool → Vec R d
  embedQuery : Vec R features → Vec R d
  positions : Option (PositionCodes R d)
  layers : List (EncoderLayer R d k)
  readout : Vec R d → R

/-- `n` points, each with its label. -/
abbrev Context (R : Type) (n features : Nat) := Fin n → Vec R features × Bool

/-- One token for each labelled point, and last the query's. -/
def Classifier.embed (model : Classifier R features d k) (context : Context R n features)
    (query : Vec R features) : Tokens R (n + 1) d :=
  let centre (x : Vec R features) : Vec R features :=
    if model.centred then fun c => x c - (∑ j < n, (context j).1 c) / (n : R) else x
  let plain : Tokens R (n + 1) d := Fin.lastCases (model.embedQuery (centre query)) fun j c =>
    model.embedPoint (centre (context j).1) c + model.embedLabel (context j).2 c
  match model.positions with
  | none => plain
  | some codes => fun i c => plain i c + if i = Fin.last n then codes.query c else codes.context i c

/-- The logit that the query's label is 1. -/
def Classifier.output (model : Classifier R features d k) (context : Context R n features)
    (query : Vec R features) : R :=
  let final := model.layers.foldl (fun x layer => layer.apply x) (model.embed context query)
  model.readout (final (Fin.last n))

end AttnProof.LRT
