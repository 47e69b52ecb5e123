import AttnProof.Attention.Layer

/-!
# Attention networks, to compare with Preisach networks

They have the same shape: an embedding, layers of heads and a pointwise map, and a readout. The
heads are ordinary ones, with dot-product scores and linear values.
-/
namespace AttnProof.Preisach

/-- What a softmax head writes at the last of the tokens. -/
def lastSoftOutput {R : Type} [ExpLogField R] {d k : Nat} (head : Head R d k) (sharpness : R)
    (xs : List (Vec R d)) : Option (Vec R d) :=
  (List.ofFn (head.attend (softAttention sharpness) xs.get)).getLast?

variable {R X Y : Type} [OrderedField R] {n d k : Nat}

/-- Of the positions up to `i`, all weight goes to the rightmost one of greatest score. -/
def rightmostAttention (i : Fin n) : Attention R n := fun scores j =>
  if j ≤ i ∧ ∀ other, other ≤ i → scores other ≤ scores j ∧ (j < other → scores other < scores j)
  then 1 else 0

structure CausalLayer (R : Type) (d k : Nat) where
  heads : List (Head R d k)
  pointwise : Vec R d → Vec R d

def CausalLayer.apply (layer : CausalLayer R d k) (x : Tokens R n d) : Tokens R n d :=
  fun i => layer.pointwise (attentionBlock layer.heads (rightmostAttention i) x i)

/-- A network of causal hard attention. The embedding also gets the position, from 0. -/
structure CausalNetwork (R X Y : Type) (d k : Nat) where
  embed : Nat → X → Vec R d
  layers : List (CausalLayer R d k)
  readout : Vec R d → Y

def CausalNetwork.Positionless (net : CausalNetwork R X Y d k) : Prop :=
  ∀ t x, net.embed t x = net.embed 0 x

/-- The answer at the last letter of the word. The empty word has none. -/
def CausalNetwork.output (net : CausalNetwork R X Y d k) (word : List X) : Option Y :=
  let tokens : Tokens R word.length d := fun i => net.embed i word[i]
  (List.ofFn (net.layers.foldl (fun x layer => layer.apply x) tokens)).getLast?.map net.readout

end AttnProof.Preisach
