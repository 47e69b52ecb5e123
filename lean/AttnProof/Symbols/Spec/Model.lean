import AttnProof.Symbols.Spec.Streams

/-!
# The symbol-invariant encoder-decoder

A sublayer is any function that all streams share. So every choice of weights, heads, norms, masks
and rotary positions is among these models. A model does not mention the type of the names.
-/
namespace AttnProof.Symbols

/-- Attention, a feed-forward or a norm, with its residual connection. -/
structure Sublayer (R : Type) (d : Nat) where
  /-- Whether it reads the fused view (EA, DA, CA), or the stream of the same name (EP, DP, CP). -/
  aggregated : Bool
  /-- What is done to each stream before it is read or fused, such as a pre-norm. -/
  prepare : Sequence R d → Sequence R d
  apply : (own read : Sequence R d) → Sequence R d

inductive Side | source | target

structure Model (R Fixed : Type) (d : Nat) where
  table : Table R Fixed d
  inputScale : R
  /-- The code of a position may depend on all of its sequence but the names, as a tree's does. -/
  positions : Side → List (Token Fixed Unit) → Nat → Vec R d
  encoder : List (List (Sublayer R d))
  /-- Each with the side that it reads: the source for cross-attention. -/
  decoder : List (List (Side × Sublayer R d))
  normalise : Vec R d → Vec R d
  outputScale : R

variable {R Fixed Name : Type} [OrderedField R] [DecidableEq Name] {d : Nat}

def Sublayer.run (sublayer : Sublayer R d) (fusion : Streams R Name d → Sequence R d)
    (x read : Streams R Name d) : Streams R Name d := fun stream =>
  let prepared : Streams R Name d := fun other => sublayer.prepare (read other)
  sublayer.apply (x stream) (if sublayer.aggregated then fusion prepared else prepared stream)

namespace Model
variable (model : Model R Fixed d)

def embed (side : Side) (tokens : List (Token Fixed Name)) : Streams R Name d := fun stream =>
  tokens.mapIdx fun i token c => model.inputScale * model.table.row stream token c +
    model.positions side (rename (fun _ => ()) tokens) i c

def encode (names : List Name) (source : List (Token Fixed Name)) : Streams R Name d :=
  model.encoder.flatten.foldl (init := model.embed .source source) fun x sublayer =>
    sublayer.run (fuse names source source) x x

def decode (names : List Name) (source target : List (Token Fixed Name)) : Streams R Name d :=
  model.decoder.flatten.foldl (init := model.embed .target target) fun
    | x, (.target, sublayer) => sublayer.run (fuse names source target) x x
    | x, (.source, sublayer) =>
      sublayer.run (fuse names source source) x (model.encode names source)

/-- The logit that a position of the target gives to a token, with a stream for each of `names`. -/
def logit (names : List Name) (source target : List (Token Fixed Name)) (position : Nat) :
    Token Fixed Name → Option R :=
  model.table.logit model.outputScale names source fun stream =>
    model.normalise ((model.decode names source target stream).vector position)

end Model
end AttnProof.Symbols
