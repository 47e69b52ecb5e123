import AttnProof.Attention.Head
import AttnProof.BP.Spec.Update
import AttnProof.BP.Spec.WeightedRound

/-! # The paper's sigmoid transformer, and the graph that it implies -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- A layer of the paper's sigmoid transformer: two softmax heads gather a value each into the
scratch coordinates, and U_w of the two becomes the token's belief. -/
structure SigmoidLayer (R : Type) (d k : Nat) where
  heads : Fin 2 → Head R d k
  sharpness : R
  update : UpdateWeights R
  belief : Fin d
  scratch : Fin 2 → Fin d

/-- The value that head `h` brings to token `i`. -/
def SigmoidLayer.gathered (layer : SigmoidLayer R d k) (x : Tokens R n d) (h : Fin 2)
    (i : Fin n) : R :=
  (layer.heads h).attend (softAttention layer.sharpness) x i (layer.scratch h)

def SigmoidLayer.apply (layer : SigmoidLayer R d k) (x : Tokens R n d) : Tokens R n d := fun i c =>
  if c = layer.belief then weightedUpdate layer.update (layer.gathered x 0 i) (layer.gathered x 1 i)
  else if c = layer.scratch 0 then layer.gathered x 0 i
  else if c = layer.scratch 1 then layer.gathered x 1 i
  else x i c

def runSigmoidLayers (layers : List (SigmoidLayer R d k)) (x : Tokens R n d) : Tokens R n d :=
  layers.foldl (fun x layer => layer.apply x) x

/-- Each head's value path sends the belief to its scratch coordinate, as `crossProject` does. -/
def SigmoidLayer.GathersBeliefs (layer : SigmoidLayer R d k) : Prop :=
  ∀ h v, mulVec (layer.heads h).output (mulVec (layer.heads h).value v) (layer.scratch h) =
    v layer.belief

/-- G(W, x): a variable for each token, and a bundle into it for each head. -/
def implicitGraph (layer : SigmoidLayer R d k) (x : Tokens R n d) : WeightedGraph R n where
  potential _ state := if state then exp layer.update.bias else 1
  incoming i := [(0, layer.update.w₀), (1, layer.update.w₁)].map fun (h, power) =>
    let head := layer.heads h
    { weight := softAttention layer.sharpness (head.score x i)
      sent j := mulVec head.output (mulVec head.value (x j)) (layer.scratch h)
      power }

end AttnProof.BP
